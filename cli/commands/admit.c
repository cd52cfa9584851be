#include "base/memory.h"
#include "command.h"
#include "files/track_file.h"
#include "message.h"

typedef struct admit_arguments {
    const char *path, *cid;
    bool json;
} admit_arguments;

static int run(const void *arguments) {
    const admit_arguments *given = arguments;
    track_file file = {0};
    if (!cli_read_file(given->path, CHI_MAX_TRACK_BYTES, &file.baked)) {
        return EXIT_REFUSED;
    }
    chi_error error;
    int status = EXIT_OK;
    file.track = chi_track_admit(file.baked.bytes, file.baked.size, given->cid, NULL, &error);
    if (!file.track) {
        status = cli_refuse_file(given->path, &error);
    } else if (given->json) {
        report out = cli_report_begin(stdout);
        cli_track_report(file.track, &out);
        cli_report_end(&out);
    } else {
        cli_track_print(file.track);
    }
    cli_track_close(&file);
    return status;
}

#define FIELD(name) .offset = offsetof(admit_arguments, name)

static const option_def options[] = {{"FILE", NULL, "a baked track", OPTION_TEXT, FIELD(path), .required = true},
                                     {"--cid", "CID", "refuse a file of any other CID", OPTION_TEXT, FIELD(cid)},
                                     {"--json", NULL, "print one JSON object", OPTION_FLAG, FIELD(json)}};

const command cli_admit_command = {
    .name = "admit",
    .summary = "Check a baked track, trusting nothing in it",
    .description = "It computes the CID of the bytes, rebuilds the manifest from the geometry and tags, and accepts "
                   "only an exact match. A file of an older bake version gets a new manifest.",
    .options = options,
    .option_count = COUNT_OF(options),
    .defaults = &(const admit_arguments){0},
    .arguments_size = sizeof(admit_arguments),
    .run = run};
