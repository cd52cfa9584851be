/* Merges points that nearly coincide, and puts points and faces in their canonical order.
 *
 * Reads:  `points` and `faces`.
 * Writes: both again, without the faces that collapse or repeat. */
#ifndef CHI_IMPORT_BAKE_MESH_WELD_H
#define CHI_IMPORT_BAKE_MESH_WELD_H

#include "import/bake/mesh/soup.h"

chi_status chi_soup_weld(soup *mesh, arena *scratch);

#endif
