/* Warns of destructible entities that overlap, and of moving ones that overlap or are very many. There are at most
 * TRACK_MAX_ENTITIES, and the test of a pair does not depend on its triangles.
 *
 * Reads:  the entities.
 * Writes: nothing but warnings. */
#ifndef CHI_IMPORT_BAKE_COSTS_OVERLAPS_H
#define CHI_IMPORT_BAKE_COSTS_OVERLAPS_H

#include "import/bake/baker.h"

chi_status chi_warn_of_overlaps(baker *bake);

#endif
