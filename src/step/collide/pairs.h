/* The broad phase among an island's own parts.
 *
 * Reads the poses and the moves. Writes only the worker's boxes, and the order of `along_x`. */
#ifndef CHI_STEP_COLLIDE_PAIRS_H
#define CHI_STEP_COLLIDE_PAIRS_H

#include "step/context.h"

typedef enum pairing {
    PAIRS_NEAR,  /* solid parts within the prediction distance */
    PAIRS_SWEPT, /* solid parts that may meet in the move */
    PAIRS_SENSED /* a solid part, and then a sensor, that may meet in the move */
} pairing;

/* Visits each such pair of the island's parts once. Of two solid ones, the smaller comes first. */
void chi_visit_pairs(step_island *island, pairing kind,
                     void (*visit)(step_island *island, uint32_t part, uint32_t other));

#endif
