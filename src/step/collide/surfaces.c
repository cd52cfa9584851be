#include "step/collide/surfaces.h"

#include "model/pairing.h"
#include "step/budget.h"
#include "step/collide/clusters.h"
#include "step/collide/footprint.h"
#include "step/collide/hit.h"
#include "step/collide/internal_edges.h"
#include "step/collide/manifold.h"
#include "step/collide/neighbours.h"
#include "step/collide/persistence.h"
#include "step/poses.h"

/* Faces that are carried from one batch of candidates to the next, to hide its edges. */
enum { KEPT_COVERS = 4 };

/* In allowed linear errors: how far a piece within a footprint may stand out of it. */
#define FOOTPRINT_ERRORS 0.2

static void sift(const gathering *work) {
    chi_classify_candidates(work);
    if (work->count > 1) {
        chi_drop_hidden_candidates(work);
    }
}

static void finish(gathering *work) {
    sift(work);
    EACH_CANDIDATE(found, work) {
        if (found->kind != DROPPED) {
            chi_join_cluster(work, found);
        }
    }
    work->count = 0;
}

/* The widest of the part's footprints. */
static void find_support(gathering *work) {
    double widest = 0;
    work->support = NULL;
    EACH_MANIFOLD(contact, work->island, work->part) {
        const gap *points = contact->patch.points;
        double width = contact->patch.count > 1 ? norm_squared(sub(points[1].point, points[0].point)) : 0;
        if (width > widest &&
            chi_find_footprint(contact, work->shape, FOOTPRINT_ERRORS * work->tolerance, &work->supported)) {
            work->support = contact;
            widest = width;
        }
    }
}

/* Candidates are compared with each other in batches, so that their cost is linear. Edges that nothing has hidden yet
 * wait for the next batch, as far as there is room, and so do a few faces. */
static void make_room(gathering *work) {
    sift(work);
    uint32_t kept = 0;
    uint32_t covers = 0;
    EACH_CANDIDATE(found, work) {
        if (found->kind == DROPPED) {
            continue;
        }
        bool waits =
            is_face(found) ? found->kind != ON_INTERNAL_EDGE && covers++ < KEPT_COVERS : kept < CANDIDATE_CAPACITY / 2;
        if (waits) {
            work->candidates[kept++] = *found;
        } else {
            chi_join_cluster(work, found);
        }
    }
    work->count = kept;
    find_support(work);
}

/* Whether a piece would only join the support, and change nothing. */
static inline bool is_needless(const gathering *work, const candidate *found, solid piece) {
    return work->support && !found->confirmed && is_in_footprint(&work->supported, piece) &&
           chi_is_alike(work->island->model, work->support, found);
}

/* NULL if the filters keep the two apart, or the ration is spent; the sweep then sees to it. */
static inline candidate *add_candidate(gathering *work, uint32_t collider, const hit *confirmed) {
    const chi_model *model = work->island->model;
    if (collider != work->admitted && !may_meet(model, model->parts[work->part].collider, collider)) {
        return NULL;
    }
    if (!confirmed && !ration_allows(work->island, work->candidate_work)) {
        return NULL;
    }
    work->island->work += work->candidate_work;
    work->admitted = collider;
    if (work->count == CANDIDATE_CAPACITY) {
        make_room(work);
    }
    candidate *found = &work->candidates[work->count++];
    found->kind = UNCLASSIFIED;
    found->confirmed = confirmed;
    found->collider = collider;
    found->material = model->colliders[collider].material;
    found->shape = NULL;
    return found;
}

static void gather_convex(gathering *work, const model_obstacle *obstacle, const hit *confirmed) {
    candidate *found = add_candidate(work, obstacle->collider, confirmed);
    if (!found) {
        return;
    }
    found->shape = &obstacle->shape;
    found->at = chi_obstacle_now(work->island, obstacle);
    solid piece = {found->shape, &found->at};
    if (is_needless(work, found, piece)) {
        work->count--;
    } else {
        chi_measure_candidate(work, found, piece,
                              chi_guess_normal(work->island, work->part, obstacle->collider, found->at.origin));
    }
}

