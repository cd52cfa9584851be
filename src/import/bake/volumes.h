/* Checkpoints and kill volumes.
 *
 * Reads:  `plans`, and the triangles of triggers.
 * Writes: the track's `checkpoints` and `kill_volumes`. */
#ifndef CHI_IMPORT_BAKE_VOLUMES_H
#define CHI_IMPORT_BAKE_VOLUMES_H

#include "import/bake/baker.h"

chi_status chi_bake_volumes(baker *bake);

#endif
