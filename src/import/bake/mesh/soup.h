/* The solid triangles of the fixed track, or of one entity, on their way to a clean mesh. Welding puts them in an
 * order that follows from the geometry alone, and every later stage goes by that order. */
#ifndef CHI_IMPORT_BAKE_MESH_SOUP_H
#define CHI_IMPORT_BAKE_MESH_SOUP_H

#include "import/bake/baker.h"
#include "import/bake/mesh/triangle.h"

typedef struct soup_face {
    uint32_t corners[3];
    uint32_t node;
    bool dropped, floor;
} soup_face;

/* Faces of one node that hang together and leave no opening. */
typedef struct soup_shell {
    bounds box;
    double volume, area;            /* the volume is negative if the faces look inwards */
    uint32_t first_face, last_face; /* others may lie between */
} soup_shell;

typedef struct soup {
    baker *bake;
    const chi_allocator *allocator;
    uint32_t entity;   /* its node, or CHI_NONE */
    LIST(vec3) points; /* in the world */
    LIST(soup_face) faces;

    arena topology;       /* holds the rest, until the seams are closed */
    uint32_t *half_edges; /* with those of one edge together, and in order of node */
    uint32_t *shell_of;   /* by face; CHI_NONE if it is part of no shell */
    soup_shell *shells;
    uint32_t shell_count;
} soup;

void chi_soup_release(soup *mesh);

/* Some of the faces as a mesh in the track's memory, seen from `frame` if that is not NULL. `remap` has a zero for
 * each point, before and after. */
chi_status chi_soup_extract(const soup *mesh, const uint32_t *faces, size_t count, const chi_pose *frame,
                            uint32_t *remap, chi_shape *shape);

/* The index in `half_edges` at which the edge after that of `first` starts. */
size_t chi_soup_next_edge(const soup *mesh, size_t first);

/* Room for any model that is not piled on itself. */
static inline int64_t search_steps(const soup *mesh) {
    return BASE_SEARCH_STEPS + SEARCH_STEPS_A_FACE * (int64_t)mesh->faces.count;
}

/* What a sheet as thick as the weld distance holds, if its two sides have this area. */
static inline double sheet_volume(double area) { return area * WELD_DISTANCE / 2; }
static inline bool shell_is_solid(const soup_shell *shell) { return shell->volume > sheet_volume(shell->area); }

/* A half-edge is numbered 3 x face + the corner that it starts at. */
static inline uint32_t half_edge_face(uint32_t half_edge) { return half_edge / 3; }
static inline uint32_t half_edge_start(const soup *mesh, uint32_t half_edge) {
    return mesh->faces.items[half_edge_face(half_edge)].corners[half_edge % 3];
}
static inline uint32_t half_edge_end(const soup *mesh, uint32_t half_edge) {
    return mesh->faces.items[half_edge_face(half_edge)].corners[(half_edge + 1) % 3];
}

/* The same for both directions of an edge, and rising with its lower point. */
static inline uint64_t edge_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}
static inline uint32_t edge_lower_point(uint64_t key) { return (uint32_t)(key >> 32); }
static inline uint32_t edge_upper_point(uint64_t key) { return (uint32_t)key; }
static inline uint64_t half_edge_key(const soup *mesh, uint32_t half_edge) {
    return edge_key(half_edge_start(mesh, half_edge), half_edge_end(mesh, half_edge));
}

static inline triangle face_triangle(const soup *mesh, size_t face) {
    const uint32_t *corners = mesh->faces.items[face].corners;
    return (triangle){mesh->points.items[corners[0]], mesh->points.items[corners[1]], mesh->points.items[corners[2]]};
}

#endif
