/* Merges a quickhull's triangles into faces, and drops the vertices that are no corners. */
#include "geometry/hull.h"

#include "base/check.h"
#include "geometry/quickhull.h"

#include <string.h>

/* By Euler's formula. */
enum { MAX_TRIANGLES = 2 * QUICKHULL_MAX_VERTICES, MAX_CORNERS = 3 * MAX_TRIANGLES };

typedef struct workshop {
    quickhull surface;
    LIST(uint32_t) face_of;          /* for each triangle; CHI_NONE while it is free */
    uint32_t members[MAX_TRIANGLES]; /* the triangles of the face in hand */
    uint32_t member_count;
    hull_face faces[MAX_TRIANGLES];
    uint16_t corners[MAX_CORNERS];
    uint32_t face_count, corner_count;
    vec3 kept[QUICKHULL_MAX_VERTICES];
} workshop;

static uint32_t largest_free_triangle(const workshop *shop) {
    const hull_triangle *triangles = shop->surface.triangles.items;
    uint32_t best = CHI_NONE;
    for (uint32_t t = 0; t < shop->surface.triangles.count; t++) {
        if (!triangles[t].removed && shop->face_of.items[t] == CHI_NONE &&
            (best == CHI_NONE || triangles[t].normal_length > triangles[best].normal_length)) {
            best = t;
        }
    }
    return best;
}

static bool lies_in_plane(const quickhull *surface, const hull_triangle *triangle, const hull_triangle *seed) {
    vec3 normal = unit(grid_vector(seed->normal));
    for (int i = 0; i < 3; i++) {
        vec3 offset = sub(surface->vertices[triangle->corners[i]], surface->vertices[seed->corners[0]]);
        if (fabs(dot(normal, offset)) > surface->tolerance) {
            return false;
        }
    }
    return dot(normal, grid_vector(triangle->normal)) > 0;
}

static void join_face(workshop *shop, uint32_t triangle) {
    shop->face_of.items[triangle] = shop->face_count;
    shop->members[shop->member_count++] = triangle;
}

static void gather_coplanar(workshop *shop, uint32_t seed) {
    const hull_triangle *triangles = shop->surface.triangles.items;
    shop->member_count = 0;
    join_face(shop, seed);
    for (uint32_t i = 0; i < shop->member_count; i++) {
        for (int side = 0; side < 3; side++) {
            uint32_t next = triangles[shop->members[i]].neighbours[side];
            if (shop->face_of.items[next] == CHI_NONE &&
                lies_in_plane(&shop->surface, &triangles[next], &triangles[seed])) {
                join_face(shop, next);
            }
        }
    }
}

/* Writes the corners round the members, and returns their number, or 0 unless they are one loop. */
static uint32_t trace_outline(const workshop *shop, uint16_t *corners) {
    uint16_t next[QUICKHULL_MAX_VERTICES] = {0};
    uint32_t edge_count = 0;
    uint16_t start = 0;
    for (uint32_t i = 0; i < shop->member_count; i++) {
        const hull_triangle *triangle = &shop->surface.triangles.items[shop->members[i]];
        for (int side = 0; side < 3; side++) {
            if (shop->face_of.items[triangle->neighbours[side]] != shop->face_count) {
                start = (uint16_t)triangle->corners[side];
                next[start] = (uint16_t)triangle->corners[(side + 1) % 3];
                edge_count++;
            }
        }
    }
    uint16_t at = start;
    for (uint32_t count = 1; count <= edge_count; count++) {
        corners[count - 1] = at;
        at = next[at];
        if (at == start) {
            return count == edge_count ? count : 0;
        }
    }
    return 0;
}

static bool is_convex(const quickhull *surface, const uint16_t *corners, uint32_t count, vec3 normal) {
    for (uint32_t i = 0; i < count; i++) {
        vec3 before = surface->vertices[corners[i]];
        vec3 chord = sub(surface->vertices[corners[(i + 2) % count]], before);
        vec3 corner = sub(surface->vertices[corners[(i + 1) % count]], before);
        if (dot(cross(corner, chord), normal) < -surface->tolerance * norm(chord)) {
            return false;
        }
    }
    return count > 0;
}

/* Turns the face to `normal` with every vertex behind it. Returns how far its corners fall short. */
static double fit_plane(const quickhull *surface, const uint16_t *corners, vec3 normal, hull_face *face) {
    face->normal = normal;
    face->offset = -HUGE_VALUE;
    for (uint32_t i = 0; i < surface->vertex_count; i++) {
        face->offset = most(face->offset, dot(normal, surface->vertices[i]));
    }
    double shortfall = 0;
    for (uint32_t i = 0; i < face->corner_count; i++) {
        shortfall = most(shortfall, face->offset - dot(normal, surface->vertices[corners[i]]));
    }
    return shortfall;
}

/* The corners give the finer normal, except on a sliver, where only the grid's can be trusted. */
static void choose_plane(const quickhull *surface, const uint16_t *corners, vec3 grid_normal, hull_face *face) {
    vec3 first = surface->vertices[corners[0]];
    vec3 area = ZERO;
    for (uint32_t i = 2; i < face->corner_count; i++) {
        area =
            add(area, cross(sub(surface->vertices[corners[i - 1]], first), sub(surface->vertices[corners[i]], first)));
    }
    hull_face other = *face;
    double shortfall = fit_plane(surface, corners, unit_or(area, grid_normal), face);
    if (fit_plane(surface, corners, grid_normal, &other) < shortfall) {
        *face = other;
    }
}

