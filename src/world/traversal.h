/* Finds the solids that a box may meet on a straight move through a world between steps. */
#ifndef CHI_WORLD_TRAVERSAL_H
#define CHI_WORLD_TRAVERSAL_H

#include "world/world.h"

typedef struct traversal {
    const chi_world *world;
    uint32_t mask;
    vec3 origin, translation, half;
    double until; /* the share of the move that still matters; a visitor may lower it */
    /* For enabled colliders other than sensors, and for a mesh once for each triangle. The same
     * triangle may come more than once. */
    void (*visit)(struct traversal *search, uint32_t collider, solid target);
} traversal;

void chi_traverse(traversal *search);

#endif
