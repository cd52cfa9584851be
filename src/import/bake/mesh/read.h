/* Takes a soup's triangles from the model.
 *
 * Reads:  `entity`, the bake's `plans`, and the model's triangles.
 * Writes: `points` and `faces`. */
#ifndef CHI_IMPORT_BAKE_MESH_READ_H
#define CHI_IMPORT_BAKE_MESH_READ_H

#include "import/bake/mesh/soup.h"

chi_status chi_soup_read(soup *mesh, arena *scratch);

#endif
