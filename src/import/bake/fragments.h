/* Convex stand-ins for an entity, and for the fragments that it is cut into. Everything is in the entity's frame. */
#ifndef CHI_IMPORT_BAKE_FRAGMENTS_H
#define CHI_IMPORT_BAKE_FRAGMENTS_H

#include "geometry/convex.h"
#include "import/bake/mesh/soup.h"

/* The hull of all of a soup that has faces, in `scratch`, and its centroid. A sheet is given a thickness. */
chi_status chi_bake_outer_hull(const soup *mesh, chi_pose frame, arena *scratch, convex *outer, vec3 *centroid);

/* Makes the entity's `fragment_count` fragments, and shares its mass among them. */
chi_status chi_bake_fragments(const soup *mesh, arena *scratch, track_entity *entity);

/* A hull's vertices as a shape in the track's memory. */
chi_status chi_bake_keep_hull(baker *bake, const hull *solid, chi_shape *shape);

#endif
