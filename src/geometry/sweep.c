/* Along a fixed axis, the separation is the least of many points' distances. Were those linear in
 * time it would be concave, and so lie above its chord. A point that accelerates at no more than
 * `max_acceleration` = a falls at most a t (h - t) / 2 below its own chord over a stretch h. So the separations
 * at a stretch's two ends give a parabola that the true one stays above.
 *
 * Where two edges cross and turn, no fixed axis lasts. One that goes linearly from the normal at the
 * start to that at the end does, and adds (its change) . (a point's move) to the sag. */
#include "geometry/sweep.h"

enum { MAX_STRETCHES = 4096, MAX_AXES = 64, CLOSER_LOOKS = 4, FIXED_AXES = 2 };

/* m: rounding, in a separation that does not really change. */
#define NOISE 1e-10

/* Between normals within 11 degrees, the turning axis stays a unit to 0.5%. */
#define TURNING_COSINE 0.98

typedef struct moment {
    double time;
    transform a, b;
} moment;

/* In units of work, for simple shapes: one separation along an axis, one pose on the way, and one distance. */
enum { AXIS_WORK = 2, POSE_WORK = 3, DISTANCE_WORK = 24 };

static void count_work(const sweep *moving, uint32_t work) {
    if (moving->work) {
        *moving->work += work;
    }
}

transform chi_mover_at(const mover *moving, double time, double duration) {
    if (time <= 0 || moving->start == moving->end) {
        return *moving->start;
    }
    if (time >= duration) {
        return *moving->end;
    }
    if (moving->pose_at) {
        return moving->pose_at(moving->context, time);
    }
    return (transform){moving->start->axes, lerp(moving->start->origin, moving->end->origin, time / duration)};
}

static void visit(const sweep *moving, double time, moment *result) {
    count_work(moving, time > 0 && time < moving->duration ? POSE_WORK : 0);
    result->time = time;
    result->a = chi_mover_at(&moving->a, time, moving->duration);
    result->b = chi_mover_at(&moving->b, time, moving->duration);
}

static vec3 carry_axis(const sweep *moving, vec3 axis, const moment *from, const moment *to) {
    return moving->in_frame_of_b ? mat3_apply(&to->b.axes, mat3_unapply(&from->b.axes, axis)) : axis;
}

static double separation_at(const sweep *moving, const moment *at, vec3 axis) {
    count_work(moving, support_work(moving->a.shape, moving->b.shape, AXIS_WORK));
    return separation_along((solid){moving->a.shape, &at->a}, (solid){moving->b.shape, &at->b}, axis);
}

/* The share of a stretch before margin + (change - sag) u + sag u^2 first falls below zero. */
static double safe_share(double margin, double change, double sag) {
    double slope = change - sag;
    double discriminant = slope * slope - 4 * sag * margin;
    return slope >= 0 || discriminant < 0 ? 1 : least(2 * margin / (sqrt(discriminant) - slope), 1);
}

typedef struct progress {
    moment now;
    gap gap;    /* at `now`: a bound along its normal, or the true gap */
    bool exact; /* which of those */
} progress;

/* The safe share of the stretch to `next`, given the gap there. If all of it is safe, moves there. */
static double try_stretch(const sweep *moving, double level, const progress *next, double more_sag, progress *state) {
    double separation = next->gap.separation;
    double margin = most(state->gap.separation - level, 0);
    bool ends_clear = separation >= least(level, state->gap.separation) - NOISE;
    double sag = 0.5 * moving->max_acceleration * square(next->now.time - state->now.time) + more_sag;
    double share =
        safe_share(ends_clear ? margin + moving->tolerance : margin, separation - state->gap.separation, sag);
    if (share >= 1) {
        *state = *next;
    }
    return share;
}

static void look_ahead(const sweep *moving, const progress *state, double end, progress *next) {
    visit(moving, end, &next->now);
    next->gap = (gap){0, carry_axis(moving, state->gap.normal, &state->now, &next->now), ZERO};
    next->exact = false;
}

static double try_fixed_axis(const sweep *moving, double level, double end, progress *state) {
    progress next;
    look_ahead(moving, state, end, &next);
    next.gap.separation = separation_at(moving, &next.now, next.gap.normal);
    return try_stretch(moving, level, &next, 0, state);
}

static void measure(const sweep *moving, progress *state) {
    solid a = {moving->a.shape, &state->now.a};
    solid b = {moving->b.shape, &state->now.b};
    state->gap = chi_distance(a, b, state->gap.normal, HUGE_VALUE);
    state->exact = true;
    count_work(moving, distance_work(a, b, &state->gap, DISTANCE_WORK));
}

