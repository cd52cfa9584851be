#include "step/solver/method.h"

#include "step/budget.h"
#include "step/impulses.h"
#include "step/solver/direct/direct.h"
#include "step/solver/direct/ties.h"

/* In units of work, as measured. */
enum { VISIT_WORK = 3, SEGMENT_WORK = 1, PLAN_WORK = 4 };

/* The work for each block and each link that a direct solve may always take. */
enum { ASSURED_WORK = 150 };

/* A tree's factor takes two products of tiles for each node. A group with few more is slender: Gauss-Seidel is at its
 * slowest on it, and Newton's method needs few steps. In a heap, where hundreds of contacts stick and slip at once, it
 * is the other way round. */
#define SLENDER_PRODUCTS 2.5
enum { SPARE_PRODUCTS = 12 };

/* A direct solve is not begun unless it can afford this many factors. Each of those products takes this much work. */
enum { LEAST_FACTORS = 8, PRODUCT_COST = 7 };

/* Columns for each block and link. */
enum { DEEP_COLUMNS = 8 };

/* A block's burden is the speed that its impulse alone would give its own bodies, over the speeds being solved for. The
 * two differ where large impulses cancel, as on a light body under a heavy one, or at the foot of a tower. Gauss-Seidel
 * then takes about as many iterations as the burden, and its residual is that many times smaller than its error. */
#define HEAVY_BURDEN 30.0
/* Beyond this burden, or this ratio of masses at one contact, Gauss-Seidel fails on a heap too. */
#define CRUSHING_BURDEN 2000.0
#define CRUSHING_RATIO 300.0

bool chi_is_deep(const step_island *island, uint32_t leader) {
    const chi_model *model = island->model;
    if (model->deepest_link <= 2 * DEEP_COLUMNS) {
        return false;
    }
    uint64_t links = 0;
    uint64_t blocks = 0;
    uint64_t depth = 0;
    for (const manifold *contact = manifold_at(island, island->step->groups[leader].first_manifold); contact;
         contact = manifold_at(island, contact->next_in_group)) {
        blocks++;
    }
    EACH_IN_GROUP(assembly, island->step->groups, leader) {
        const model_assembly *plan = &model->assemblies[assembly];
        links += plan->links.count;
        depth = plan->depth > depth ? plan->depth : depth;
        EACH_IN_RANGE(link, plan->links.first + 1, plan->links.count - 1) {
            blocks += model->links[link].limited || island->state->hinges[link].motor.mode != CHI_MOTOR_OFF;
        }
    }
    return blocks * depth / 2 > DEEP_COLUMNS * (blocks + links);
}

static double solved_speed(const row_set *set, const problem *task) {
    const step_island *island = set->island;
    return most(most(set->approach, norm(island->model->settings.gravity) * island->duration), task->tolerance + 1e-9);
}

/* One rigid body bears no more than its own weight, and nor does a car on round wheels. */
static bool may_be_burdened(const row_set *set) {
    const step_island *island = set->island;
    return island->step->groups[set->leader].next != CHI_NONE || !island->model->assemblies[set->leader].constant;
}

static double burden_of(const row_set *set, const problem *task) {
    float heaviest = 0;
    for (const block *rows = task->blocks; rows < task->blocks + task->block_count; rows++) {
        const float *impulse = rows->impulse.at;
        float borne = (impulse[0] + impulse[1] + impulse[2] + impulse[3]) * rows->response[0].at[0];
        if (!set->island->worker->sources[rows - task->blocks].contact) {
            borne += (float)fabs(impulse[ROW_MOTOR]) * rows->response[ROW_MOTOR].at[ROW_MOTOR];
        }
        heaviest = borne > heaviest ? borne : heaviest;
    }
    return heaviest / solved_speed(set, task);
}

/* Whether Gauss-Seidel, having failed, will not catch up in the next few solves either. That is so under a crushing
 * mass, and for a structure that has just been put in place, which has no loads to start from and would sag. */
static bool is_beyond_iteration(const row_set *set) {
    const step_island *island = set->island;
    const chi_model *model = island->model;
    uint32_t placed = 0;
    for (const block_source *source = island->worker->sources; source < island->worker->sources + set->block_count;
         source++) {
        const manifold *contact = source->contact;
        uint32_t other = contact ? other_assembly(model, contact) : CHI_NONE;
        double ratio = other == CHI_NONE ? 1
                                         : model->assemblies[other].mass /
                                               model->assemblies[model->parts[contact->part].assembly].mass;
        if (most(ratio, 1 / ratio) > CRUSHING_RATIO) {
            return true;
        }
        placed += contact && !contact->remembered && fabs(contact->approach[0]) < IMPACT_SPEED;
    }
    return 2 * placed > set->block_count;
}

