/* Solves an island one group at a time. A group is the assemblies that armed manifolds join. */
#include "dynamics/impulses.h"
#include "dynamics/limits.h"
#include "dynamics/rows.h"

#define EACH_IN_GROUP(assembly, runs, leader)                                                                          \
    for (uint32_t assembly = leader; (assembly) != CHI_NONE; (assembly) = (runs)[assembly].next_in_group)

/* In allowed linear errors a substep: how exactly overlaps are pushed out. */
#define PUSH_RESIDUAL 0.5

static uint32_t group_leader(assembly_run *runs, uint32_t assembly) {
    while (runs[assembly].group != assembly) {
        runs[assembly].group = runs[runs[assembly].group].group;
        assembly = runs[assembly].group;
    }
    return assembly;
}

static void put_first(island *place, uint32_t index) {
    assembly_run *runs = place->stepper->assemblies;
    manifold *contact = &place->worker->manifolds[index];
    if (contact->armed) {
        assembly_run *leader = &runs[group_leader(runs, place->model->parts[contact->part].assembly)];
        contact->next_in_group = leader->first_manifold;
        leader->first_manifold = index;
    }
}

/* Each group's lowest assembly ends up with lists of its assemblies and its armed manifolds. Those with
 * obstacles come first, so that a stack is solved from the ground up; and from the last part back, so
 * that a car's rollers meet the wall before its wheels answer. */
static void form_groups(island *place) {
    assembly_run *runs = place->stepper->assemblies;
    manifold *manifolds = place->worker->manifolds;
    EACH_MEMBER(assembly, place) {
        runs[assembly].group = assembly;
        runs[assembly].next_in_group = CHI_NONE;
        runs[assembly].first_manifold = CHI_NONE;
    }
    for (const manifold *contact = manifolds; contact < manifolds + place->manifold_count; contact++) {
        uint32_t other = contact->armed ? other_assembly(place->model, contact) : CHI_NONE;
        if (other != CHI_NONE) {
            uint32_t a = group_leader(runs, place->model->parts[contact->part].assembly);
            uint32_t b = group_leader(runs, other);
            runs[a > b ? a : b].group = a > b ? b : a;
        }
    }
    EACH_MEMBER(assembly, place) {
        assembly_run *leader = &runs[group_leader(runs, assembly)];
        if (leader != &runs[assembly]) {
            runs[assembly].next_in_group = leader->next_in_group;
            leader->next_in_group = assembly;
            leader->unsolved |= runs[assembly].unsolved;
        }
    }
    for (uint32_t i = place->manifold_count; i-- > place->obstacle_manifold_count;) {
        put_first(place, i);
    }
    for (uint32_t i = 0; i < place->obstacle_manifold_count; i++) {
        put_first(place, i);
    }
}

/* Numbers the group's coordinates. */
static problem open_problem(island *place, uint32_t leader) {
    const chi_settings *settings = &place->model->settings;
    assembly_run *runs = place->stepper->assemblies;
    worker *scratch = place->worker;
    problem task = {scratch->blocks,
                    0,
                    FIRST_FREEDOM,
                    scratch->change,
                    scratch->heading,
                    scratch->earlier,
                    0,
                    settings->solver_iterations,
                    settings->contact_order == CHI_CONTACTS_IN_TURN};
    EACH_IN_GROUP(assembly, runs, leader) {
        assembly_run *run = &runs[assembly];
        range links = place->model->assemblies[assembly].links;
        run->first_freedom = task.freedom_count;
        task.freedom_count += hinge_freedom(links.count);
        run->unsolved = false;
        run->struck = false;
        run->push = (spatial){ZERO, ZERO};
        EACH_IN_RANGE(i, links.first + 1, links.count - 1) {
            place->stepper->links[i].push = 0;
            place->stepper->links[i].motor_placed = false;
        }
    }
    return task;
}

/* m/s. What rests, on the ground or on something that moves, must not creep, and what is fast must not veer.
 * A crash needs no more digits than a nudge. */
static double residual_of(const row_set *set, uint32_t leader) {
    const island *place = set->place;
    const assembly_run *runs = place->stepper->assemblies;
    double fastest = 0;
    double fast_share = 1;
    EACH_IN_GROUP(assembly, runs, leader) {
        double speed = norm(present_velocity(place, assembly));
        double full_travel = RESIDUAL_FULL_TRAVEL * place->model->assemblies[assembly].radius;
        fastest = most(fastest, speed);
        fast_share = least(fast_share, full_travel / (speed * place->duration + 1e-30));
    }
    double slow_share = least(most(fastest / RESIDUAL_FULL_SPEED, RESIDUAL_LEAST_SHARE),
                              most(set->riding_speed / RESIDUAL_FULL_SPEED, RESIDUAL_RIDING_SHARE));
    double share =
        most(least(most(fast_share, RESIDUAL_FAST_SHARE), slow_share), set->approach / RESIDUAL_CRASH_SPEED - 0.5);
    return place->model->settings.solver_residual * place->residual_share * share;
}

