#include "import/bake/mesh/soup.h"

#include <string.h>

/* Most points come several times over. A cache that may forget catches nearly all of those, in a time that no choice
 * of points can raise; welding merges the rest. */
typedef struct gatherer {
    soup *mesh;
    uint32_t node;
    uint32_t *cache; /* a point's index + 1 */
    int cache_bits;
} gatherer;

static uint32_t add_point(gatherer *gather, vec3 point) {
    uint64_t words[3];
    memcpy(words, &point, sizeof words);
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        hash = (hash ^ hash >> 29 ^ words[i] ^ words[i] >> 32) * 0x9e3779b97f4a7c15U;
    }
    uint32_t *slot = &gather->cache[hash >> (64 - gather->cache_bits)];
    soup *mesh = gather->mesh;
    if (!*slot || !vec3_is_zero(sub(mesh->points.items[*slot - 1], point))) {
        mesh->points.items[mesh->points.count++] = point;
        *slot = (uint32_t)mesh->points.count;
    }
    return *slot - 1;
}

static chi_status add_triangle(void *context, const vec3 corners[3]) {
    gatherer *gather = context;
    soup_face face = {.node = gather->node};
    for (int i = 0; i < 3; i++) {
        face.corners[i] = add_point(gather, corners[i]);
    }
    gather->mesh->faces.items[gather->mesh->faces.count++] = face;
    return CHI_OK;
}

static bool belongs(const node_plan *plan, uint32_t entity) {
    return entity == CHI_NONE ? plan->role <= ROLE_WALL : plan->owner == entity && role_is_entity(plan->role);
}

static chi_status read_faces(soup *mesh, arena *scratch) {
    const baker *bake = mesh->bake;
    size_t count = 0;
    for (uint32_t node = 0; node < bake->model->node_count; node++) {
        count += belongs(&bake->plans[node], mesh->entity) ? (size_t)bake->model->nodes[node].triangle_count : 0;
    }
    gatherer gather = {.mesh = mesh, .cache_bits = 1};
    while ((size_t)1 << gather.cache_bits < 2 * count) {
        gather.cache_bits++;
    }
    gather.cache = ARENA_NEW(scratch, uint32_t, (size_t)1 << gather.cache_bits);
    if (!gather.cache || !LIST_RESERVE(mesh->allocator, &mesh->points, 3 * count) ||
        !LIST_RESERVE(mesh->allocator, &mesh->faces, count)) {
        return chi_out_of_memory(bake->error);
    }
    for (; gather.node < bake->model->node_count; gather.node++) {
        if (belongs(&bake->plans[gather.node], mesh->entity)) {
            CHI_TRY(chi_gltf_visit_triangles(bake->model, gather.node, add_triangle, &gather, bake->error));
        }
    }
    return CHI_OK;
}

static chi_status run_stage(soup *mesh, chi_status (*stage)(soup *, arena *), const char *name, double fraction) {
    if (mesh->entity == CHI_NONE) {
        chi_gltf_progress(mesh->bake->model, name, fraction);
    }
    arena scratch = chi_arena(mesh->allocator);
    chi_status status = stage(mesh, &scratch);
    chi_arena_release(&scratch);
    return status;
}

chi_status chi_soup_gather(baker *bake, uint32_t entity, soup *mesh) {
    const chi_allocator *allocator = &bake->scratch.allocator;
    *mesh = (soup){.bake = bake, .allocator = allocator, .entity = entity, .topology = chi_arena(allocator)};
    CHI_TRY(run_stage(mesh, read_faces, "reading triangles", 0.1));
    CHI_TRY(run_stage(mesh, chi_soup_weld, "welding", 0.2));
    return run_stage(mesh, chi_soup_find_shells, "finding solids", 0.35);
}

static bool is_degenerate(triangle t) {
    double longest = most(norm_squared(sub(t.b, t.a)), most(norm_squared(sub(t.c, t.b)), norm_squared(sub(t.a, t.c))));
    return norm_squared(triangle_span(t)) <= longest * square(LEAST_HEIGHT);
}