/* Unless it is `needed`, only for a slender group. */
static bool try_direct(const row_set *set, solve_goal goal, bool needed, solution *found, solve_result *result) {
    step_island *island = set->island;
    const problem *task = &found->task;
    uint64_t size = task->block_count + set->link_count;
    direct_task request = {goal, solved_speed(set, task), task->tolerance, task->most_iterations,
                           ASSURED_WORK * size + reserve_left(island) / 2};
    double worth = needed ? HUGE_VALUE : SLENDER_PRODUCTS * set->link_count + SPARE_PRODUCTS;
    double affordable = (double)request.most_work / (LEAST_FACTORS * PRODUCT_COST);
    island->work += PLAN_WORK * size;
    solve_result reached = {0};
    found->direct = chi_plan_network(set, goal, (uint64_t)least(worth, affordable), &found->net) &&
                    chi_solve_directly(set, &request, &found->net, &reached);
    island->counts.iterations += reached.iterations;
    *result = found->direct ? reached : *result;
    return found->direct;
}

static solve_result iterate(const row_set *set, solve_goal goal, solution *found) {
    step_island *island = set->island;
    solve_result result = goal == GOAL_PUSH ? CALL_KERNEL(island->model->avx2, chi_solve_push, &found->task)
                                            : CALL_KERNEL(island->model->avx2, chi_solve_velocities, &found->task);
    island->counts.iterations += result.iterations;
    island->work +=
        (result.iterations + 1) * (uint64_t)(VISIT_WORK * set->block_count + SEGMENT_WORK * set->segment_count);
    found->direct = false;
    return result;
}

/* A share s of the impulses adds s (impulse . given) + s^2 (impulse . change of excess) / 2 to the kinetic energy,
 * besides the work of what moves the targets. The exact answer has the least of that. An unfinished one that would gain
 * is cut back to its own least, which is never a gain. */
static void make_passive(solution *found) {
    const problem *task = &found->task;
    double linear = 0;
    double quadratic = 0;
    for (const block *rows = task->blocks; rows < task->blocks + task->block_count; rows++) {
        for (int row = 0; row < LANE_COUNT; row++) {
            linear += (double)rows->impulse.at[row] * rows->given.at[row];
            quadratic += rows->impulse.at[row] * ((double)rows->excess.at[row] - rows->given.at[row]);
        }
    }
    if (linear + 0.5 * quadratic <= 0) {
        return;
    }
    found->share = linear < 0 && quadratic > 0 ? -linear / quadratic : 0;
    float share = (float)found->share;
    for (block *rows = task->blocks; rows < task->blocks + task->block_count; rows++) {
        for (int row = 0; row < LANE_COUNT; row++) {
            rows->impulse.at[row] *= share;
            rows->excess.at[row] = rows->given.at[row] + share * (rows->excess.at[row] - rows->given.at[row]);
        }
    }
}

bool chi_find_velocities(const row_set *set, solution *found, solve_result *result) {
    const problem *task = &found->task;
    found->share = 1;
    found->direct = false;
    double burden = !set->deep && may_be_burdened(set) ? burden_of(set, task) : 0;
    bool tried = set->deep || burden > HEAVY_BURDEN;
    if (tried) {
        for (block *rows = task->blocks; rows < task->blocks + task->block_count; rows++) {
            rows->given = rows->excess;
        }
        if (!try_direct(set, GOAL_VELOCITIES, set->deep || burden > CRUSHING_BURDEN, found, result) && set->deep) {
            return false;
        }
    }
    if (!found->direct) {
        *result = iterate(set, GOAL_VELOCITIES, found);
    }
    if (!result->converged && !found->direct && burden <= CRUSHING_BURDEN) {
        bool needed = is_beyond_iteration(set);
        if (needed || !tried) {
            (void)try_direct(set, GOAL_VELOCITIES, needed, found, result);
        }
    }
    if (!result->converged) {
        make_passive(found);
    }
    return true;
}

void chi_find_push(const row_set *set, solution *found) {
    const problem *task = &found->task;
    for (block *rows = task->blocks; rows < task->blocks + task->block_count; rows++) {
        for (uint32_t row = 0; row < rows->point_count; row++) {
            rows->excess.at[row] -= rows->push[row];
        }
    }
    found->share = 1;
    solve_result result = {0};
    bool tried = found->direct;
    if (tried && try_direct(set, GOAL_PUSH, true, found, &result)) {
        return;
    }
    if (set->deep) {
        found->share = 0;
    } else if (!iterate(set, GOAL_PUSH, found).converged && !tried) {
        (void)try_direct(set, GOAL_PUSH, is_beyond_iteration(set), found, &result);
    }
}

spatial chi_solved_change(step_island *island, const solution *found, uint32_t assembly) {
    uint32_t freedoms = hinge_freedom(island->model->assemblies[assembly].links.count);
    double *whitened = island->worker->whitened;
    spatial root = {ZERO, ZERO};
    if (found->direct) {
        root = chi_network_change(island, &found->net, assembly);
    } else {
        const float *change = found->task.change + island->step->groups[assembly].first_freedom;
        for (uint32_t i = 0; i < freedoms; i++) {
            whitened[i] = change[i];
        }
        root = chi_velocity_change(island, assembly);
    }
    if (found->share == 1) {
        return root;
    }
    for (uint32_t i = ROOT_FREEDOMS; i < freedoms; i++) {
        whitened[i] *= found->share;
    }
    return (spatial){mul(root.angular, found->share), mul(root.linear, found->share)};
}
