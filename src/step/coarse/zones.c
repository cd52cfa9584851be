#include "step/coarse/zones.h"

#include "model/motion.h"
#include "step/ccd/restraint.h"
#include "step/events.h"
#include "step/inertia/swing.h"
#include "step/move.h"
#include "step/poses.h"

static uint32_t carrier_of(const chi_model *model, uint32_t body) {
    return model->bodies[body].type == CHI_BODY_FIXED ? CHI_NONE : body;
}

static void stop_hinges(const step_island *island, range links) {
    EACH_IN_RANGE(link, links.first + 1, links.count - 1) {
        island->state->hinges[link].speed = 0;
        island->step->link_moves[link].rate = 0;
    }
}

/* A free assembly keeps its spin and its hinges' speeds for later. One on a base has no other way to give. */
void chi_stop_turning(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    assembly_restraint *own = &island->step->restraints[assembly];
    assembly_move *move = &island->step->moves[assembly];
    if (own->level >= RESTRAINT_SLIDING) {
        return;
    }
    own->changed = true;
    chi_stop_swing(island, assembly);
    own->plane_count = 0;
    if (plan->base == CHI_NONE) {
        own->level = RESTRAINT_SLIDING;
        move->path.spin = plan->symmetry == SYMMETRY_SPHERICAL ? move->path.spin : ZERO;
        EACH_IN_RANGE(link, plan->links.first + 1, plan->links.count - 1) {
            island->step->link_moves[link].rate *= island->model->links[link].round;
        }
    } else {
        own->level = RESTRAINT_PINNED;
        own->carrier = carrier_of(island->model, plan->base);
        stop_hinges(island, plan->links);
    }
    chi_bound_move(island, assembly);
    chi_predict_poses(island, assembly, island->move);
}

/* It follows the chord of the arc that the carrier takes it along, and ends where that does. */
static void anchor(step_island *island, uint32_t assembly, restraint level, uint32_t carrier) {
    assembly_restraint *own = &island->step->restraints[assembly];
    root_state *root = &island->state->roots[assembly];
    root_state *path = &island->step->moves[assembly].path;
    if (carrier == CHI_NONE && own->level < RESTRAINT_HELD) {
        island->counts.stops++;
        island->counts.lost_time += island->move;
    }
    own->level = level;
    own->carrier = carrier;
    own->changed = true;
    own->plane_count = 0;
    island->step->moves[assembly].centred = false;
    root->velocity = root->spin = path->velocity = path->spin = ZERO;
    stop_hinges(island, island->model->assemblies[assembly].links);
    if (carrier != CHI_NONE) {
        root_state frame = chi_scripted_state_now(island, carrier);
        chi_pose end = root_pose_after(&frame, island->move);
        vec3 carried = pose_apply(end, pose_unapply(root_pose(&frame), root->position));
        path->velocity = mul(sub(carried, root->position), 1 / island->move);
        root->velocity = add(frame.velocity, cross(frame.spin, sub(carried, end.position)));
        root->spin = path->spin = frame.spin;
    }
}

static void crush(step_island *island, uint32_t assembly, uint32_t collider, uint32_t other) {
    assembly_restraint *own = &island->step->restraints[assembly];
    own->changed = true;
    if (!own->crushed) {
        own->crushed = true;
        chi_report_crush(island, collider, other);
    }
}

/* The assembly has met something that moves with `carrier`, and will not give way. False if it cannot either. */
static bool give_way(step_island *island, uint32_t assembly, uint32_t carrier) {
    const assembly_restraint *own = &island->step->restraints[assembly];
    if (own->level <= RESTRAINT_HELD) {
        anchor(island, assembly, carrier == CHI_NONE ? RESTRAINT_HELD : RESTRAINT_CARRIED, carrier);
    } else if (own->level == RESTRAINT_CARRIED && carrier == CHI_NONE) {
        anchor(island, assembly, RESTRAINT_PINNED, CHI_NONE);
    } else {
        return false;
    }
    return true;
}

static void weld_to_obstacle(step_island *island, const hit *found) {
    const chi_model *model = island->model;
    const model_part *part = &model->parts[found->part];
    const model_obstacle *obstacle = &model->obstacles[found->target.obstacle];
    if (!ignores_body(island, part->assembly, obstacle->body) &&
        !give_way(island, part->assembly, carrier_of(model, obstacle->body))) {
        crush(island, part->assembly, part->collider, obstacle_collider(obstacle, found->target.item));
    }
}

static void weld_pair(step_island *island, const hit *found, bool may_drift) {
    assembly_restraint *restraints = island->step->restraints;
    const model_part *a = &island->model->parts[found->part];
    const model_part *b = &island->model->parts[found->target.item];
    if (restraints[a->assembly].level > restraints[b->assembly].level) {
        const model_part *weaker = b;
        b = a;
        a = weaker;
    }
    assembly_restraint *weak = &restraints[a->assembly];
    const assembly_restraint *strong = &restraints[b->assembly];
    weak->changed = true;
    if (ignore_each_other(island, a->assembly, b->assembly)) {
        return;
    }
    if (strong->level == RESTRAINT_SLIDING && may_drift) {
        uint32_t zones[2] = {zone_of(restraints, a->assembly), zone_of(restraints, b->assembly)};
        restraints[zones[zones[0] < zones[1]]].zone = zones[zones[0] > zones[1]];
    } else if (strong->level == RESTRAINT_SLIDING) {
        give_way(island, a->assembly, CHI_NONE);
    } else if (give_way(island, a->assembly, strong->carrier)) {
        return;
    } else if (weak->level == RESTRAINT_CARRIED) {
        anchor(island, a->assembly, RESTRAINT_PINNED, CHI_NONE);
    } else {
        crush(island, a->assembly, a->collider, b->collider);
    }
}

void chi_share_momentum(step_island *island) {
    assembly_restraint *restraints = island->step->restraints;
    EACH_MEMBER(assembly, island) {
        assembly_restraint *own = &restraints[assembly];
        assembly_restraint *zone = &restraints[zone_of(restraints, assembly)];
        own->mass = 0;
        own->next_in_zone = CHI_NONE;
        if (zone != own && own->level == RESTRAINT_SLIDING) {
            own->next_in_zone = zone->next_in_zone;
            zone->next_in_zone = assembly;
        }
        own->momentum = own->path_momentum = ZERO;
        if (own->level <= RESTRAINT_SLIDING) {
            double mass = island->model->assemblies[assembly].mass;
            zone->mass += mass;
            zone->momentum = add_scaled(zone->momentum, island->state->roots[assembly].velocity, mass);
            zone->path_momentum = add_scaled(zone->path_momentum, island->step->moves[assembly].path.velocity, mass);
            zone->changed |= own->changed;
        }
    }
    EACH_MEMBER(assembly, island) {
        const assembly_restraint *zone = &restraints[zone_of(restraints, assembly)];
        if (restraints[assembly].level == RESTRAINT_SLIDING && zone->changed &&
            zone->mass > island->model->assemblies[assembly].mass) {
            island->state->roots[assembly].velocity = mul(zone->momentum, 1 / zone->mass);
            island->step->moves[assembly].path.velocity = mul(zone->path_momentum, 1 / zone->mass);
            restraints[assembly].changed = true;
        }
    }
}

void chi_weld(step_island *island, const hit *found, bool may_drift) {
    if (found->target.obstacle == CHI_NONE) {
        weld_pair(island, found, may_drift);
    } else {
        weld_to_obstacle(island, found);
    }
}
