/* Groups flush faces, and closes the T-junctions between them.
 *
 * Reads:  `points`, `faces` and `half_edges`.
 * Writes: `faces`, of which it splits some, and the bake's `cut_short` and the groups in its `plans`. */
#ifndef CHI_IMPORT_BAKE_MESH_SEAMS_H
#define CHI_IMPORT_BAKE_MESH_SEAMS_H

#include "import/bake/mesh/soup.h"

chi_status chi_soup_close_seams(soup *mesh, arena *scratch);

#endif
