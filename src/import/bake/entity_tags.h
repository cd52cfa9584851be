/* What the tags say of entities and magnets: motion, belts, breakage and mass.
 *
 * Reads:  `plans` and the model's tags.
 * Writes: the track's `entities`, all but their shapes, and its free `magnets`. */
#ifndef CHI_IMPORT_BAKE_ENTITY_TAGS_H
#define CHI_IMPORT_BAKE_ENTITY_TAGS_H

#include "import/bake/baker.h"

chi_status chi_bake_entity_tags(baker *bake);

#endif
