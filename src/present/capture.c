/* Reads a race into a render frame's channels. */
#include "base/check.h"
#include "base/float_mode.h"
#include "base/trigonometry.h"
#include "present/frame.h"
#include "race/state.h"

static void store_pose(double *values, chi_pose pose) { memcpy(values, &pose, sizeof pose); }

static void store_projectile(double *values, chi_body_state ball) {
    memcpy(values, ball.enabled ? &ball.position : &ZERO, sizeof ball.position);
    values[CHANNEL_FLYING] = ball.enabled;
}

static void store_fragment(double *values, chi_pose pose, double opacity) {
    store_pose(values, opacity > 0 ? pose : (chi_pose){0});
    values[CHANNEL_OPACITY] = opacity;
}

static chi_body_state body_after(const chi_race *race, chi_body_id first, uint32_t offset) {
    chi_body_state body = {0};
    chi_world_get_body(chi_race_world(race), (chi_body_id){first.index + offset}, &body, NULL);
    return body;
}

/* A part's angle from its rest, within half a turn. */
static double hinge_turns(const chi_item *part, quat chassis, quat rotation) {
    quat turn = quat_mul(quat_inverse(quat_mul(chassis, part->rest.rotation)), rotation);
    return chi_wrap_angle(2 * chi_arctangent(dot(quat_vector(turn), hinge_axis(part->type)), turn.w)) / (2 * PI);
}

static void capture_standing(double *values, const chi_car_state *car) {
    values[CHANNEL_PLACE] = car->place;
    values[CHANNEL_LAPS] = car->laps;
    values[CHANNEL_RESPAWNS] = car->respawns;
    values[CHANNEL_FINISHED] = car->finished;
    values[CHANNEL_FINISH_TIME] = car->finish_time;
    values[CHANNEL_LAST_LAP_TIME] = car->last_lap_time;
    values[CHANNEL_BEST_LAP_TIME] = car->best_lap_time;
}

static void capture_car(chi_render_frame *frame, const chi_race *race, uint32_t index) {
    const chi_stage *stage = frame->stage;
    chi_car_state car = {0};
    chi_race_get_car(race, index, &car, NULL);
    capture_standing(&frame->values[stage->standing_channels[index]], &car);

    uint32_t item = stage->info.cars[index].chassis;
    chi_body_state chassis = body_after(race, car.chassis, 0);
    double *values = &frame->values[stage->item_channels[item++]];
    store_pose(values, (chi_pose){chassis.position, chassis.rotation});
    values[CHANNEL_SPEED] = norm(chassis.velocity);
    values[CHANNEL_DISTANCE] = car.distance;
    for (uint32_t part = 1; part < car.part_count; part++, item++) {
        quat rotation = body_after(race, car.chassis, part).rotation;
        frame->values[stage->item_channels[item]] = hinge_turns(&stage->info.items[item], chassis.rotation, rotation);
    }
    for (uint32_t i = 0; i < car.projectile_count; i++, item++) {
        store_projectile(&frame->values[stage->item_channels[item]], body_after(race, car.first_projectile, i));
    }
}

static void capture_entity(chi_render_frame *frame, const chi_race *race, uint32_t index) {
    const chi_stage *stage = frame->stage;
    uint32_t breakage = stage->item_channels[stage->info.first_entity + index];
    if (breakage == CHI_NONE) {
        return;
    }
    chi_entity_state entity = {0};
    chi_race_get_entity(race, index, &entity, NULL);
    frame->values[breakage] = entity.broken ? (double)entity.break_frame + 1 : 0;
    if (stage->def.settings.debris_mode != CHI_DEBRIS_PHYSICAL) {
        return;
    }
    for (uint32_t i = 0; i < entity.fragment_count; i++) {
        uint32_t item = stage->first_fragments[index] + i;
        chi_fragment_state fragment = {.pose = POSE_IDENTITY};
        if (entity.broken) {
            chi_race_get_fragment(race, index, i, &fragment, NULL);
        }
        store_fragment(&frame->values[stage->item_channels[item]],
                       pose_mul(fragment.pose, stage->info.items[item].rest), fragment.opacity);
    }
}

/* Whether it is drawn with the stage's items, whatever its rules and its seed. */
static bool race_fits(const chi_stage *stage, const chi_race *race) {
    const race_plan *plan = race->plan;
    return plan->identity.track == stage->identity.track && plan->identity.cars == stage->identity.cars &&
           plan->scenery.physical_debris == (stage->def.settings.debris_mode == CHI_DEBRIS_PHYSICAL);
}

chi_status chi_render_frame_capture(chi_render_frame *frame, const chi_race *race, const chi_race_event *events,
                                    uint32_t event_count, chi_error *error) {
    USE_STANDARD_FLOAT_MODE();
    CHI_TRY(check_present("the render frame", frame, error));
    const chi_stage *stage = frame->stage;
    if (!race || !race_fits(stage, race)) {
        return chi_fail(error, CHI_ERROR_MISMATCH,
                        "the race has another track, other cars or other debris than the stage");
    }
    uint32_t kept = event_count < CHI_MAX_FRAME_EVENTS ? event_count : CHI_MAX_FRAME_EVENTS;
    for (uint32_t i = 0; i < kept; i++) {
        if (!events || !chi_stage_allows_event(stage, &events[i])) {
            return chi_fail(error, CHI_ERROR_ARGUMENT, "event %u is not one of this race's", i);
        }
    }
    for (uint32_t i = 0; i < kept; i++) {
        frame->events.items[i] = events[i];
    }
    frame->events.count = kept;
    frame->events.left_out = event_count - kept;
    frame->number = chi_race_get_info(race).frame;
    for (uint32_t i = 0; i < stage->info.car_count; i++) {
        capture_car(frame, race, i);
    }
    for (uint32_t i = 0; i < stage->info.entity_count; i++) {
        capture_entity(frame, race, i);
    }
    chi_frame_derive(frame);
    return CHI_OK;
}
