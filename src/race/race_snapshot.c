/* The bytes of a race's snapshot, all little-endian:
 *
 *   "CHI_RACE", the format version (u32), and the size of all before the world (u32)
 *   the digests of the track and of the cars (u64 each), the laps (u32), the top speed (double),
 *   the debris mode (u8) and the frame (u64)
 *   the state of the rules (race_fields.c)
 *   the XXH3 of all that (u64)
 *   the world's snapshot, which has its own checksum */
#include "base/check.h"
#include "base/hash.h"
#include "race/race_fields.h"

static const uint8_t race_magic[8] = {'C', 'H', 'I', '_', 'R', 'A', 'C', 'E'};

enum { RACE_FORMAT_VERSION = 1, SIZE_OFFSET = 12, PREFIX_SIZE = 16, RULES_CHECKSUM_SIZE = 8 };

/* Returns the size. */
static size_t write_rules(const chi_race *race, uint8_t bytes[MAX_RULES_SIZE]) {
    const race_plan *plan = race->plan;
    byte_writer writer = writer_over(bytes, MAX_RULES_SIZE);
    write_raw(&writer, race_magic, sizeof race_magic);
    write_u32(&writer, RACE_FORMAT_VERSION);
    write_u32(&writer, 0);
    write_u64(&writer, plan->track_digest);
    write_u64(&writer, plan->cars_digest);
    write_u32(&writer, plan->lap_count);
    write_double(&writer, plan->top_speed);
    write_u8(&writer, plan->scene.physical_debris);
    write_u64(&writer, chi_world_frame(race->world));
    chi_write_race_state(&writer, plan, &race->state);
    store_little(bytes + SIZE_OFFSET, writer.size + RULES_CHECKSUM_SIZE, 4);
    write_u64(&writer, chi_hash(bytes, writer.size));
    CHI_ASSERT(!writer.failed);
    return writer.size;
}

chi_status chi_race_save(const chi_race *race, void *bytes, size_t capacity, size_t *size, chi_error *error) {
    CHI_TRY(check_present("the race", race, error));
    CHI_TRY(check_present("the buffer", bytes, error));
    CHI_TRY(check_present("the size", size, error));
    uint8_t rules[MAX_RULES_SIZE];
    size_t rules_size = write_rules(race, rules);
    if (capacity <= rules_size) {
        return chi_fail(error, CHI_ERROR_LIMIT, "a buffer of %zu bytes is too small for the race's snapshot", capacity);
    }
    size_t world_size = 0;
    CHI_TRY(chi_world_save(race->world, (uint8_t *)bytes + rules_size, capacity - rules_size, &world_size, error));
    memcpy(bytes, rules, rules_size);
    *size = rules_size + world_size;
    return CHI_OK;
}

uint64_t chi_race_hash(const chi_race *race) {
    if (!race) {
        return 0;
    }
    uint8_t rules[MAX_RULES_SIZE];
    uint8_t both[16];
    memcpy(both, rules + write_rules(race, rules) - RULES_CHECKSUM_SIZE, RULES_CHECKSUM_SIZE);
    store_little(both + RULES_CHECKSUM_SIZE, chi_world_hash(race->world), 8);
    return chi_hash(both, sizeof both);
}

typedef struct opened_race {
    race_state state;
    uint64_t frame;
    const uint8_t *world;
    size_t world_size;
} opened_race;

/* Gives a reader over the rules, after their prefix and without their checksum. */
static chi_status open_envelope(const uint8_t *bytes, size_t size, byte_reader *rules, chi_error *error) {
    if (!bytes || size < PREFIX_SIZE || memcmp(bytes, race_magic, sizeof race_magic) != 0) {
        return chi_fail(error, CHI_ERROR_FORMAT, "these bytes are not a race's snapshot, or are cut short");
    }
    uint32_t version = (uint32_t)load_little(bytes + sizeof race_magic, 4);
    if (version != RACE_FORMAT_VERSION) {
        return chi_fail(error, CHI_ERROR_VERSION, "the race's snapshot has format version %u, and this release has %d",
                        version, RACE_FORMAT_VERSION);
    }
    size_t rules_size = (size_t)load_little(bytes + SIZE_OFFSET, 4);
    if (rules_size < PREFIX_SIZE + RULES_CHECKSUM_SIZE || rules_size > size) {
        return chi_fail(error, CHI_ERROR_FORMAT, "the race's snapshot is cut short, or its length is damaged");
    }
    size_t checked = rules_size - RULES_CHECKSUM_SIZE;
    if (chi_hash(bytes, checked) != load_little(bytes + checked, RULES_CHECKSUM_SIZE)) {
        return chi_fail(error, CHI_ERROR_FORMAT, "the race's snapshot is damaged: its checksum is wrong");
    }
    *rules = reader_over(bytes + PREFIX_SIZE, checked - PREFIX_SIZE);
    return CHI_OK;
}

