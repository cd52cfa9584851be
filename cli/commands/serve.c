#include "files/record.h"
#include "files/track_file.h"
#include "message.h"
#include "race_setup.h"
#include "server/server.h"

#include <inttypes.h>
#include <math.h>

enum { LAST_FRAME = 24 * 3600 * CHI_FRAMES_PER_SECOND };

typedef struct serve_arguments {
    const char *track, *record;
    uint32_t players, spectators, frames;
    double countdown;
    race_arguments race;
    car_arguments car;
    setting_arguments settings;
    server_arguments server;
    bool json;
} serve_arguments;

/* Whatever is not zero is released at the end. */
typedef struct hosting {
    const serve_arguments *arguments;
    track_file track;
    chi_track_info track_info;
    car_list cars;
    chi_stage *stage;
    char token[TOKEN_SIZE];
    host *host;
    recording_file recording;
    site pages;
    server *listener;
} hosting;

static void tell(void *context, const char *news) {
    (void)context;
    cli_say("%s", news);
}

/* A recording that fails has said so, and the race goes on without it. */
static void record_step(void *context, const chi_race *race, const chi_input *inputs, const chi_race_output *output) {
    cli_record_step(context, race, inputs, output);
}

static chi_status create_host(hosting *event, chi_error *error) {
    const serve_arguments *arguments = event->arguments;
    chi_race_def def = cli_race_def(&arguments->race, &arguments->settings, event->track.track, &event->cars);
    event->stage = chi_stage_create(&def, NULL, error);
    if (!event->stage) {
        return error->status;
    }
    event->track_info = chi_track_get_info(def.track);
    host_def rules = {.stage = event->stage,
                      .cid = event->track_info.cid,
                      .token = event->token,
                      .players = arguments->players,
                      .max_spectators = arguments->spectators,
                      .last_frame = arguments->frames,
                      .countdown = arguments->countdown,
                      .tell = tell,
                      .stepped = record_step,
                      .context = &event->recording};
    event->host = cli_host_create(&rules, NULL, error);
    return event->host ? CHI_OK : error->status;
}

static bool open_site(hosting *event) {
    const serve_arguments *arguments = event->arguments;
    const file_bytes *baked = &event->track.baked;
    session shown = {"race", arguments->track, event->track.track, baked->bytes, .baked_size = baked->size};
    if (!cli_site_add_session(&event->pages, &shown)) {
        return false;
    }
    if (!cli_site_add_viewer(&event->pages, arguments->server.viewer)) {
        if (arguments->server.viewer) {
            return false;
        }
        cli_say("going on without the viewer: only other clients can join");
    }
    event->listener = cli_server_open(&arguments->server, &event->pages, event->host);
    return event->listener;
}

static void print_links(const hosting *event) {
    FILE *stream = event->arguments->json ? stderr : stdout;
    const char *address = cli_server_address(event->listener);
    if (event->arguments->players) {
        fprintf(stream, "players     %s#token=%s\n", address, event->token);
    }
    fprintf(stream, "spectators  %s\n", address);
    fflush(stream);
}

static void report_car(const char *name, const seat *place, const chi_standing *standing, report *out) {
    cli_report_object(out, NULL);
    cli_report_text(out, "name", name);
    cli_report_text(out, "driver", place->name[0] ? place->name : NULL);
    cli_report_count(out, "place", standing->place);
    cli_report_count(out, "laps", standing->laps);
    cli_report_flag(out, "finished", standing->finished);
    cli_report_number(out, "finish_time_s", standing->finished ? standing->finish_time : NAN);
    cli_report_count(out, "agreed_hashes", place->agreed_hashes);
    cli_report_count(out, "agreed_frame", place->agreed_frame);
    cli_report_count(out, "late_inputs", place->late_inputs);
    cli_report_close(out);
}

static void report_results(const host *ended) {
    report out = cli_report_begin(stdout);
    cli_report_hash(&out, "hash", chi_race_hash(ended->race));
    cli_report_count(&out, "frames", ended->frame);
    cli_report_count(&out, "late_frames", ended->figures.late_frames);
    cli_report_number(&out, "worst_lateness_ms", 1000 * ended->figures.worst_lateness);
    cli_report_count(&out, "most_spectators", ended->figures.most_spectators);
    cli_report_count(&out, "refusals", ended->figures.refusals);
    cli_report_array(&out, "cars");
    chi_render_view view = chi_render_frame_get_view(ended->picture);
    for (uint32_t i = 0; i < ended->car_count; i++) {
        report_car(chi_stage_get_info(ended->def.stage).cars[i].name, &ended->seats[i], &view.standings[i], &out);
    }
    cli_report_end(&out);
}

