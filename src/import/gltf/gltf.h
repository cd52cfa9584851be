/* The geometry of a glTF 2.0 file: its nodes, where they stand, their triangles and their extras. */
#ifndef CHI_IMPORT_GLTF_GLTF_H
#define CHI_IMPORT_GLTF_GLTF_H

#include "base/vector.h"
#include "import/json/json.h"

#include "chicane/track.h"

typedef struct gltf_node {
    const char *name;         /* "#12" if node 12 has none */
    const json_value *extras; /* with the options' tags folded in; may be NULL */
    uint32_t parent;          /* or CHI_NONE */
    uint32_t mesh;            /* or CHI_NONE */
    transform world;          /* with the options' scale; the axes may be scaled, sheared or mirrored */
    uint32_t instance_count;  /* 1, or as EXT_mesh_gpu_instancing says */
    uint64_t triangle_count;  /* of all its instances */
} gltf_node;

typedef struct gltf {
    arena memory;
    chi_bake_options options;
    const json_value *root;
    gltf_node *nodes;
    uint32_t node_count;
    uint32_t *scene; /* the nodes of the default scene, each after its parent */
    uint32_t scene_count;
    bool finished; /* it was a .glb that needed no other file and no decoder */
    struct gltf_storage *storage;
} gltf;

/* Reads a .glb or .gltf, and applies the options' scale, tags and patterns; NULL options allow only a self-contained,
 * uncompressed file. The model refers to `bytes`. Close it whatever this returns. */
chi_status chi_gltf_open(const void *bytes, size_t size, const chi_bake_options *options,
                         const chi_allocator *allocator, gltf *model, chi_error *error);
void chi_gltf_close(gltf *model);

/* Unwelded. Every point is finite and is used by a triangle. Fronts are counter-clockwise, also under a mirror. */
typedef struct gltf_triangles {
    vec3 *points;
    uint32_t *indices;
    uint32_t point_count, triangle_count;
} gltf_triangles;

/* The triangles of one node, without its children, in world coordinates and in `memory`. */
chi_status chi_gltf_read_triangles(const gltf *model, uint32_t node, arena *memory, gltf_triangles *triangles,
                                   chi_error *error);

/* The same triangles, one at a time and without memory. A failure of `visit` ends the call. */
typedef chi_status (*gltf_visitor)(void *context, const vec3 corners[3]);
chi_status chi_gltf_visit_triangles(const gltf *model, uint32_t node, gltf_visitor visit, void *context,
                                    chi_error *error);

/* Where a node stands, without its scale. -Z is kept, then +Y; under a mirror it is X that turns round. */
chi_pose chi_gltf_pose(const gltf_node *node);

/* As chi_fail, with `node "NAME": ` before the message. */
#define chi_fail_at_node(error, status, node, ...) (chi_set_node_error(error, status, node, __VA_ARGS__), status)
void chi_set_node_error(chi_error *error, chi_status status, const gltf_node *node, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* How many nodes there are and the first few names, for someone who has to name one and cannot open the model. */
enum { GLTF_NAMES_SIZE = 160 };
void chi_gltf_list_names(const gltf *model, char text[GLTF_NAMES_SIZE]);

/* These tell the options' callbacks, if there are any. */
void chi_gltf_warn(const gltf *model, const char *format, ...) PRINTF_LIKE(2, 3);
void chi_gltf_warn_at(const gltf *model, const gltf_node *node, const char *format, ...) PRINTF_LIKE(3, 4);
void chi_gltf_progress(const gltf *model, const char *stage, double fraction);

#endif