static void take_change(island *place, uint32_t assembly) {
    const float *change = place->worker->change + place->stepper->assemblies[assembly].first_freedom;
    for (uint32_t i = 0; i < hinge_freedom(place->model->assemblies[assembly].links.count); i++) {
        place->worker->whitened[i] = change[i];
    }
}

static void read_blocks(const row_set *set) {
    const block *blocks = set->place->worker->blocks;
    const block_source *sources = set->place->worker->sources;
    for (uint32_t i = 0; i < set->block_count; i++) {
        if (sources[i].contact) {
            chi_read_contact_block(set, &blocks[i], sources[i].contact);
        }
    }
    for (uint32_t i = 0; i < set->block_count; i++) {
        if (sources[i].contact) {
            chi_keep_contact_block(set, &blocks[i], sources[i].contact);
        }
        if (sources[i].link != CHI_NONE) {
            chi_keep_hinge_rows(set, &blocks[i], sources[i]);
        }
    }
}

static bool needs_push(const problem *task) {
    bool alarmed = false;
    for (const block *rows = task->blocks; rows < task->blocks + task->block_count; rows++) {
        for (uint32_t row = 0; row < rows->point_count; row++) {
            alarmed |= rows->excess.at[row] < rows->alarm[row];
        }
    }
    return alarmed;
}

/* A body that is crushed asks for a push without end. This is the share of it that is granted. */
static double push_share(const island *place, uint32_t assembly, spatial push) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    double fastest = norm(push.linear) + norm(push.angular) * plan->radius;
    for (uint32_t i = 1; i < plan->links.count; i++) {
        fastest += fabs(place->worker->whitened[hinge_freedom(i)]) * place->model->links[plan->links.first + i].radius;
    }
    return is_finite(fastest) ? least(4 * chi_lift_speed(place, assembly) / (fastest + 1e-30), 1) : 0;
}

/* The push moves bodies along with their velocities, and so is swept, but it never adds to them. */
static void push_apart(island *place, uint32_t leader, problem *task) {
    assembly_run *runs = place->stepper->assemblies;
    task->tolerance =
        (float)(PUSH_RESIDUAL * place->residual_share * place->model->settings.linear_error / place->duration);
    place->tally.iterations += CALL_KERNEL(place->model->avx2, chi_solve_push, task).sweeps;
    EACH_IN_GROUP(assembly, runs, leader) {
        range links = place->model->assemblies[assembly].links;
        take_change(place, assembly);
        spatial push = chi_velocity_change(place, assembly);
        double share = push_share(place, assembly, push);
        if (share > 0) {
            runs[assembly].push = (spatial){mul(push.angular, share), mul(push.linear, share)};
            for (uint32_t i = 1; i < links.count; i++) {
                place->stepper->links[links.first + i].push = share * place->worker->whitened[hinge_freedom(i)];
            }
        }
    }
}

static void solve_group(island *place, uint32_t leader) {
    assembly_run *runs = place->stepper->assemblies;
    problem task = open_problem(place, leader);
    row_set set = {place, 0, 0, 1 / place->move, HUGE_VALUE, 0};
    for (manifold *contact = manifold_at(place, runs[leader].first_manifold); contact;
         contact = manifold_at(place, contact->next_in_group)) {
        chi_add_contact_blocks(&set, contact);
    }
    EACH_IN_GROUP(assembly, runs, leader) { chi_add_hinge_blocks(&set, assembly); }
    task.block_count = set.block_count;
    if (task.block_count == 0) {
        EACH_IN_GROUP(assembly, runs, leader) { chi_cap_velocities(place, assembly); }
        return;
    }
    task.tolerance = (float)residual_of(&set, leader);
    solve_result result = CALL_KERNEL(place->model->avx2, chi_solve_velocities, &task);
    place->tally.solves++;
    place->tally.iterations += result.sweeps;
    place->tally.caps |= result.converged ? 0U : CHI_CAP_ITERATIONS;
    read_blocks(&set);
    EACH_IN_GROUP(assembly, runs, leader) {
        take_change(place, assembly);
        chi_change_velocities(place, assembly);
    }
    /* In a tangle, every push out of one overlap deepens another, which the sweep forbids. */
    if (place->stalls < MOST_STALLS && needs_push(&task)) {
        push_apart(place, leader, &task);
    }
}

void chi_solve(island *place) {
    form_groups(place);
    EACH_MEMBER(assembly, place) {
        const assembly_run *run = &place->stepper->assemblies[assembly];
        if (run->group == assembly && run->unsolved) {
            solve_group(place, assembly);
        }
    }
}
