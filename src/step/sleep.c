#include "step/sleep.h"

#include "model/motion.h"
#include "step/islands.h"
#include "step/joints/loads.h"
#include "step/wake.h"

/* m/s: the solver's error never shakes anything faster. */
#define CALM_SPEED 1e-2
/* m/s: the pace that the error of one contact, motor or limit accounts for. It grows with the square of their number,
 * as errors are passed along... */
#define ROW_NOISE 1e-5
/* ...up to this. */
#define MOST_NOISE 5e-4
/* The error in a heap gathers in a few bodies, which creep this many times as fast as the rest. Only one that is wedged
 * among others may, as one that can roll or slide freely is really moving. */
#define WEDGED_CREEP 8
enum { WEDGING_CONTACTS = 3 };
/* m/s: rounding alone. This is 0.01 mm in a day. */
#define STILL_SPEED 1e-10
/* A pace that has grown by a smaller factor in a period is steady. */
#define STEADY_GROWTH 1.01
/* m: turns are measured at no less than this from their axis. */
#define LEAST_ARM 0.01

static double arm_of(const model_assembly *plan) {
    return most(least(plan->radius, norm(bounds_half(plan->box))), LEAST_ARM);
}

/* m/s: by its fastest hinge, or by how far the last substep took that, which includes a push. */
static double hinge_pace(const step_context *step, const model_assembly *plan) {
    double rate = 0;
    EACH_IN_RANGE(link, plan->links.first + 1, plan->links.count - 1) {
        const hinge_state *hinge = &step->state->hinges[link];
        double turned = fabs(hinge->angle - step->backup->hinges[link].angle);
        rate = most(rate, most(fabs(hinge->speed), turned / substep_time(step->model)));
    }
    return rate * arm_of(plan);
}

/* m/s: by how far it has got in the period, so that a tremor counts for little and a drift in full. */
static double root_pace(const model_assembly *plan, const root_state *root, chi_pose anchor) {
    quat turned = quat_mul(root->rotation, quat_inverse(anchor.rotation));
    double angle = 2 * norm((vec3){turned.x, turned.y, turned.z});
    return (norm(sub(root->position, anchor.position)) + angle * arm_of(plan)) / (PERIOD_FRAMES * FRAME_TIME);
}

static bool is_calm(const step_context *step, uint32_t assembly) {
    const model_assembly *plan = &step->model->assemblies[assembly];
    const root_state *root = &step->state->roots[assembly];
    /* What had to be held still is not at rest. */
    return norm_squared(root->velocity) <= square(CALM_SPEED) && norm(root->spin) * arm_of(plan) <= CALM_SPEED &&
           hinge_pace(step, plan) <= CALM_SPEED && !step->envelopes[step->envelopes[assembly].leader].counts.stops;
}

static void watch(step_context *step, uint32_t assembly) {
    const model_assembly *plan = &step->model->assemblies[assembly];
    const root_state *root = &step->state->roots[assembly];
    rest_state *rest = &step->state->rests[assembly];
    if (!is_calm(step, assembly)) {
        *rest = (rest_state){0};
        return;
    }
    if (!rest->calm_frames) {
        rest->anchor = root_pose(root);
    }
    double pace = most(root_pace(plan, root, rest->anchor), hinge_pace(step, plan));
    rest->pace = (float)most(rest->pace, least(pace, CALM_SPEED));
    rest->calm_frames += rest->calm_frames < CALM_FRAMES;
}

static bool is_moving(const step_context *step, uint32_t body) {
    return step->model->bodies[body].type == CHI_BODY_KINEMATIC &&
           chi_frame_motion(step->model, step->state, body).moves;
}

/* By a motor, a belt or a kinematic body, however slowly. */
static bool is_driven(const step_context *step, uint32_t assembly) {
    const chi_model *model = step->model;
    const model_assembly *plan = &model->assemblies[assembly];
    bool driven = plan->base != CHI_NONE && is_moving(step, plan->base);
    EACH_IN_RANGE(link, plan->links.first + 1, plan->links.count - 1) {
        const chi_motor *motor = &step->state->hinges[link].motor;
        driven |= motor->mode == CHI_MOTOR_SPEED && motor->target != 0 && motor->max_torque > 0;
    }
    EACH_IN_RANGE(slot, plan->contacts.first, step->state->counts[assembly].contacts) {
        const model_collider *own = &model->colliders[step->state->contacts[slot].collider];
        const model_collider *other = &model->colliders[step->state->contacts[slot].other];
        driven |= !vec3_is_zero(own->surface_velocity) || !vec3_is_zero(other->surface_velocity) ||
                  is_moving(step, other->body);
    }
    return driven;
}

