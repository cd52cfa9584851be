/* Edges, and the closed shells that the faces of each node form.
 *
 * Reads:  the welded `points` and `faces`.
 * Writes: `half_edges`, `shell_of` and `shells`. */
#ifndef CHI_IMPORT_BAKE_MESH_SHELLS_H
#define CHI_IMPORT_BAKE_MESH_SHELLS_H

#include "import/bake/mesh/soup.h"

chi_status chi_soup_find_shells(soup *mesh, arena *scratch);

#endif
