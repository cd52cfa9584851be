/* A glTF file on disk or a built-in track, with bake options that read the files beside it, decode what is compressed
 * and print warnings. */
#ifndef CHI_CLI_FILES_MODEL_FILE_H
#define CHI_CLI_FILES_MODEL_FILE_H

#include "base/memory.h"
#include "chicane/track.h"
#include "files/file.h"
#include "message.h"

typedef struct model_file {
    const char *path, *tags_path;
    file_bytes source;
    chi_bake_options options; /* they point to this struct, which therefore must not move */
    LIST(uint8_t *) others;   /* the bytes of the tags, buffers and images */
    LIST(chi_error) warnings; /* the first ones */
    size_t warning_count;
    progress display;
} model_file;

/* `tags_path` may be NULL. On failure it has said why. Close it either way. */
bool cli_model_open(model_file *model, const char *path, const char *tags_path);
/* Says why the library refused it, naming the model or its tags, and returns EXIT_REFUSED. */
int cli_model_refuse(model_file *model, const chi_error *error);
void cli_model_close(model_file *model);

#endif
