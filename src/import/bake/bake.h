/* From an opened glTF model to a manifest. Bake and admit both come through here. */
#ifndef CHI_IMPORT_BAKE_BAKE_H
#define CHI_IMPORT_BAKE_BAKE_H

#include "import/gltf/gltf.h"
#include "track/manifest.h"

/* The caller owns the track, whose CID is left empty. */
chi_status chi_bake_manifest(const gltf *model, double cell_size, chi_track **track, chi_error *error);

#endif
