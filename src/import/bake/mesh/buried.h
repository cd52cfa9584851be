/* Faces that nothing can reach: the ends where solid pieces butt together, and tabs and overlaps inside a slab.
 *
 * Reads:  `points`, `faces`, `shell_of` and `shells`.
 * Writes: each face's `dropped`, and the bake's `cut_short`. */
#ifndef CHI_IMPORT_BAKE_MESH_BURIED_H
#define CHI_IMPORT_BAKE_MESH_BURIED_H

#include "import/bake/mesh/soup.h"

chi_status chi_soup_drop_buried(soup *mesh, arena *scratch);

#endif