static void add_face(workshop *shop, uint32_t seed) {
    uint16_t *corners = &shop->corners[shop->corner_count];
    vec3 normal = unit(grid_vector(shop->surface.triangles.items[seed].normal));
    gather_coplanar(shop, seed);
    uint32_t count = trace_outline(shop, corners);
    if (!is_convex(&shop->surface, corners, count, normal)) {
        /* On a gently curved surface the tolerance can cut out any outline. */
        while (shop->member_count > 1) {
            shop->face_of.items[shop->members[--shop->member_count]] = CHI_NONE;
        }
        count = trace_outline(shop, corners);
    }
    hull_face *face = &shop->faces[shop->face_count++];
    *face = (hull_face){.first_corner = shop->corner_count, .corner_count = count};
    choose_plane(&shop->surface, corners, normal, face);
    shop->corner_count += count;
}

/* The largest triangles go first: their planes are the surest, and they absorb the slivers. */
static bool merge_faces(workshop *shop, const chi_allocator *allocator) {
    if (!LIST_RESERVE(allocator, &shop->face_of, shop->surface.triangles.count)) {
        return false;
    }
    for (size_t t = 0; t < shop->surface.triangles.count; t++) {
        shop->face_of.items[t] = CHI_NONE;
    }
    shop->face_count = 0;
    shop->corner_count = 0;
    for (uint32_t seed = largest_free_triangle(shop); seed != CHI_NONE; seed = largest_free_triangle(shop)) {
        add_face(shop, seed);
    }
    return true;
}

/* A vertex of fewer than three faces lies along an edge, within a face or inside the hull. */
static uint32_t keep_corners(workshop *shop) {
    uint16_t faces_met[QUICKHULL_MAX_VERTICES] = {0};
    for (uint32_t i = 0; i < shop->corner_count; i++) {
        faces_met[shop->corners[i]]++;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < shop->surface.vertex_count; i++) {
        if (faces_met[i] >= 3) {
            shop->kept[count++] = shop->surface.vertices[i];
        }
    }
    return count;
}

/* Builds again from the true corners until every vertex is one. */
static chi_status shape_faces(workshop *shop, const chi_allocator *allocator, chi_error *error) {
    for (;;) {
        if (!merge_faces(shop, allocator)) {
            return chi_out_of_memory(error);
        }
        uint32_t count = keep_corners(shop);
        if (count == shop->surface.vertex_count) {
            return CHI_OK;
        }
        CHI_TRY(chi_quickhull(shop->kept, count, count, allocator, &shop->surface, error));
    }
}

static chi_status copy_out(const workshop *shop, arena *memory, hull *result, chi_error *error) {
    hull made = {.vertex_count = shop->surface.vertex_count, .face_count = shop->face_count};
    made.vertices = ARENA_RESERVE(memory, vec3, made.vertex_count);
    made.faces = ARENA_RESERVE(memory, hull_face, made.face_count);
    made.corners = ARENA_RESERVE(memory, uint16_t, shop->corner_count);
    if (!made.vertices || !made.faces || !made.corners) {
        return chi_out_of_memory(error);
    }
    memcpy(made.vertices, shop->surface.vertices, made.vertex_count * sizeof(vec3));
    memcpy(made.faces, shop->faces, made.face_count * sizeof(hull_face));
    memcpy(made.corners, shop->corners, shop->corner_count * sizeof(uint16_t));
    *result = made;
    return CHI_OK;
}

/* The first pass may take twice the limit, since some of its vertices prove to be no corners. */
static chi_status shape_hull(workshop *shop, const vec3 *points, uint32_t count, uint32_t vertex_limit, bool exact,
                             const chi_allocator *allocator, chi_error *error) {
    CHI_TRY(chi_quickhull(points, count, 2 * vertex_limit, allocator, &shop->surface, error));
    bool complete = shop->surface.complete;
    CHI_TRY(shape_faces(shop, allocator, error));
    bool fits = shop->surface.vertex_count <= vertex_limit;
    if (exact && !(complete && fits)) {
        return chi_fail(error, CHI_ERROR_LIMIT, "the hull has more than %u vertices", vertex_limit);
    }
    if (fits) {
        return CHI_OK;
    }
    CHI_TRY(chi_quickhull(shop->kept, shop->surface.vertex_count, vertex_limit, allocator, &shop->surface, error));
    return shape_faces(shop, allocator, error);
}

static chi_status build(const vec3 *points, uint32_t count, uint32_t vertex_limit, bool exact, arena *memory,
                        hull *result, chi_error *error) {
    if (count < 4) {
        return chi_fail(error, CHI_ERROR_ARGUMENT, "the hull is flat: it has %u points, and needs 4", count);
    }
    CHI_TRY(chi_check_points("points", points, count, MAX_SHAPE_SIZE, error));
    workshop *shop = chi_allocate(&memory->allocator, 1, sizeof *shop);
    if (!shop) {
        return chi_out_of_memory(error);
    }
    chi_status status = shape_hull(shop, points, count, vertex_limit, exact, &memory->allocator, error);
    if (status == CHI_OK) {
        status = copy_out(shop, memory, result, error);
    }
    chi_release(&memory->allocator, shop->surface.triangles.items);
    chi_release(&memory->allocator, shop->face_of.items);
    chi_release(&memory->allocator, shop);
    return status;
}

chi_status chi_hull_build(const vec3 *points, uint32_t count, arena *memory, hull *result, chi_error *error) {
    return build(points, count, HULL_MAX_VERTICES, true, memory, result, error);
}

chi_status chi_hull_approximate(const vec3 *points, uint32_t count, uint32_t vertex_limit, arena *memory, hull *result,
                                chi_error *error) {
    CHI_TRY(chi_check_whole("the vertex limit", vertex_limit, 4, HULL_MAX_VERTICES, error));
    return build(points, count, vertex_limit, false, memory, result, error);
}
