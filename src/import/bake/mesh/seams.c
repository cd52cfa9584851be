/* Where faces meet flush, their groups are merged. Where a corner lies a hair off the edge of a flush neighbour, that
 * edge is split and drawn to the corner, so that both sides of the seam follow one line. A corner that lies on the
 * edge is left alone: contacts know no adjacency, and the split would only add slivers. */
#include "base/sort.h"
#include "import/bake/mesh/soup.h"

enum {
    MOST_COMPARED = 8,  /* faces at one edge; real models have up to four */
    STITCH_STEPS = 100, /* charged to the search for each stitch, which bounds their memory */
    MOST_GROWTH = 3,    /* of the list of faces by splitting... */
    SPARE_FACES = 1000  /* ...beyond this many */
};

typedef struct stitch {
    uint64_t edge;
    double along; /* from the edge's lower point */
    uint32_t point;
} stitch;

typedef struct tailor {
    soup *mesh;
    uint32_t *rims; /* the sides that no flush face continues */
    size_t rim_count;
    box_tree rim_tree;
    LIST(stitch) stitches;
    uint32_t *order; /* of the stitches, each once */
    size_t order_count;
} tailor;

uint32_t chi_bake_group(node_plan *plans, uint32_t node) {
    while (plans[node].group != node) {
        node = plans[node].group = plans[plans[node].group].group;
    }
    return node;
}

static bool join_if_flush(const soup *mesh, uint32_t first, uint32_t second) {
    vec3 u = triangle_span(face_triangle(mesh, first));
    vec3 v = triangle_span(face_triangle(mesh, second));
    if (square(dot(u, v)) < square(FLUSH_COSINE) * norm_squared(u) * norm_squared(v)) {
        return false;
    }
    node_plan *plans = mesh->bake->plans;
    uint32_t a = chi_bake_group(plans, mesh->faces.items[first].node);
    uint32_t b = chi_bake_group(plans, mesh->faces.items[second].node);
    if (a != b && chi_same_surface(&plans[a], &plans[b])) {
        plans[a].group = plans[b].group = a < b ? a : b;
    }
    return true;
}

