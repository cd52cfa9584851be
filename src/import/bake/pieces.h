/* Cleans the fixed geometry, and cuts it into pieces: one for each group, kind of face and cell.
 *
 * Reads:  `plans`, `cell_size`, the route, and the triangles of ground and walls.
 * Writes: the track's `pieces` and their `regions`, and the groups in `plans`. */
#ifndef CHI_IMPORT_BAKE_PIECES_H
#define CHI_IMPORT_BAKE_PIECES_H

#include "import/bake/baker.h"

chi_status chi_bake_pieces(baker *bake);

#endif
