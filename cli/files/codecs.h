/* The decoders of compressed glTF, which the library leaves to its host. A build without one says so when asked. */
#ifndef CHI_CLI_FILES_CODECS_H
#define CHI_CLI_FILES_CODECS_H

#include "chicane/track.h"

#ifdef __cplusplus
extern "C" {
#endif

chi_status cli_decode_meshopt(void *context, const chi_meshopt_view *view, chi_error *error);
chi_status cli_decode_draco(void *context, const uint8_t *bytes, size_t size, const chi_draco_stream *streams,
                            size_t stream_count, chi_error *error);

#ifdef __cplusplus
}
#endif
#endif
