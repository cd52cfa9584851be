/* Turns the triangles of a car's part into convex shapes. */
#ifndef CHI_IMPORT_CAR_SHAPES_H
#define CHI_IMPORT_CAR_SHAPES_H

#include "import/gltf/gltf.h"

#include "chicane/model.h"

/* Teeth, points or spikes on one part. With more it becomes one hull, which still has its corners. */
enum { CAR_MAX_LOBES = 16 };

typedef enum shape_fit {
    FIT_HULL,     /* one hull */
    FIT_CYLINDER, /* the least cylinder about Y that holds it */
    FIT_CORNERS,  /* by its outline about Y: one hull if that is convex, else a round core and a hull for each lobe */
    FIT_ANY       /* a cylinder if the outline is round, else as FIT_CORNERS */
} shape_fit;

typedef struct fitted_shapes {
    chi_shape shapes[CAR_MAX_LOBES + 1];
    vec3 positions[CAR_MAX_LOBES + 1];
    uint32_t count; /* 0 if the triangles are flat */
} fitted_shapes;

/* Hulls' points are put in `memory`. It fails only if that runs out. */
chi_status chi_fit_shapes(const gltf_triangles *mesh, shape_fit fit, arena *memory, fitted_shapes *result,
                          chi_error *error);

#endif