static chi_status check_same(bool same, const char *what, chi_error *error) {
    return same ? CHI_OK : chi_fail(error, CHI_ERROR_MISMATCH, "the snapshot is of a race with %s", what);
}

static chi_status open_race(const chi_race *race, const void *bytes, size_t size, opened_race *opened,
                            chi_error *error) {
    CHI_TRY(check_present("the race", race, error));
    const race_plan *plan = race->plan;
    byte_reader rules;
    CHI_TRY(open_envelope(bytes, size, &rules, error));
    CHI_TRY(check_same(read_u64(&rules) == plan->track_digest, "another track", error));
    CHI_TRY(check_same(read_u64(&rules) == plan->cars_digest, "other cars", error));
    CHI_TRY(check_same(read_u32(&rules) == plan->lap_count, "another number of laps", error));
    CHI_TRY(check_same(read_double(&rules) == plan->top_speed, "another top speed", error));
    CHI_TRY(check_same(read_u8(&rules) == plan->scene.physical_debris, "another debris mode", error));
    opened->frame = read_u64(&rules);
    CHI_TRY(chi_read_race_state(&rules, plan, opened->frame, &opened->state, error));
    if (!reader_finished(&rules)) {
        return chi_fail(error, CHI_ERROR_FORMAT, "the rules in the race's snapshot have the wrong length");
    }
    size_t rules_size = PREFIX_SIZE + rules.size + RULES_CHECKSUM_SIZE;
    opened->world = (const uint8_t *)bytes + rules_size;
    opened->world_size = size - rules_size;
    return CHI_OK;
}

chi_status chi_race_restore_own(chi_race *race, const void *bytes, size_t size, chi_error *error) {
    opened_race opened;
    CHI_TRY(open_race(race, bytes, size, &opened, error));
    CHI_TRY(chi_world_restore_own(race->world, opened.world, opened.world_size, error));
    race->state = opened.state;
    return CHI_OK;
}

typedef chi_status world_loader(chi_world *world, const void *bytes, size_t size, chi_error *error);

/* Whether the two halves belong together shows only once the world is loaded, so it is backed up. */
static chi_status load(chi_race *race, const void *bytes, size_t size, world_loader *load_world, chi_error *error) {
    opened_race opened;
    CHI_TRY(open_race(race, bytes, size, &opened, error));
    size_t backup_size = 0;
    CHI_TRY(
        chi_world_save(race->world, race->backup, chi_model_snapshot_capacity(race->plan->model), &backup_size, error));
    CHI_TRY(load_world(race->world, opened.world, opened.world_size, error));
    if (chi_world_frame(race->world) != opened.frame) {
        chi_world_restore_own(race->world, race->backup, backup_size, NULL);
        return chi_fail(error, CHI_ERROR_FORMAT, "the snapshot's rules and its world are of different frames");
    }
    race->state = opened.state;
    return CHI_OK;
}

chi_status chi_race_restore(chi_race *race, const void *bytes, size_t size, chi_error *error) {
    return load(race, bytes, size, chi_world_restore, error);
}

chi_status chi_race_upgrade(chi_race *race, const void *bytes, size_t size, chi_error *error) {
    return load(race, bytes, size, chi_world_upgrade, error);
}

chi_status chi_race_compare_snapshots(const chi_race *race, const void *ours, size_t our_size, const void *theirs,
                                      size_t their_size, chi_difference *difference, chi_error *error) {
    opened_race first;
    opened_race second;
    CHI_TRY(open_race(race, ours, our_size, &first, error));
    CHI_TRY(open_race(race, theirs, their_size, &second, error));
    CHI_TRY(chi_model_compare_snapshots(race->plan->model, first.world, first.world_size, second.world,
                                        second.world_size, difference, error));
    if (!difference->differs) {
        *difference = chi_compare_race_states(race->plan, &first.state, &second.state);
    }
    return CHI_OK;
}
