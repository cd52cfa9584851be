/* The broad phase among an island's own parts.
 *
 * Reads the poses and the moves. Writes only the indices of the members and of their parts, and the island's work. */
#ifndef CHI_STEP_COLLIDE_PAIRS_H
#define CHI_STEP_COLLIDE_PAIRS_H

#include "geometry/box_index.h"
#include "step/context.h"

typedef struct part_index {
    box_index index;
    bool fresh; /* it has been filled for the present search */
} part_index;

typedef enum pairing {
    PAIRS_NEAR,  /* solid parts within the prediction distance */
    PAIRS_SWEPT, /* solid parts that may meet in the move */
    PAIRS_SENSED /* a solid part, and then a sensor, that may meet in the move */
} pairing;

/* False to pass over the rest of the pairs of those two assemblies. */
typedef bool pair_visitor(step_island *island, uint32_t part, uint32_t other);

/* Visits each such pair of the island's parts once, in the order of the members and of their parts.
 * Of two solid ones, the smaller comes first. */
void chi_visit_pairs(step_island *island, pairing kind, pair_visitor *visit);

#endif
