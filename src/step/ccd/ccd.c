#include "step/ccd/ccd.h"

#include "step/budget.h"
#include "step/ccd/restraint.h"
#include "step/ccd/targets.h"
#include "step/collide/hit.h"
#include "step/collide/manifold.h"
#include "step/collide/neighbours.h"
#include "step/collide/pairs.h"
#include "step/move.h"
#include "step/poses.h"

/* The same search tells what is near the part at the end of the move, for the next collision. */
static void note_near(part_pose *pose, targets items) {
    if (pose->near_count < NEAR_CAPACITY) {
        pose->near[pose->near_count] = items;
        pose->near_count += items.bits != 0;
    } else if (items.bits) {
        pose->near_count = CHI_NONE;
    }
}

/* False if the ration ran out. */
static bool sweep_neighbour(step_island *island, uint32_t part, const neighbour *near, backlog *later) {
    part_pose *pose = &island->step->part_poses[part];
    double reach = island->model->settings.prediction_distance;
    if (!near->obstacle->mesh) {
        if (chi_neighbour_is_near(near, &island->step->part_moves[part].swept, reach)) {
            const bounds *end = &pose->box[part_now(island, part) ^ 1U];
            note_near(pose, (targets){near->index, 0, chi_neighbour_is_near(near, end, reach)});
            chi_sweep_obstacle(island, part, near, 0, NULL);
        }
        return ration_allows(island, 0);
    }
    const leaf_finds *finds = island->worker->finds;
    uint32_t count = probe_mesh(island, part, near, true);
    for (uint32_t i = 0; i < count && count != CHI_NONE && ration_allows(island, 0); i++) {
        note_near(pose, (targets){near->index, finds[i].first, finds[i].near});
        for (uint32_t crossed = finds[i].crossed; crossed;) {
            chi_sweep_obstacle(island, part, near, finds[i].first + take_lowest_bit(&crossed), later);
        }
    }
    return count != CHI_NONE && ration_allows(island, 0);
}

static bool give_up(const step_island *island, uint32_t part, const neighbour *near) {
    island->step->part_poses[part].near_count = CHI_NONE;
    island->step->hits[island->model->parts[part].assembly].earliest = (hit){.part = part, .target = {near->index, 0}};
    return false;
}

static bool sweep_part(step_island *island, uint32_t part, backlog *later) {
    part_pose *pose = &island->step->part_poses[part];
    uint32_t assembly = island->model->parts[part].assembly;
    pose->near_count = island->twig_count > FEW_TWIGS ? CHI_NONE : 0;
    EACH_MANIFOLD(contact, island, part) { contact->lowest = HUGE_VALUE; }
    const neighbour *end = island->worker->neighbours + island->neighbour_count;
    for (const neighbour *near = island->worker->neighbours; near < end; near++) {
        if ((near->moving && is_crushed_by(island, assembly, near->obstacle->body)) ||
            (island->coarse && ignores_body(island, assembly, near->obstacle->body))) {
            pose->near_count = CHI_NONE;
        } else if (!sweep_neighbour(island, part, near, later)) {
            return give_up(island, part, near);
        }
    }
    return true;
}

static bool sweep_pair(step_island *island, uint32_t part, uint32_t other) {
    uint32_t a = island->model->parts[part].assembly;
    uint32_t b = island->model->parts[other].assembly;
    if (island->coarse && ignore_each_other(island, a, b)) {
        return false;
    }
    hit *earliest[2] = {&island->step->hits[a].earliest, &island->step->hits[b].earliest};
    double until = least(most(earliest[0]->time, earliest[1]->time), island->move);
    hit found = {.part = part, .target = {CHI_NONE, other}};
    uint64_t before = island->work;
    island->work += TARGET_WORK;
    bool affordable = open_pair_ration(island, a, b);
    if (!affordable || chi_find_pair_hit(island, until, &found)) {
        for (int i = 0; i < 2; i++) {
            *earliest[i] = found.time < earliest[i]->time ? found : *earliest[i];
        }
    }
    charge_pair(island, a, b, before);
    return affordable;
}

/* False if the work has run out. */
static bool sweep_parts(step_island *island, range parts, const bounds *swept, assembly_pose *pose) {
    chi_find_neighbours(island, swept, island->move, false);
    for (uint32_t i = 0; i < island->neighbour_count; i++) {
        pose->by_moving |= island->worker->neighbours[i].moving;
    }
    backlog later;
    later.count = 0;
    EACH_IN_RANGE(part, parts.first, parts.count) {
        if (!sweep_part(island, part, &later)) {
            return false;
        }
    }
    for (const postponed *next = later.sweeps; next < later.sweeps + later.count; next++) {
        chi_sweep_obstacle(island, next->part, next->near, next->item, NULL);
        if (!ration_allows(island, 0)) {
            return give_up(island, next->part, next->near);
        }
    }
    return true;
}

static void sweep_obstacles(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    assembly_pose *pose = &island->step->poses[assembly];
    pose->by_moving = false;
    if (!searches_by_part(plan)) {
        sweep_parts(island, (range){plan->parts.first, plan->solid_count}, &island->step->moves[assembly].swept, pose);
        return;
    }
    EACH_IN_RANGE(part, plan->parts.first, plan->solid_count) {
        if (!sweep_parts(island, (range){part, 1}, &island->step->part_moves[part].swept, pose)) {
            return;
        }
    }
}

static void sweep_assembly(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    const assembly_restraint *restrained = &island->step->restraints[assembly];
    island->step->hits[assembly].earliest.time = HUGE_VALUE;
    if (island->coarse && !restrained->changed) {
        return;
    }
    island->work += (uint64_t)PART_WORK * plan->parts.count + (uint64_t)LINK_WORK * plan->links.count;
    open_ration(island, assembly);
    /* To give up on one that already slides would hold it still. */
    if (island->coarse && restrained->level >= RESTRAINT_SLIDING && island->ration_end < island->last_resort_end) {
        island->ration_end = island->last_resort_end;
    }
    sweep_obstacles(island, assembly);
}

double chi_find_hits(step_island *island) {
    EACH_MEMBER(assembly, island) { sweep_assembly(island, assembly); }
    clear_pair_work(island);
    chi_visit_pairs(island, PAIRS_SWEPT, sweep_pair);
    double first = HUGE_VALUE;
    EACH_MEMBER(assembly, island) { first = least(first, island->step->hits[assembly].earliest.time); }
    return first;
}

uint32_t chi_count_hits(const step_island *island) {
    uint32_t count = 0;
    EACH_MEMBER(assembly, island) {
        const assembly_hits *hits = &island->step->hits[assembly];
        count += was_hit(hits) && !is_copy(island, assembly, &hits->earliest);
    }
    return count;
}
