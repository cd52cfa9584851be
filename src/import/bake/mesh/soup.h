/* The solid triangles of the fixed track, or of one entity, on their way to a clean mesh. Welding puts them in an
 * order that follows from the geometry alone, and every later stage goes by that order. */
#ifndef CHI_IMPORT_BAKE_MESH_SOUP_H
#define CHI_IMPORT_BAKE_MESH_SOUP_H

#include "import/bake/baker.h"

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

    arena topology;     /* holds the rest, until the seams are closed */
    uint32_t *sides;    /* 3 x face + corner, with the sides of one edge together and in order of node */
    uint32_t *shell_of; /* by face; CHI_NONE if it is part of no shell */
    soup_shell *shells;
    uint32_t shell_count;
} soup;

/* Gathers the entity at node `entity`, or the fixed track for CHI_NONE, and finds its shells. Release it whatever this
 * returns. */
chi_status chi_soup_gather(baker *bake, uint32_t entity, soup *mesh);
/* Drops degenerate, buried and duplicate faces, closes seams, and tells floor from the rest. Ends the topology. */
chi_status chi_soup_clean(soup *mesh);
void chi_soup_release(soup *mesh);

/* Some of the faces as a mesh in the track's memory, seen from `frame` if that is not NULL. `numbers` has a zero for
 * each point, before and after. */
chi_status chi_soup_extract(const soup *mesh, const uint32_t *faces, size_t count, const chi_pose *frame,
                            uint32_t *numbers, chi_shape *shape);

/* Their stages. `scratch` ends with each. */
chi_status chi_soup_weld(soup *mesh, arena *scratch);
chi_status chi_soup_find_shells(soup *mesh, arena *scratch);
chi_status chi_soup_drop_buried(soup *mesh, arena *scratch);
chi_status chi_soup_close_seams(soup *mesh, arena *scratch);

/* The root of a node's group. */
uint32_t chi_bake_group(node_plan *plans, uint32_t node);

/* Where the sides of the edge that starts at `first` end. */
size_t chi_soup_edge_end(const soup *mesh, size_t first);

/* Room for any model that is not piled on itself. */
static inline int64_t search_steps(const soup *mesh) { return 2000000 + 600 * (int64_t)mesh->faces.count; }

static inline bool shell_is_solid(const soup_shell *shell) { return shell->volume > shell->area * WELD_DISTANCE / 2; }

static inline uint32_t side_start(const soup *mesh, uint32_t side) {
    return mesh->faces.items[side / 3].corners[side % 3];
}
static inline uint32_t side_end(const soup *mesh, uint32_t side) {
    return mesh->faces.items[side / 3].corners[(side + 1) % 3];
}

/* The same for both directions of an edge, and rising with its lower point. */
static inline uint64_t edge_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}
static inline uint64_t side_key(const soup *mesh, uint32_t side) {
    return edge_key(side_start(mesh, side), side_end(mesh, side));
}

typedef struct triangle {
    vec3 a, b, c;
} triangle;

static inline triangle face_triangle(const soup *mesh, size_t face) {
    const uint32_t *corners = mesh->faces.items[face].corners;
    return (triangle){mesh->points.items[corners[0]], mesh->points.items[corners[1]], mesh->points.items[corners[2]]};
}

/* Along the normal, and twice the area long. */
static inline vec3 triangle_span(triangle t) { return cross(sub(t.b, t.a), sub(t.c, t.a)); }
static inline vec3 triangle_centre(triangle t) { return mul(add(add(t.a, t.b), t.c), 1.0 / 3); }
static inline bounds triangle_bounds(triangle t) {
    return (bounds){vec3_least(vec3_least(t.a, t.b), t.c), vec3_most(vec3_most(t.a, t.b), t.c)};
}

/* Where the line through `origin` meets the triangle or its rim, in lengths of `direction`; false if it does not. */
bool chi_line_meets_triangle(vec3 origin, vec3 direction, const triangle *target, double *along);

#endif
