/* Runs the stages of this folder: read, weld and shells to gather a soup, then buried and seams to clean it. Each
 * stage gets a `scratch` that ends with it. */
#ifndef CHI_IMPORT_BAKE_MESH_CLEAN_H
#define CHI_IMPORT_BAKE_MESH_CLEAN_H

#include "import/bake/mesh/soup.h"

/* Gathers the entity at node `entity`, or the fixed track for CHI_NONE, and finds its shells. Release it whatever this
 * returns. */
chi_status chi_soup_gather(baker *bake, uint32_t entity, soup *mesh);

/* Drops degenerate, buried and duplicate faces, closes seams, and tells floor from the rest. Ends the topology. */
chi_status chi_soup_clean(soup *mesh);

#endif
