#include "step/coarse/coarse.h"

#include "step/audit.h"
#include "step/budget.h"
#include "step/ccd/ccd.h"
#include "step/ccd/restraint.h"
#include "step/coarse/slide.h"
#include "step/coarse/speculative.h"
#include "step/coarse/zones.h"
#include "step/collide/hit.h"
#include "step/collide/persistence.h"
#include "step/move.h"
#include "step/solver/group.h"
#include "step/solver/solve.h"

/* The most passes of each kind. After the last, zones are held and no longer drift, as one that grows has to be swept
 * again. */
enum { SOLVING_PASSES = 12, SLIDING_PASSES = 6, DRIFTING_PASSES = 4 };

static void pose_path(step_island *island, uint32_t assembly) {
    chi_bound_move(island, assembly);
    chi_predict_poses(island, assembly, island->move);
}

/* What would turn too far to be followed keeps its speed, but not the angle that goes with it. If it touches something
 * it keeps its attitude, and otherwise it turns as far as one sweep allows. */
static void plan_path(step_island *island, uint32_t assembly) {
    const model_assembly *plan = &island->model->assemblies[assembly];
    assembly_move *move = &island->step->moves[assembly];
    double fastest = MOVE_ROTATION / island->move;
    chi_plan_move(island, assembly);
    if (plan->base == CHI_NONE && plan->constant && move->turn_rate > fastest) {
        move->path.spin = mul(move->path.spin, fastest / move->turn_rate);
    }
    EACH_IN_RANGE(index, plan->links.first + 1, plan->links.count - 1) {
        link_move *link = &island->step->link_moves[index];
        const model_link *hinged = &island->model->links[index];
        /* The hinges of a chain undo each other's turns, so to slow some of them would fling its end. */
        const chi_motor *motor = &island->state->hinges[index].motor;
        bool spins = !swings(hinged) || (motor->mode == CHI_MOTOR_SPEED && fabs(motor->target) > fastest);
        if (spins && !hinged->round && fabs(link->rate) > fastest) {
            link->rate = link->touched ? 0 : copysign(fastest, link->rate);
        }
    }
    pose_path(island, assembly);
}

static void open_restraint(step_island *island, uint32_t assembly) {
    assembly_restraint *own = &island->step->restraints[assembly];
    own->level = RESTRAINT_NONE;
    own->zone = assembly;
    own->changed = true;
    own->crushed = false;
    own->plane_count = 0;
    plan_path(island, assembly);
}

static bool sweep_changes(step_island *island) {
    VALIDATE(chi_audit_moves, island);
    bool found = chi_find_hits(island) != HUGE_VALUE;
    VALIDATE(chi_audit_hits, island);
    return found;
}

/* False if there was nothing to solve. */
static bool solve_hits(step_island *island) {
    chi_reopen_manifolds(island);
    if (!chi_add_speculative_contacts(island)) {
        return false;
    }
    chi_solve(island);
    VALIDATE(chi_audit_solution, island);
    EACH_MEMBER(assembly, island) {
        bool solved = island->step->groups[assembly].solved;
        island->step->restraints[assembly].changed = solved || was_hit(&island->step->hits[assembly]);
        if (solved) {
            chi_remember_contacts(island, assembly);
            plan_path(island, assembly);
        }
    }
    return true;
}

static bool slides(const step_island *island, uint32_t assembly) {
    return assembly != CHI_NONE && island->step->restraints[assembly].level == RESTRAINT_SLIDING;
}

static void answer_hit(step_island *island, uint32_t assembly, uint32_t pass) {
    const hit *found = &island->step->hits[assembly].earliest;
    bool can_slide = slides(island, assembly) || slides(island, other_side(island->model, found, assembly));
    island->step->restraints[assembly].changed = true;
    if (pass == 0 && !is_settled(found)) {
        return; /* Now that it does not turn, its sweep may cost less. */
    }
    if (pass >= SLIDING_PASSES || !can_slide || !chi_add_slide_plane(island, assembly, found)) {
        chi_weld(island, found, pass < SLIDING_PASSES + DRIFTING_PASSES);
    }
}

static void restrain_hits(step_island *island, uint32_t pass) {
    const assembly_hits *hits = island->step->hits;
    EACH_MEMBER(assembly, island) { island->step->restraints[assembly].changed = false; }
    EACH_MEMBER(assembly, island) {
        if (was_hit(&hits[assembly])) {
            uint32_t other = other_side(island->model, &hits[assembly].earliest, assembly);
            chi_stop_turning(island, assembly);
            chi_stop_turning(island, other == CHI_NONE ? assembly : other);
        }
    }
    EACH_MEMBER(assembly, island) {
        if (was_hit(&hits[assembly])) {
            answer_hit(island, assembly, pass);
        }
    }
    if (pass < SLIDING_PASSES) {
        chi_slide(island);
    }
    chi_share_momentum(island);
    EACH_MEMBER(assembly, island) {
        if (island->step->restraints[assembly].changed) {
            pose_path(island, assembly);
        }
    }
}

void chi_find_coarse_move(step_island *island) {
    uint64_t work_before = island->work;
    EACH_MEMBER(assembly, island) { open_restraint(island, assembly); }
    bool hits = sweep_changes(island);
    for (uint32_t pass = 0; hits && pass < SOLVING_PASSES && reserve_left(island) >= island->work - work_before;
         pass++) {
        work_before = island->work;
        if (!solve_hits(island)) {
            break;
        }
        hits = sweep_changes(island);
    }
    for (uint32_t pass = 0; hits; pass++) {
        restrain_hits(island, pass);
        hits = sweep_changes(island);
    }
}
