/* One island's substep: forces once, then collide, solve, sweep and advance until the time is used. */
#include "dynamics/ccd.h"
#include "dynamics/impulses.h"
#include "dynamics/islands.h"

/* A hit that gains less of the substep than this has gained nothing. */
#define NO_PROGRESS 0.02
/* The next solve is then this much stricter, down to the least share. */
#define STRICTER 0.25

/* The time left, in equal moves that each turn no outline too far. */
static double longest_move(const island *place, double time) {
    double fastest = 0;
    EACH_MEMBER(assembly, place) { fastest = most(fastest, chi_fastest_turn_rate(place, assembly)); }
    double moves = fastest * time / MOVE_ROTATION;
    return moves <= 1 ? time : time / (chi_floor(moves) + 1);
}

static void settle_velocities(island *place) {
    chi_collide(place);
    place->move = longest_move(place, place->left);
    chi_foresee_bends(place);
    chi_solve(place);
    EACH_MEMBER(assembly, place) { chi_remember_contacts(place, assembly); }
    place->move = longest_move(place, place->move);
}

static void place_ends(island *place) {
    EACH_MEMBER(assembly, place) { chi_place_end(place, assembly, place->move); }
}

/* Notes how far the assembly has got from the line that its island was chosen for. */
static void track(const island *place, uint32_t assembly) {
    const assembly_run *run = &place->stepper->assemblies[assembly];
    claim *space = &place->stepper->claims[assembly];
    vec3 expected = add_scaled(space->origin, space->travel, place->clock / substep_time(place->model));
    space->turned += run->turn_rate * place->move;
    space->strayed = most(space->strayed, norm(sub(run->end.position, expected)) +
                                              least(space->turned, 2) * place->model->assemblies[assembly].radius);
    space->box = bounds_union(space->box, run->swept);
}

static void advance(island *place) {
    if (place->model->has_sensors) {
        chi_sense(place);
    }
    place->clock += place->move;
    place->left -= place->move;
    EACH_MEMBER(assembly, place) {
        track(place, assembly);
        chi_advance(place, assembly, place->move);
    }
}

/* A fall follows the chord of its parabola. One that is cut short is then below the parabola, and is
 * given the speed that goes with that, or an elastic ball would lose height on each bounce. */
static void settle_cut_fall(island *place, uint32_t assembly, double time) {
    vec3 fall = free_fall(place, assembly);
    vec3 *velocity = &place->state->roots[assembly].velocity;
    vec3 then = add_scaled(*velocity, fall, time - place->left);
    double work = 0.5 * norm_squared(fall) * time * (place->move - time);
    *velocity = add_scaled(*velocity, then, work / (norm_squared(then) + work + 1e-30));
}

/* Makes as much of the next move as is safe. True if a hit cut it short. */
static bool try_move(island *place) {
    EACH_MEMBER(assembly, place) { chi_aim(place, assembly); }
    place_ends(place);
    double first = chi_find_hits(place);
    bool was_hit = first <= place->move;
    /* Velocities were solved for this move alone, unless it was to be the last. */
    EACH_MEMBER(assembly, place) { place->stepper->assemblies[assembly].unsolved = place->move < place->left; }
    if (was_hit) {
        chi_confirm_hits(place, first);
        EACH_MEMBER(assembly, place) { settle_cut_fall(place, assembly, first); }
        place->move = first;
        place_ends(place);
    }
    advance(place);
    return was_hit;
}

static void run_substep(island *place) {
    place->left = place->duration;
    place->residual_share = 1;
    place->stalls = 0;
    EACH_MEMBER(assembly, place) {
        assembly_run *run = &place->stepper->assemblies[assembly];
        run->unsolved = true;
        run->falling = true;
        run->confirmed_count = 0;
        chi_apply_forces(place, assembly);
    }
    uint32_t hits = 0;
    for (place->first_move = true; place->left > 0; place->first_move = false) {
        settle_velocities(place);
        if (!try_move(place)) {
            continue;
        }
        place->tally.hits++;
        place->stalls += place->move == 0;
        if (++hits > place->model->settings.ccd_budget) {
            place->tally.caps |= CHI_CAP_CCD_BUDGET;
            place->tally.stops++;
            place->tally.lost_time += place->left;
            break;
        }
        if (place->move < NO_PROGRESS * place->duration && hits > 1) {
            place->residual_share = most(place->residual_share * STRICTER, RESIDUAL_LEAST_SHARE);
        }
    }
    EACH_MEMBER(assembly, place) { chi_close_ledger(place, assembly); }
}

void chi_run_island(chi_world *world, worker *scratch, range members) {
    island place = empty_island(world, scratch);
    place.members = world->stepper->members + members.first;
    place.along_x = world->stepper->members_along_x + members.first;
    place.member_count = members.count;
    uint32_t substeps = place.model->settings.substeps;
    EACH_MEMBER(assembly, &place) {
        const model_assembly *plan = &place.model->assemblies[assembly];
        claim *space = &place.stepper->claims[assembly];
        chi_state_copy_assembly(place.model, assembly, &world->spare, &world->state);
        space->events_before = space->event_count;
        space->box = BOUNDS_EMPTY;
        space->strayed = 0;
        space->turned = 0;
        for (uint32_t i = 0; plan->reports_loads && i < plan->links.count; i++) {
            place.stepper->ledgers[plan->links.first + i].substep = (spatial){ZERO, ZERO};
        }
        substeps = plan->least_substeps > substeps ? plan->least_substeps : substeps;
    }
    uint32_t divisions = (substeps - 1) / place.model->settings.substeps + 1;
    place.duration = substep_time(place.model) / divisions;
    for (uint32_t division = 0; division < divisions; division++) {
        place.clock = division * place.duration;
        run_substep(&place);
    }
    place.stepper->claims[place.members[0]].tally = place.tally;
}
