#include "step/collide/roaming.h"

#include "model/motion.h"

/* A body's items mostly follow each other, and share its motion. */
typedef struct tracker {
    const step_context *step;
    uint32_t body;
    frame_motion motion;
} tracker;

static bounds track(tracker *last, uint32_t body, bounds box) {
    if (!last->step->state->enabled[body]) {
        return BOUNDS_EMPTY;
    }
    if (body != last->body) {
        last->body = body;
        last->motion = chi_frame_motion(last->step->model, last->step->state, body);
    }
    return chi_frame_range(&last->motion, box);
}

void chi_track_roaming(step_context *step) {
    const chi_model *model = step->model;
    roaming *tracked = step->roaming;
    tracker last = {.step = step, .body = CHI_NONE};
    EACH_IN_RANGE(i, 0, roaming_obstacle_count(model)) {
        const model_obstacle *obstacle = &model->obstacles[model->obstacle_tree.item_count + i];
        tracked->obstacles.boxes[i] = track(&last, obstacle->body, obstacle->box);
    }
    EACH_IN_RANGE(i, 0, roaming_magnet_count(model)) {
        const chi_magnet_def *magnet = &model->magnets[model->magnet_tree.item_count + i];
        bounds pole = {magnet->position, magnet->position};
        tracked->magnets.boxes[i] = bounds_grow(track(&last, magnet->body.index, pole), magnet->range);
    }
    chi_index_update(&tracked->obstacles, roaming_obstacle_count(model));
    chi_index_update(&tracked->magnets, roaming_magnet_count(model));
}