/* The contacts, motors and limits that hold it. */
static uint32_t count_rows(const step_context *step, uint32_t assembly) {
    range links = step->model->assemblies[assembly].links;
    uint32_t count = step->state->counts[assembly].contacts;
    EACH_IN_RANGE(link, links.first + 1, links.count - 1) {
        count += step->state->hinges[link].motor_torque != 0 || step->state->hinges[link].limit_torque != 0;
    }
    return count;
}

static bool is_awake(const step_context *step, uint32_t assembly) {
    return step->state->enabled[step->model->assemblies[assembly].tree] && !step->state->rests[assembly].asleep;
}

static uint32_t group_of(rest_tally *tallies, uint32_t assembly) {
    while (tallies[assembly].leader != assembly) {
        tallies[assembly].leader = tallies[tallies[assembly].leader].leader;
        assembly = tallies[assembly].leader;
    }
    return assembly;
}

/* Joins its group with those of all that it touches. A contact of two assemblies is stored by only one. */
static void join_touching(const step_context *step, uint32_t assembly) {
    const chi_model *model = step->model;
    rest_tally *tallies = step->tallies;
    uint32_t count = step->state->counts[assembly].contacts;
    tallies[assembly].touches += count;
    EACH_IN_RANGE(slot, model->assemblies[assembly].contacts.first, count) {
        uint32_t part = model->colliders[step->state->contacts[slot].other].part;
        uint32_t other = part == CHI_NONE ? CHI_NONE : model->parts[part].assembly;
        if (other != CHI_NONE && is_awake(step, other)) {
            tallies[other].touches++;
            uint32_t leader = group_of(tallies, other);
            tallies[leader].leader = group_of(tallies, assembly);
        }
    }
}

static rest_sum sum_of(const step_context *step, uint32_t assembly) {
    const rest_state *rest = &step->state->rests[assembly];
    if (rest->calm_frames < CALM_FRAMES || is_driven(step, assembly)) {
        return (rest_sum){.restless = true};
    }
    double creep = step->tallies[assembly].touches >= WEDGING_CONTACTS ? WEDGED_CREEP : 1;
    return (rest_sum){rest->pace, rest->last_pace, rest->pace / creep, 1, count_rows(step, assembly), false};
}

static void add_sum(rest_sum *sum, const rest_sum *more) {
    sum->pace += more->pace;
    sum->last_pace += more->last_pace;
    sum->worst = most(sum->worst, more->worst);
    sum->members += more->members;
    sum->rows += more->rows;
    sum->restless |= more->restless;
}

static bool is_quiet(const rest_sum *sum) {
    double noise = clamp(ROW_NOISE * square(sum->rows), STILL_SPEED, MOST_NOISE);
    return !sum->restless && sum->worst <= noise && sum->pace <= noise * sum->members;
}

static bool is_steady(const rest_sum *sum) { return sum->pace <= STEADY_GROWTH * sum->last_pace; }

static void put_to_sleep(step_context *step, uint32_t assembly) {
    const model_assembly *plan = &step->model->assemblies[assembly];
    world_state *state = step->state;
    state->rests[assembly] = (rest_state){.asleep = true};
    state->roots[assembly].velocity = ZERO;
    state->roots[assembly].spin = ZERO;
    EACH_IN_RANGE(link, plan->links.first + 1, plan->links.count - 1) {
        state->hinges[link].speed = 0;
        if (plan->reports_loads) {
            state->held[link] = (load_state){step->balances[link].frame.linear, step->balances[link].frame.angular};
        }
    }
    step->sleepers->current = false;
}

static void end_period(step_context *step) {
    rest_tally *tallies = step->tallies;
    EACH_AWAKE(assembly, step) { tallies[assembly] = (rest_tally){.leader = assembly}; }
    EACH_AWAKE(assembly, step) { join_touching(step, assembly); }
    EACH_AWAKE(assembly, step) {
        rest_sum own = sum_of(step, assembly);
        add_sum(&tallies[group_of(tallies, assembly)].group, &own);
    }
    EACH_AWAKE(assembly, step) {
        rest_state *rest = &step->state->rests[assembly];
        const rest_sum *group = &tallies[group_of(tallies, assembly)].group;
        if (is_quiet(group) && is_steady(group)) {
            put_to_sleep(step, assembly);
        } else if (rest->calm_frames) {
            *rest = (rest_state){root_pose(&step->state->roots[assembly]), 0, rest->pace, rest->calm_frames, false};
        }
    }
}

void chi_settle(step_context *step) {
    bool any_calm = false;
    EACH_AWAKE(assembly, step) {
        watch(step, assembly);
        any_calm |= step->state->rests[assembly].calm_frames > 0;
    }
    if (any_calm && step->state->frame % PERIOD_FRAMES == 0) {
        end_period(step);
    }
}
