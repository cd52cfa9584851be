#include "step/collide/surfaces.h"

#include "model/pairing.h"
#include "step/budget.h"
#include "step/collide/hit.h"
#include "step/collide/internal_edges.h"
#include "step/collide/manifold.h"
#include "step/collide/neighbours.h"
#include "step/collide/persistence.h"
#include "step/poses.h"

/* Joins a candidate to the manifold of its surface and direction, which keeps four points. */
static void reduce(const gathering *work, const candidate *found) {
    step_island *island = work->island;
    const model_collider *colliders = island->model->colliders;
    manifold *joined = NULL;
    EACH_MANIFOLD(contact, island, work->part) {
        if (colliders[contact->other].surface == colliders[found->collider].surface &&
            dot(deepest(contact)->normal, nearest(found)->normal) > CLUSTER_COSINE) {
            joined = contact;
            break;
        }
    }
    if (!joined) {
        joined = chi_add_manifold(island, work->part, found->collider, found->material);
        if (!joined) {
            return;
        }
        joined->patch = found->patch;
        vec3 velocity = island->state->roots[island->model->parts[work->part].assembly].velocity;
        joined->leaves_face =
            !found->shape && edges_passed(&found->face, add_scaled(nearest(found)->point, velocity, island->left));
    } else {
        if (nearest(found)->separation < deepest(joined)->separation) {
            joined->other = found->collider;
            joined->material = found->material;
        }
        chi_patch_merge(&joined->patch, &found->patch, found->confirmed);
    }
    joined->on_face |= found->kind != MEASURED || found->patch.count > 2;
    if (found->confirmed) {
        confirm_manifold(joined, found->confirmed);
    }
}

static void finish(gathering *work) {
    chi_classify_candidates(work);
    if (work->count > 1) {
        chi_drop_hidden_candidates(work);
    }
    for (const candidate *found = work->candidates; found < work->candidates + work->count; found++) {
        if (found->kind != DROPPED) {
            reduce(work, found);
        }
    }
    work->count = 0;
}

/* NULL if the filters keep the two apart, or the ration is spent; the sweep then sees to it. */
static inline candidate *add_candidate(gathering *work, uint32_t collider, const hit *confirmed) {
    const chi_model *model = work->island->model;
    if (collider != work->admitted && !may_meet(model, model->parts[work->part].collider, collider)) {
        return NULL;
    }
    if (!confirmed && !ration_allows(work->island, CANDIDATE_WORK)) {
        return NULL;
    }
    work->island->work += CANDIDATE_WORK;
    work->admitted = collider;
    if (work->count == CANDIDATE_CAPACITY) {
        finish(work);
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
    if (found) {
        found->shape = &obstacle->shape;
        found->at = chi_obstacle_now(work->island, obstacle);
        chi_measure_candidate(work, found, (solid){found->shape, &found->at},
                              chi_guess_normal(work->island, work->part, obstacle->collider, found->at.origin));
    }
}

static void gather_items(gathering *work, targets items, const hit *confirmed) {
    const model_obstacle *obstacle = &work->island->model->obstacles[items.obstacle];
    if (!obstacle->mesh) {
        gather_convex(work, obstacle, confirmed);
        return;
    }
    bool moving = work->island->model->bodies[obstacle->body].type != CHI_BODY_FIXED;
    if (moving && obstacle != work->framed) {
        work->framed = obstacle;
        work->frame = chi_obstacle_now(work->island, obstacle);
    }
    while (items.bits) {
        uint32_t item = items.first + take_lowest_bit(&items.bits);
        candidate *found = add_candidate(work, obstacle->mesh->triangles[item].collider, confirmed);
        if (!found) {
            continue;
        }
        found->material += obstacle->mesh->triangles[item].region;
        mesh_corners(obstacle->mesh, item, found->corners);
        for (int i = 0; i < 3 && moving; i++) {
            found->corners[i] = transform_apply(&work->frame, found->corners[i]);
        }
        if (confirmed) {
            found->face = face_of(found->corners);
            chi_classify_triangle(work, found, confirmed->reach);
        }
    }
}

static void gather_neighbours(gathering *work) {
    step_island *island = work->island;
    const bounds *box = &island->step->part_poses[work->part].box[part_now(island, work->part)];
    const leaf_finds *finds = island->worker->finds;
    for (const neighbour *near = island->worker->neighbours;
         near < island->worker->neighbours + island->neighbour_count; near++) {
        if (near->obstacle->mesh) {
            uint32_t count = chi_probe_mesh(island, work->part, near, false);
            EACH_IN_RANGE(i, 0, count == CHI_NONE ? 0 : count) {
                gather_items(work, (targets){near->index, finds[i].first, finds[i].near}, NULL);
            }
        } else if (chi_neighbour_is_near(near, box, work->reach)) {
            gather_convex(work, near->obstacle, NULL);
        }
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
    work.candidates = island->worker->candidates;
    work.count = 0;
    work.admitted = CHI_NONE;
    work.framed = NULL;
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
