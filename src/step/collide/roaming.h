/* Where the roaming obstacles and magnets can be in this frame: those that come after the items of the model's trees.
 *
 * Reads the state at the start of a frame. Writes the record below. */
#ifndef CHI_STEP_COLLIDE_ROAMING_H
#define CHI_STEP_COLLIDE_ROAMING_H

#include "geometry/box_index.h"
#include "step/context.h"

/* Item 0 of each is the first that roams. */
typedef struct roaming {
    box_index obstacles, magnets;
} roaming;

static inline uint32_t roaming_obstacle_count(const chi_model *model) {
    return model->obstacle_count - model->obstacle_tree.item_count;
}

static inline uint32_t roaming_magnet_count(const chi_model *model) {
    return model->magnet_count - model->magnet_tree.item_count;
}

void chi_track_roaming(step_context *step);

#endif
