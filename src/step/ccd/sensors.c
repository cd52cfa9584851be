
#include "step/ccd/sensors.h"

#include "model/pairing.h"
#include "step/ccd/movers.h"
#include "step/collide/neighbours.h"
#include "step/collide/pairs.h"
#include "step/events.h"
#include "step/move.h"

/* Marks, while a move is being sensed, an overlap that still holds at its end. */
#define STILL_INSIDE 0x80000000U
/* And stands for the sensor of one whose end has been reported. */
#define LEFT 0x40000000U

typedef struct reversal {
    const mover *forward;
    double duration;
} reversal;

static transform backward_at(const void *context, double time) {
    const reversal *turned = context;
    return chi_mover_at(turned->forward, turned->duration - time, turned->duration);
}

/* The last moment inside is the first one of the move played backward. */
static double exit_time(const sweep *moving, vec3 hint) {
    const reversal a = {&moving->a, moving->duration};
    const reversal b = {&moving->b, moving->duration};
    sweep backward = *moving;
    backward.a = (mover){moving->a.shape, moving->a.end, moving->a.start, backward_at, &a};
    backward.b = (mover){moving->b.shape, moving->b.end, moving->b.start, backward_at, &b};
    sweep_hit last;
    return chi_sweep(&backward, 0, moving->duration, hint, &last) ? moving->duration - last.time : 0;
}

static gap gap_at(const sweep *moving, bool end) {
    solid a = {moving->a.shape, end ? moving->a.end : moving->a.start};
    solid b = {moving->b.shape, end ? moving->b.end : moving->b.start};
    return chi_distance(a, b, unit(sub(a.at->origin, b.at->origin)), 2 * moving->tolerance);
}

static void sense(step_island *island, uint32_t part, uint32_t sensor, const sweep *moving) {
    const model_part *plan = &island->model->parts[part];
    range slots = island->model->assemblies[plan->assembly].overlaps;
    overlap_state *known = island->state->overlaps + slots.first;
    uint32_t *count = &island->state->counts[plan->assembly].overlaps;
    uint32_t slot = island->worker->first_overlaps[part];
    while (slot != CHI_NONE && known[slot].sensor != sensor) {
        slot = island->worker->next_overlaps[slots.first + slot];
    }
    gap end = gap_at(moving, true);
    sweep_hit entry = {0};
    if (slot == CHI_NONE) {
        slot = *count;
        /* It takes a little depth to enter and a little gap to leave, so that resting on the border is no event. */
        gap start = gap_at(moving, false);
        if (start.separation > -moving->tolerance &&
            !chi_sweep(moving, -2 * moving->tolerance, moving->duration, start.normal, &entry)) {
            return;
        }
        if (slot == slots.count) {
            island->counts.caps |= CHI_CAP_EVENTS;
            return;
        }
        chi_add_event(island, CHI_EVENT_SENSOR_ENTER, plan->collider, sensor, entry.time);
        known[(*count)++] = (overlap_state){plan->collider, sensor};
    }
    if (end.separation <= moving->tolerance) {
        known[slot].sensor |= STILL_INSIDE;
    } else {
        chi_add_event(island, CHI_EVENT_SENSOR_EXIT, plan->collider, sensor,
                      most(exit_time(moving, end.normal), entry.time));
        known[slot].sensor = LEFT;
    }
}

static bool sense_pair(step_island *island, uint32_t part, uint32_t sensor) {
    part_context a = {island, part};
    part_context b = {island, sensor};
    sweep moving = chi_sweep_of_parts(&a, &b);
    sense(island, part, island->model->parts[sensor].collider, &moving);
    return true;
}

static void sense_parts(step_island *island, range parts, const bounds *swept) {
    chi_find_neighbours(island, swept, island->move, true);
    for (const neighbour *near = island->worker->neighbours;
         near < island->worker->neighbours + island->neighbour_count; near++) {
        EACH_IN_RANGE(part, parts.first, parts.count) {
            if (chi_neighbour_is_near(near, &island->step->part_moves[part].swept,
                                      island->model->settings.linear_error) &&
                may_meet(island->model, island->model->parts[part].collider, near->obstacle->collider)) {
                part_context context = {island, part};
                sweep moving = chi_sweep_of_obstacle(&context, near, &near->obstacle->shape);
                sense(island, part, near->obstacle->collider, &moving);
            }
        }
    }
}

static void sense_obstacles(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    if (!searches_by_part(plan)) {
        sense_parts(island, (range){plan->parts.first, plan->solid_count}, &island->step->moves[assembly].swept);
        return;
    }
    EACH_IN_RANGE(part, plan->parts.first, plan->solid_count) {
        sense_parts(island, (range){part, 1}, &island->step->part_moves[part].swept);
    }
}

void chi_drop_stale_overlaps(step_island *island, uint32_t assembly) {
    overlap_state *known = island->state->overlaps + island->model->assemblies[assembly].overlaps.first;
    uint32_t *count = &island->state->counts[assembly].overlaps;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        if (known[i].sensor & STILL_INSIDE) {
            known[kept++] = (overlap_state){known[i].collider, known[i].sensor & ~STILL_INSIDE};
        } else if (known[i].sensor != LEFT) {
            chi_add_event(island, CHI_EVENT_SENSOR_EXIT, known[i].collider, known[i].sensor, 0);
        }
    }
    *count = kept;
}

/* Threads each part's overlaps into a list, so that a body of many parts does not search all of them for each. */
static void list_overlaps(const step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    uint32_t *firsts = island->worker->first_overlaps;
    EACH_IN_RANGE(part, plan->parts.first, plan->solid_count) { firsts[part] = CHI_NONE; }
    EACH_IN_RANGE(slot, 0, island->state->counts[assembly].overlaps) {
        uint32_t part = island->model->colliders[island->state->overlaps[plan->overlaps.first + slot].collider].part;
        island->worker->next_overlaps[plan->overlaps.first + slot] = firsts[part];
        firsts[part] = slot;
    }
}

void chi_sense(step_island *island) {
    island->ration_end = UINT64_MAX;
    EACH_MEMBER(assembly, island) {
        list_overlaps(island, assembly);
        sense_obstacles(island, assembly);
    }
    chi_visit_pairs(island, PAIRS_SENSED, sense_pair);
    EACH_MEMBER(assembly, island) { chi_drop_stale_overlaps(island, assembly); }
}
