/* Warns of solid geometry that is dense where cars drive. A car has to be tested against each triangle whose box meets
 * its own, so that is what is counted.
 *
 * Reads:  the source's triangles, `plans`, the entities and the road's cells.
 * Writes: nothing but warnings. */
#ifndef CHI_IMPORT_BAKE_COSTS_DENSITY_H
#define CHI_IMPORT_BAKE_COSTS_DENSITY_H

#include "import/bake/costs/road.h"

chi_status chi_warn_of_density(baker *bake, road_cells *road, bool *dense);

#endif
