/* The area that a manifold already holds a part up over. A flush piece within it would add nothing, and is not
 * measured.
 *
 * Reads a manifold and the part's pose, and writes nothing else. */
#ifndef CHI_STEP_COLLIDE_FOOTPRINT_H
#define CHI_STEP_COLLIDE_FOOTPRINT_H

#include "step/collide/manifold.h"

/* The plane of the surface, and one for each side. */
enum { FOOTPRINT_PLANES = 1 + PATCH_POINTS };

typedef struct footprint {
    vec3 normals[FOOTPRINT_PLANES]; /* outward */
    double offsets[FOOTPRINT_PLANES];
} footprint;

/* False unless the manifold has four points, and the part comes nowhere nearer to the surface than it does at those, to
 * within `tolerance`. */
bool chi_find_footprint(const manifold *contact, solid part, double tolerance, footprint *found);

static inline bool is_in_footprint(const footprint *area, solid piece) {
    for (int i = 0; i < FOOTPRINT_PLANES; i++) {
        if (solid_extent(piece, area->normals[i]) > area->offsets[i]) {
            return false;
        }
    }
    return true;
}

#endif