/* Faces on the same three points are neighbours in the order. One whose surface an author chose wins. */
static void drop_needless(soup *mesh) {
    const node_plan *plans = mesh->bake->plans;
    soup_face *kept = NULL;
    for (size_t i = 0; i < mesh->faces.count; i++) {
        soup_face *face = &mesh->faces.items[i];
        face->dropped = face->dropped || is_degenerate(face_triangle(mesh, i));
        if (face->dropped) {
            continue;
        }
        if (kept && kept->corners[0] == face->corners[0] &&
            edge_key(kept->corners[1], kept->corners[2]) == edge_key(face->corners[1], face->corners[2])) {
            bool replaces = plans[kept->node].friction_by_slope && !plans[face->node].friction_by_slope;
            (replaces ? kept : face)->dropped = true;
        }
        kept = face->dropped ? kept : face;
    }
}

static void keep_and_classify(soup *mesh) {
    size_t kept = 0;
    for (size_t i = 0; i < mesh->faces.count; i++) {
        soup_face face = mesh->faces.items[i];
        triangle corners = face_triangle(mesh, i);
        if (!face.dropped && !is_degenerate(corners)) {
            vec3 up = chi_bake_up(mesh->bake, triangle_centre(corners));
            face.floor = fabs(dot(unit(triangle_span(corners)), up)) >= FLOOR_COSINE;
            mesh->faces.items[kept++] = face;
        }
    }
    mesh->faces.count = kept;
}

chi_status chi_soup_clean(soup *mesh) {
    CHI_TRY(run_stage(mesh, chi_soup_drop_buried, "dropping buried faces", 0.45));
    drop_needless(mesh);
    CHI_TRY(run_stage(mesh, chi_soup_close_seams, "closing seams", 0.55));
    chi_arena_release(&mesh->topology);
    keep_and_classify(mesh);
    mesh->bake->track->info.solid_triangle_count += (uint32_t)mesh->faces.count;
    return CHI_OK;
}

void chi_soup_release(soup *mesh) {
    chi_arena_release(&mesh->topology);
    chi_release(mesh->allocator, mesh->points.items);
    chi_release(mesh->allocator, mesh->faces.items);
}

chi_status chi_soup_extract(const soup *mesh, const uint32_t *faces, size_t count, const chi_pose *frame,
                            uint32_t *numbers, chi_shape *shape) {
    arena *memory = &mesh->bake->track->memory;
    uint32_t *indices = ARENA_RESERVE(memory, uint32_t, 3 * count);
    uint32_t point_count = 0;
    for (size_t i = 0; indices && i < 3 * count; i++) {
        uint32_t *number = &numbers[mesh->faces.items[faces[i / 3]].corners[i % 3]];
        *number = *number ? *number : ++point_count;
        indices[i] = *number - 1;
    }
    vec3 *points = ARENA_RESERVE(memory, vec3, point_count);
    if (!indices || !points) {
        return chi_out_of_memory(mesh->bake->error);
    }
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t corner = mesh->faces.items[faces[i / 3]].corners[i % 3];
        points[indices[i]] = frame ? pose_unapply(*frame, mesh->points.items[corner]) : mesh->points.items[corner];
        numbers[corner] = 0;
    }
    *shape = (chi_shape){.type = CHI_SHAPE_MESH,
                         .points = points,
                         .point_count = point_count,
                         .indices = indices,
                         .triangle_count = (uint32_t)count};
    return CHI_OK;
}

bool chi_line_meets_triangle(vec3 origin, vec3 direction, const triangle *target, double *along) {
    /* Neighbours compute the same value, negated, for the edge that they share, so no line slips between them. */
    vec3 a = sub(target->a, origin);
    vec3 b = sub(target->b, origin);
    vec3 c = sub(target->c, origin);
    vec3 turns = {dot(direction, cross(b, c)), dot(direction, cross(c, a)), dot(direction, cross(a, b))};
    if (least(turns.x, least(turns.y, turns.z)) < 0 && most(turns.x, most(turns.y, turns.z)) > 0) {
        return false;
    }
    vec3 span = triangle_span(*target);
    double approach = dot(span, direction);
    if (square(approach) <= 1e-18 * norm_squared(span) * norm_squared(direction)) {
        return false;
    }
    *along = dot(span, a) / approach;
    return true;
}
