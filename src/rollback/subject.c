#include "rollback/subject.h"

#include "race/input.h"

static uint64_t save_world(const chi_rollback_def *def, void *bytes, size_t capacity, size_t *size) {
    chi_world_save(def->world, bytes, capacity, size, NULL);
    return chi_world_hash(def->world);
}

static chi_status restore_world(const chi_rollback_def *def, const void *bytes, size_t size) {
    return chi_world_restore_own(def->world, bytes, size, NULL);
}

static chi_race_output step_world(const chi_rollback_def *def, const void *inputs) {
    (void)inputs;
    return (chi_race_output){.physics = chi_world_step(def->world)};
}

static chi_status compare_worlds(const chi_rollback_def *def, const void *ours, size_t our_size, const void *theirs,
                                 size_t their_size, chi_difference *difference, chi_error *error) {
    return chi_model_compare_snapshots(chi_world_model(def->world), ours, our_size, theirs, their_size, difference,
                                       error);
}

static const subject_calls world_calls = {save_world, restore_world, step_world, NULL, compare_worlds};

static uint64_t save_race(const chi_rollback_def *def, void *bytes, size_t capacity, size_t *size) {
    chi_race_save(def->race, bytes, capacity, size, NULL);
    return chi_race_hash(def->race);
}

static chi_status restore_race(const chi_rollback_def *def, const void *bytes, size_t size) {
    return chi_race_restore_own(def->race, bytes, size, NULL);
}

static chi_race_output step_race(const chi_rollback_def *def, const void *inputs) {
    return chi_race_step(def->race, inputs);
}

static chi_status check_race_input(const void *input, chi_error *error) { return check_input(input, error); }

static chi_status compare_races(const chi_rollback_def *def, const void *ours, size_t our_size, const void *theirs,
                                size_t their_size, chi_difference *difference, chi_error *error) {
    return chi_race_compare_snapshots(def->race, ours, our_size, theirs, their_size, difference, error);
}

static const subject_calls race_calls = {save_race, restore_race, step_race, check_race_input, compare_races};

/* Each field of a bare world is left out, or is what the race makes it. */
static bool agrees_with_race(const chi_rollback_def *def) {
    return (!def->world || def->world == chi_race_world(def->race)) &&
           (!def->player_count || def->player_count == chi_race_get_info(def->race).car_count) &&
           (!def->input_size || def->input_size == sizeof(chi_input));
}

chi_status chi_find_subject(chi_rollback_def *def, subject *found, chi_error *error) {
    if (!def->race) {
        *found = (subject){&world_calls, chi_model_snapshot_capacity(chi_world_model(def->world))};
        return CHI_OK;
    }
    if (!agrees_with_race(def)) {
        return chi_fail(error, CHI_ERROR_ARGUMENT, "a race sets the world, the player count and the input size");
    }
    chi_race_info info = chi_race_get_info(def->race);
    def->world = chi_race_world(def->race);
    def->player_count = info.car_count;
    def->input_size = sizeof(chi_input);
    *found = (subject){&race_calls, info.snapshot_capacity};
    return CHI_OK;
}