static void print_results(const host *ended) {
    chi_render_view view = chi_render_frame_get_view(ended->picture);
    for (uint32_t place = 1; place <= ended->car_count; place++) {
        for (uint32_t i = 0; i < ended->car_count; i++) {
            const chi_standing *standing = &view.standings[i];
            if (standing->place != place) {
                continue;
            }
            printf("%u. car %u  ", place, i + 1);
            standing->finished ? printf("%9.3f s  ", standing->finish_time) : printf("%6u laps  ", standing->laps);
            cli_print_plain(stdout, ended->seats[i].name[0] ? ended->seats[i].name : "(computer)");
            putchar('\n');
        }
    }
    printf("hash %016" PRIx64 " at frame %u\n", chi_race_hash(ended->race), ended->frame);
}

static bool serve(hosting *event) {
    const serve_arguments *arguments = event->arguments;
    if (!cli_make_token(event->token) || !cli_track_open(arguments->track, &event->track) ||
        !cli_load_cars(&arguments->car, &event->cars)) {
        return false;
    }
    chi_error error;
    if (create_host(event, &error) != CHI_OK) {
        cli_refuse_file(arguments->track, &error);
        return false;
    }
    const file_bytes *baked = &event->track.baked;
    if (!open_site(event) || !cli_record_begin(&event->recording, arguments->record, event->stage, event->host->race,
                                               baked->bytes, baked->size)) {
        return false;
    }
    print_links(event);
    if (!cli_server_run(event->listener)) {
        return false;
    }
    (arguments->json ? report_results : print_results)(event->host);
    return cli_record_finish(&event->recording);
}

static int run(const void *given) {
    serve_arguments arguments = *(const serve_arguments *)given;
    uint32_t needed = arguments.players > arguments.car.names.count ? arguments.players : arguments.car.names.count;
    if (!arguments.race.cars) {
        arguments.race.cars = needed && needed <= CHI_MAX_CARS ? needed : CHI_MAX_CARS;
    }
    if (arguments.race.cars < needed) {
        cli_say("%u cars are too few for %u %s", arguments.race.cars, needed,
                needed == arguments.players ? "players" : "of --car");
        return EXIT_USAGE;
    }
    hosting event = {.arguments = &arguments};
    bool served = serve(&event);
    cli_server_close(event.listener);
    cli_site_release(&event.pages);
    cli_record_release(&event.recording);
    cli_host_destroy(event.host);
    chi_stage_destroy(event.stage);
    cli_release_cars(&event.cars);
    cli_track_close(&event.track);
    return served ? EXIT_OK : EXIT_REFUSED;
}

#define AT(member) .offset = offsetof(serve_arguments, member)

static const option_def OPTIONS[] = {
    {"TRACK", NULL, "a built-in track's name, or a baked or source file", OPTION_TEXT, AT(track), .required = true},
    {"--players", "N", "start when this many players have joined (default 2)", OPTION_COUNT, AT(players),
     .most = CHI_MAX_CARS},
    {"--cars", "N", "cars in all (default: the players'); the computer drives the rest", OPTION_COUNT, AT(race.cars),
     .least = 1, .most = CHI_MAX_CARS},
    {"--laps", "N", "laps to the finish (default 3); with 0 there is none", OPTION_COUNT, AT(race.laps),
     .most = MOST_LAPS},
    {"--frames", "N", "end the race at this frame at the latest", OPTION_COUNT, AT(frames), .least = 1,
     .most = LAST_FRAME},
    {"--seed", "N", "shift and turn each car a little on the grid", OPTION_COUNT, AT(race.seed), .most = UINT32_MAX},
    RACE_OPTIONS(serve_arguments),
    {"--countdown", "SECONDS", "from the last player's joining to the start (default 3)", OPTION_NUMBER, AT(countdown),
     .most = 3600},
    {"--spectators", "N", "the most spectators at once (default 256)", OPTION_COUNT, AT(spectators), .most = 4096},
    {"--record", "FILE", "write a recording", OPTION_TEXT, AT(record)},
    SERVER_OPTIONS(serve_arguments),
    {"--json", NULL, "print one JSON object at the end; the links then go to standard error", OPTION_FLAG, AT(json)},
};

static const serve_arguments DEFAULTS = {.players = 2,
                                         .spectators = 256,
                                         .race = {.laps = 3, .speed = DEFAULT_SPEED},
                                         .frames = LAST_FRAME,
                                         .countdown = 3,
                                         .car = NO_CAR_ARGUMENTS,
                                         .settings = NO_SETTING_ARGUMENTS,
                                         .server = DEFAULT_SERVER_ARGUMENTS};

const command cli_serve_command = {
    .name = "serve",
    .summary = "host a race for players and spectators in browsers",
    .description = "Hosts one race, and prints a link for the players and one for spectators. Each player's browser "
                   "simulates the race and sends its inputs; the server simulates it too, checks their hashes and "
                   "streams it to the spectators. It prints the results and ends when the race is over, or on Ctrl-C.",
    .options = OPTIONS,
    .option_count = COUNT_OF(OPTIONS),
    .defaults = &DEFAULTS,
    .arguments_size = sizeof DEFAULTS,
    .run = run,
};