static void find_rims(tailor *work, size_t first, size_t end) {
    const soup *mesh = work->mesh;
    uint32_t sides[MOST_COMPARED];
    bool continued[MOST_COMPARED] = {false};
    size_t count = 0;
    for (size_t i = first; i < end && count < MOST_COMPARED; i++) {
        if (!mesh->faces.items[mesh->sides[i] / 3].dropped) {
            sides[count++] = mesh->sides[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 1; j < count; j++) {
            if (join_if_flush(mesh, sides[i] / 3, sides[j] / 3)) {
                continued[i] = continued[j] = true;
            }
        }
        if (!continued[i]) {
            work->rims[work->rim_count++] = sides[i];
        }
    }
}

static bounds rim_bounds(const void *context, uint32_t rim) {
    const tailor *work = context;
    vec3 start = work->mesh->points.items[side_start(work->mesh, work->rims[rim])];
    vec3 end = work->mesh->points.items[side_end(work->mesh, work->rims[rim])];
    return (bounds){vec3_least(start, end), vec3_most(start, end)};
}

/* False if memory runs out. */
static bool meet_rim(tailor *work, uint32_t rim, box_leaf others) {
    const soup *mesh = work->mesh;
    uint32_t side = work->rims[rim];
    uint32_t apex = mesh->faces.items[side / 3].corners[(side + 2) % 3];
    uint64_t edge = side_key(mesh, side);
    vec3 start = mesh->points.items[edge >> 32];
    vec3 run = sub(mesh->points.items[(uint32_t)edge], start);
    double length_squared = norm_squared(run);
    for (uint32_t other = others.first; other < others.end; other++) {
        for (int end = 0; end < 2; end++) {
            uint32_t point = end ? side_end(mesh, work->rims[other]) : side_start(mesh, work->rims[other]);
            vec3 offset = sub(mesh->points.items[point], start);
            double along = dot(offset, run);
            if (along <= 0 || along >= length_squared || point == apex) {
                continue;
            }
            double gap_squared = norm_squared(add_scaled(offset, run, -along / length_squared));
            bool meets = gap_squared < square(WELD_DISTANCE) && join_if_flush(mesh, side / 3, work->rims[other] / 3);
            if (!meets || gap_squared <= square(UNFELT_DISTANCE)) {
                continue;
            }
            work->rim_tree.steps_left -= STITCH_STEPS;
            if (!LIST_PUSH(mesh->allocator, &work->stitches, (stitch){edge, along, point})) {
                return false;
            }
        }
    }
    return true;
}

static bool meet_rims(void *context, box_leaf rims, box_leaf others) {
    tailor *work = context;
    bounds reach = bounds_grow(*others.box, WELD_DISTANCE);
    for (uint32_t rim = rims.first; rim < rims.end; rim++) {
        bounds box = rim_bounds(work, rim);
        bool near = bounds_overlap(&box, &reach);
        work->rim_tree.steps_left -= near ? others.end - others.first : 1;
        if (near && !meet_rim(work, rim, others)) {
            return false;
        }
    }
    return true;
}

static bool stitch_precedes(const void *stitches, uint32_t first, uint32_t second) {
    const stitch *a = (const stitch *)stitches + first;
    const stitch *b = (const stitch *)stitches + second;
    if (a->edge != b->edge) {
        return a->edge < b->edge;
    }
    return a->along != b->along ? a->along < b->along : a->point < b->point;
}

/* A corner of a face that is being split, and the stitches on the way to the next one. */
typedef struct leg {
    uint32_t corner;
    size_t first, count; /* in the order of the stitches */
    bool backwards;
} leg;

static size_t first_stitch(const tailor *work, uint64_t edge) {
    size_t low = 0;
    for (size_t high = work->order_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (work->stitches.items[work->order[middle]].edge < edge) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static leg find_leg(const tailor *work, uint32_t side) {
    uint64_t edge = side_key(work->mesh, side);
    size_t first = first_stitch(work, edge);
    uint32_t corner = side_start(work->mesh, side);
    return (leg){corner, first, first_stitch(work, edge + 1) - first, corner != edge >> 32};
}

/* Cuts from the middle stitch of a side to the opposite corner, until no side has any. */
static bool split(const tailor *work, uint32_t node, leg a, leg b, leg c) {
    soup *mesh = work->mesh;
    if (!a.count) {
        return b.count || c.count ? split(work, node, b, c, a)
                                  : LIST_PUSH(mesh->allocator, &mesh->faces,
                                              (soup_face){.corners = {a.corner, b.corner, c.corner}, .node = node});
    }
    size_t middle = a.first + a.count / 2;
    uint32_t point = work->stitches.items[work->order[middle]].point;
    leg lower = {0, a.first, a.count / 2, a.backwards};
    leg upper = {0, middle + 1, a.count - a.count / 2 - 1, a.backwards};
    leg before = a.backwards ? upper : lower;
    leg after = a.backwards ? lower : upper;
    before.corner = a.corner;
    after.corner = point;
    return split(work, node, c, before, (leg){.corner = point}) &&
           split(work, node, b, (leg){.corner = c.corner}, after);
}

/* Every face at a stitched edge is split, flush or not, or it would stand proud of the new line. */
static bool apply_stitches(tailor *work, arena *scratch) {
    soup *mesh = work->mesh;
    work->order = chi_sorted_order(scratch, work->stitches.count, stitch_precedes, work->stitches.items);
    if (!work->order) {
        return false;
    }
    for (size_t i = 0; i < work->stitches.count; i++) {
        if (!i || stitch_precedes(work->stitches.items, work->order[work->order_count - 1], work->order[i])) {
            work->order[work->order_count++] = work->order[i];
        }
    }
    size_t count = mesh->faces.count;
    for (uint32_t face = 0; face < count && work->order_count; face++) {
        leg legs[3] = {find_leg(work, 3 * face), find_leg(work, 3 * face + 1), find_leg(work, 3 * face + 2)};
        size_t added = legs[0].count + legs[1].count + legs[2].count;
        if (!added || mesh->faces.items[face].dropped) {
            continue;
        }
        if (mesh->faces.count + added > MOST_GROWTH * count + SPARE_FACES) {
            mesh->bake->cut_short = true;
            continue;
        }
        mesh->faces.items[face].dropped = true;
        if (!split(work, mesh->faces.items[face].node, legs[0], legs[1], legs[2])) {
            return false;
        }
    }
    return true;
}

chi_status chi_soup_close_seams(soup *mesh, arena *scratch) {
    size_t side_count = 3 * mesh->faces.count;
    tailor work = {.mesh = mesh, .rims = ARENA_RESERVE(scratch, uint32_t, side_count)};
    if (!work.rims) {
        return chi_out_of_memory(mesh->bake->error);
    }
    for (size_t first = 0; first < side_count;) {
        size_t end = chi_soup_edge_end(mesh, first);
        find_rims(&work, first, end);
        first = end;
    }
    bool done = chi_box_tree_build(scratch, work.rim_count, rim_bounds, &work, search_steps(mesh), &work.rim_tree) &&
                chi_box_tree_visit_neighbours(&work.rim_tree, WELD_DISTANCE, meet_rims, &work);
    mesh->bake->cut_short |= work.rim_tree.steps_left <= 0;
    done = done && apply_stitches(&work, scratch);
    chi_release(mesh->allocator, work.stitches.items);
    return done ? CHI_OK : chi_out_of_memory(mesh->bake->error);
}