static void gather_items(gathering *work, targets items, const hit *confirmed) {
    const model_obstacle *obstacle = &work->island->model->obstacles[items.obstacle];
    bool moving = work->island->model->bodies[obstacle->body].type != CHI_BODY_FIXED;
    if (moving && is_crushed_by(work->island, work->island->model->parts[work->part].assembly, obstacle->body)) {
        return;
    }
    if (!obstacle->mesh) {
        gather_convex(work, obstacle, confirmed);
        return;
    }
    if (moving && obstacle != work->framed) {
        work->framed = obstacle;
        work->frame = chi_obstacle_now(work->island, obstacle);
    }
    const model_mesh *mesh = obstacle->mesh;
    while (items.bits) {
        uint32_t item = items.first + take_lowest_bit(&items.bits);
        candidate *found = add_candidate(work, mesh->triangles[item].collider, confirmed);
        if (!found) {
            continue;
        }
        found->material += mesh->triangles[item].region;
        mesh_corners(mesh, item, found->corners);
        for (int i = 0; i < 3 && moving; i++) {
            found->corners[i] = transform_apply(&work->frame, found->corners[i]);
        }
        if (confirmed) {
            chi_classify_triangle(work, found, confirmed->reach);
        }
    }
}

/* Returns how many entries the neighbour would take among the part's `near`. */
static inline uint32_t gather_neighbour(gathering *work, const bounds *box, const neighbour *near) {
    if (!near->obstacle->mesh) {
        bool is_near = chi_neighbour_is_near(near, box, work->reach);
        if (is_near) {
            gather_items(work, (targets){near->index, 0, 1}, NULL);
        }
        return is_near;
    }
    const leaf_finds *finds = work->island->worker->finds;
    uint32_t count = probe_mesh(work->island, work->part, near, false);
    count = count == CHI_NONE ? 0 : count;
    EACH_IN_RANGE(i, 0, count) { gather_items(work, (targets){near->index, finds[i].first, finds[i].near}, NULL); }
    return count;
}

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Steps of about the golden section visit each of `count` things once, and any few in a row are spread over them all.
 */
static uint32_t scattering_step(uint32_t count) {
    uint32_t step = (uint32_t)(0.618 * count) + 1;
    while (common_divisor(step, count) > 1) {
        step++;
    }
    return step;
}

/* Among more obstacles than a part can list as near, the ration may run out. They are then taken in a scattered order,
 * so that those which are afforded hold the part up on all sides. Fewer are taken in the order of that list. */
static void gather_neighbours(gathering *work) {
    const step_island *island = work->island;
    const bounds *box = &island->step->part_poses[work->part].box[part_now(island, work->part)];
    const neighbour *near = island->worker->neighbours;
    uint32_t left = island->neighbour_count;
    uint32_t convex_count = 0;
    for (uint32_t i = 0; left > NEAR_CAPACITY && i < left && convex_count <= NEAR_CAPACITY; i++) {
        convex_count += !near[i].obstacle->mesh && chi_neighbour_is_near(&near[i], box, work->reach);
    }
    for (uint32_t entries = 0; left && convex_count <= NEAR_CAPACITY && entries <= NEAR_CAPACITY; left--) {
        entries += gather_neighbour(work, box, near++);
    }
    uint32_t step = left ? scattering_step(left) : 0;
    for (uint32_t i = 0, next = 0; i < left; i++, next = (next + step) % left) {
        (void)gather_neighbour(work, box, &near[next]);
    }
}

void chi_collide_with_obstacles(step_island *island, uint32_t part) {
    const chi_settings *settings = &island->model->settings;
    gathering work;
    work.island = island;
    work.part = part;
    work.shape = part_solid(island, part);
    work.reach = settings->prediction_distance;
    work.tolerance = settings->linear_error;
    work.candidate_work = CANDIDATE_WORK + work.shape.shape->hull.face_count / FACES_PER_WORK;
    work.candidates = island->worker->candidates;
    work.count = 0;
    work.admitted = CHI_NONE;
    work.framed = NULL;
    work.support = NULL;
    const part_pose *known = &island->step->part_poses[part];
    if (known->near_count == CHI_NONE) {
        gather_neighbours(&work);
    } else {
        for (uint32_t i = 0; i < known->near_count; i++) {
            gather_items(&work, known->near[i], NULL);
        }
    }
    const assembly_hits *hits = &island->step->hits[island->model->parts[part].assembly];
    for (const hit *confirmed = hits->confirmed; confirmed < hits->confirmed + hits->confirmed_count; confirmed++) {
        if (confirmed->part == part && confirmed->target.obstacle != CHI_NONE) {
            gather_items(&work, (targets){confirmed->target.obstacle, confirmed->target.item, 1}, confirmed);
        }
    }
    if (work.count) {
        finish(&work);
    }
}
