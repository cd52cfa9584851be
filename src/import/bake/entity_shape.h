/* What an entity's triangles give: its mass, its fragments and its colliders.
 *
 * Reads:  `plans`, the route, and the track's `entities` with their triangles.
 * Writes: each entity's `mass`, `fragments` and `colliders`, their `regions`, and the groups in `plans`. */
#ifndef CHI_IMPORT_BAKE_ENTITY_SHAPE_H
#define CHI_IMPORT_BAKE_ENTITY_SHAPE_H

#include "import/bake/baker.h"

chi_status chi_bake_entity_shapes(baker *bake);

#endif
