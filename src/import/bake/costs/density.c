#include "import/bake/costs/density.h"

#include "import/bake/mesh/triangle.h"

enum {
    DENSE_TRIANGLES = 1000, /* in a cell of the usual size: several times what the built-in tracks have at most */
    STEPS_A_TRIANGLE = 200, /* of the search for its cells, so that the time is linear whatever the file holds */
    MOST_NAMED_NODES = 5
};

/* A cell's triangles, and the node that has most of them if any has over half (Boyer and Moore's majority vote). */
typedef struct tally {
    uint32_t count, node, lead;
} tally;

typedef struct census {
    road_cells *road;
    tally *cells;
    uint32_t node;
} census;

static chi_status count_triangle(void *context, const vec3 corners[3]) {
    census *work = context;
    bounds box = triangle_bounds((triangle){corners[0], corners[1], corners[2]});
    work->road->tree.steps_left += STEPS_A_TRIANGLE;
    box_search search = search_near(&work->road->tree, box, 0);
    for (uint32_t cell = 0; chi_box_search_next(&search, &cell);) {
        bounds space = road_cell_bounds(work->road, cell);
        tally *votes = &work->cells[cell];
        if (bounds_overlap(&space, &box)) {
            votes->count++;
            votes->node = votes->lead ? votes->node : work->node;
            votes->lead = votes->node == work->node ? votes->lead + 1 : votes->lead - 1;
        }
    }
    return CHI_OK;
}

/* An entity that has become hulls alone costs the same however many triangles draw it. */
static bool collides_as_mesh(const baker *bake, uint32_t node) {
    const node_plan *plan = &bake->plans[node];
    for (uint32_t i = 0; role_is_entity(plan->role) && i < bake->track->info.entity_count; i++) {
        const track_entity *entity = &bake->track->entities[i];
        if (entity->node == plan->owner) {
            return entity->collider_count && entity->colliders[entity->collider_count - 1].triangle_regions;
        }
    }
    return role_is_fixed(plan->role);
}

/* Names the node of the densest cell, and strikes out that node's other cells. False if no cell is dense. */
static bool warn_of_densest(const baker *bake, const census *work) {
    const road_cells *road = work->road;
    uint32_t densest = 0;
    for (uint32_t cell = 1; cell < road->count; cell++) {
        densest = work->cells[cell].count > work->cells[densest].count ? cell : densest;
    }
    tally worst = work->cells[densest];
    if (worst.count <= DENSE_TRIANGLES * square(road->side / ROAD_CELL_SIDE)) {
        return false;
    }
    vec3 at = rounded_for_message(road->cells[densest].place.origin);
    chi_gltf_warn_at(bake->model, &bake->model->nodes[worst.node],
                     "%u solid triangles crowd %g m of the road near (%g, %g, %g), which is costly: simplify it, or "
                     "give it the role \"visual\" over a plainer solid",
                     worst.count, road->side, at.x, at.y, at.z);
    for (uint32_t cell = 0; cell < road->count; cell++) {
        work->cells[cell].count = work->cells[cell].node == worst.node ? 0 : work->cells[cell].count;
    }
    return true;
}

chi_status chi_warn_of_density(baker *bake, road_cells *road, bool *dense) {
    census work = {road, ARENA_NEW(&bake->scratch, tally, road->count), 0};
    if (!work.cells) {
        return chi_out_of_memory(bake->error);
    }
    road->tree.steps_left = BASE_SEARCH_STEPS;
    for (; work.node < bake->model->node_count; work.node++) {
        if (bake->model->nodes[work.node].triangle_count && collides_as_mesh(bake, work.node)) {
            CHI_TRY(chi_gltf_visit_triangles(bake->model, work.node, count_triangle, &work, bake->error));
        }
    }
    uint32_t named = 0;
    while (named < MOST_NAMED_NODES && warn_of_densest(bake, &work)) {
        named++;
    }
    *dense = named > 0;
    return CHI_OK;
}
