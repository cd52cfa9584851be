/* Questions about a world as it stands. They see enabled colliders other than sensors whose
 * category has a bit in `mask`, and they change nothing. */
#ifndef CHICANE_QUERY_H
#define CHICANE_QUERY_H

#include "chicane/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct chi_hit {
    chi_collider_id collider; /* CHI_NONE if nothing was hit */
    chi_body_id body;
    double fraction; /* of the translation; 0 if it starts in overlap */
    chi_point point;
    chi_vec3 normal; /* out of the collider */
    uint64_t reserved[2];
} chi_hit;

CHI_API chi_status chi_world_cast_ray(const chi_world *world, chi_point origin, chi_vec3 translation, uint32_t mask,
                                      chi_hit *hit, chi_error *error);

/* The shape is any but a mesh. One that starts touching, and slides along or away, does not hit. */
CHI_API chi_status chi_world_cast_shape(const chi_world *world, const chi_shape *shape, chi_pose pose,
                                        chi_vec3 translation, uint32_t mask, chi_hit *hit, chi_error *error);

/* Writes the `capacity` lowest ids in order, and counts them all. */
CHI_API chi_status chi_world_overlap(const chi_world *world, const chi_shape *shape, chi_pose pose, uint32_t mask,
                                     chi_collider_id *colliders, uint32_t capacity, uint32_t *count, chi_error *error);

#ifdef __cplusplus
}
#endif
#endif
