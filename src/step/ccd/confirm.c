#include "step/ccd/confirm.h"

#include "model/pairing.h"
#include "step/collide/hit.h"
#include "step/move.h"
#include "step/poses.h"
#include "step/solver/group.h"

/* m: how far the pair of a later hit can close in the rest of the move. */
static double travel_of_hit(const step_island *island, const hit *later, double now) {
    const chi_model *model = island->model;
    const assembly_move *moves = island->step->moves;
    vec3 velocity = moves[model->parts[later->part].assembly].path.velocity;
    double max_speed = island->step->part_moves[later->part].max_speed;
    if (later->target.obstacle == CHI_NONE) {
        velocity = sub(velocity, moves[model->parts[later->target.item].assembly].path.velocity);
        max_speed += island->step->part_moves[later->target.item].max_speed;
    } else {
        root_state carrier = chi_scripted_state_now(island, model->obstacles[later->target.obstacle].body);
        velocity = sub(velocity, point_velocity(&carrier, part_solid(island, later->part).at->origin));
    }
    return (norm(velocity) + max_speed) * (island->move - now);
}

static bool is_to_bounce(const chi_model *model, const hit *found) {
    return combine_materials(model, found->part, target_material(model, found->target)).restitution > 0;
}

/* The newest is kept last, and the oldest gives way. Returns how often the pair has hit before. */
static uint32_t confirm(step_island *island, hit found) {
    uint32_t assembly = island->model->parts[found.part].assembly;
    assembly_hits *hits = &island->step->hits[assembly];
    uint32_t kept = 0;
    for (uint32_t i = hits->confirmed_count == CONFIRMED_CAPACITY; i < hits->confirmed_count; i++) {
        const hit *known = &hits->confirmed[i];
        if (known->part != found.part || !same_target(known->target, found.target) || known->shapes != found.shapes) {
            hits->confirmed[kept++] = *known;
        } else {
            found.repeats = known->repeats + (known->repeats < MOST_REPEATS);
        }
    }
    hits->confirmed[kept] = found;
    hits->confirmed_count = kept + 1;
    island->step->groups[assembly].unsolved = true;
    return found.repeats;
}

bool chi_confirm_hits(step_island *island, double now) {
    bool stalled = false;
    EACH_MEMBER(assembly, island) {
        hit found = island->step->hits[assembly].earliest;
        if (found.time == HUGE_VALUE || !is_settled(&found) || is_copy(island, assembly, &found)) {
            continue;
        }
        double travel = found.time == now ? 0 : travel_of_hit(island, &found, now);
        if (found.time == now || (travel <= BATCH_TRAVEL && !is_to_bounce(island->model, &found))) {
            found.reach = travel + island->model->settings.prediction_distance;
            stalled |= confirm(island, found) == MOST_REPEATS && found.time == 0;
        }
    }
    return stalled;
}
