/* What a TRACK argument stands for: a built-in name, a baked file, or a source file, which is baked in memory. */
#ifndef CHI_CLI_FILES_TRACK_FILE_H
#define CHI_CLI_FILES_TRACK_FILE_H

#include "chicane/track.h"
#include "files/model_file.h"
#include "report.h"

/* Either part may be freed early, and set to NULL, to save memory. */
typedef struct track_file {
    file_bytes baked;
    chi_track *track; /* admitted from those bytes */
} track_file;

/* On failure it has said why, and holds nothing. */
bool cli_track_open(const char *argument, track_file *file);
void cli_track_close(track_file *file);

/* The caller owns the track and the bytes. On failure it has said why, and returns NULL. */
chi_track *cli_track_bake(model_file *model, file_bytes *baked);

/* The keys that bake and admit share, and the same for a person. */
void cli_track_report(const chi_track *track, report *out);
void cli_track_print(const chi_track *track);

#endif