/* The most that a point of the shape's outline moves along `direction`, which need not be a unit. */
static double furthest_move(const convex *shape, const transform *from, const transform *to, vec3 direction) {
    double shift = dot(sub(to->origin, from->origin), direction);
    vec3 turned = sub(mat3_unapply(&to->axes, direction), mat3_unapply(&from->axes, direction));
    if (shape->type == CHI_SHAPE_CYLINDER) {
        /* Its spin about its own axis does not count. */
        return shift + shape->half_height * fabs(turned.y) +
               shape->radius * norm(sub(to->axes.y, from->axes.y)) * norm(direction);
    }
    return shift + dot(skeleton_support(shape, turned), turned);
}

static double turning_sag(const sweep *moving, const progress *from, const progress *to) {
    if (moving->in_frame_of_b) {
        transform start = transform_between(&from->now.b, &from->now.a);
        transform end = transform_between(&to->now.b, &to->now.a);
        vec3 change =
            sub(mat3_unapply(&to->now.b.axes, to->gap.normal), mat3_unapply(&from->now.b.axes, from->gap.normal));
        return furthest_move(moving->a.shape, &start, &end, change);
    }
    vec3 change = sub(to->gap.normal, from->gap.normal);
    return furthest_move(moving->a.shape, &from->now.a, &to->now.a, change) +
           furthest_move(moving->b.shape, &from->now.b, &to->now.b, neg(change));
}

static bool try_turning_axis(const sweep *moving, double level, double end, progress *state) {
    progress next;
    look_ahead(moving, state, end, &next);
    measure(moving, &next);
    return dot(next.gap.normal, state->gap.normal) > TURNING_COSINE &&
           try_stretch(moving, level, &next, most(turning_sag(moving, state, &next), 0), state) >= 1;
}

/* Tries ever shorter stretches, and leaves `stretch` at twice the one that was safe. */
static bool look_closer(const sweep *moving, double level, double until, double shortest, double *stretch,
                        progress *state) {
    for (int look = 0; look < CLOSER_LOOKS && *stretch > shortest; look++) {
        double end = least(state->now.time + *stretch, until);
        if (try_fixed_axis(moving, level, end, state) >= 1 || try_turning_axis(moving, level, end, state)) {
            *stretch *= 2;
            return true;
        }
        *stretch /= 4;
    }
    return false;
}

bool chi_sweep(const sweep *moving, double level, double until, vec3 hint, sweep_hit *hit) {
    progress state;
    visit(moving, 0, &state.now);
    state.gap = (gap){separation_at(moving, &state.now, hint), hint, ZERO};
    state.exact = false;
    double turning = until / 2;
    double leaving = 0; /* the time up to which it has been shown not to be closing */
    for (int stretches = 0, axes = 0; stretches < MAX_STRETCHES && axes < MAX_AXES; stretches++) {
        if (state.now.time >= until) {
            return false;
        }
        if (moving->work && *moving->work > moving->most_work) {
            break;
        }
        if (!state.exact && state.gap.separation < level) {
            measure(moving, &state);
        }
        /* A stretch is no longer than lets the sag use up the margin. */
        double margin = most(state.gap.separation - level, 0);
        double stretch = until - state.now.time;
        bool whole = moving->max_acceleration * square(stretch) <= 8 * (margin + moving->tolerance);
        stretch = whole ? stretch : sqrt(8 * (margin + moving->tolerance) / moving->max_acceleration);
        double share = try_fixed_axis(moving, level, whole ? until : state.now.time + stretch, &state);
        if (share >= 1) {
            continue;
        }
        bool at_level = margin <= moving->tolerance;
        bool stubborn = at_level ? state.now.time == leaving : axes >= FIXED_AXES;
        if (state.exact && stubborn && moving->max_acceleration > 0 &&
            look_closer(moving, level, until, 2 * share * stretch, &turning, &state)) {
            leaving = state.now.time;
            axes++;
            continue;
        }
        if (state.exact && at_level) {
            break;
        }
        if (share > 0) {
            moment before = state.now;
            /* Half a tolerance short, so that rounding cannot take it past the level. */
            double short_of = 1 - 0.5 * moving->tolerance / most(margin, moving->tolerance);
            visit(moving, before.time + share * short_of * stretch, &state.now);
            state.gap.normal = carry_axis(moving, state.gap.normal, &before, &state.now);
        }
        measure(moving, &state);
        axes++;
    }
    if (!state.exact) {
        measure(moving, &state);
    }
    *hit = (sweep_hit){state.now.time, state.gap};
    return true;
}
