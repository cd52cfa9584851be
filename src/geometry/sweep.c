/* Along a fixed axis, the separation is the least of many points' distances. Were those linear in
 * time it would be concave, and so lie above its chord. A point that accelerates at no more than
 * `bend` falls at most bend t (h - t) / 2 below its own chord over a stretch h. So the separations
 * at a stretch's two ends give a parabola that the true one stays above. */
#include "geometry/sweep.h"

enum { MAX_STRETCHES = 4096, MAX_AXES = 64, CLOSER_LOOKS = 3 };

/* m: rounding, in a separation that does not really change. */
#define NOISE 1e-10

typedef struct moment {
    double time;
    transform a, b;
} moment;

transform chi_mover_at(const mover *moving, double time, double duration) {
    if (time <= 0 || moving->start == moving->end) {
        return *moving->start;
    }
    if (time >= duration) {
        return *moving->end;
    }
    if (moving->place) {
        return moving->place(moving->context, time);
    }
    return (transform){moving->start->axes, lerp(moving->start->origin, moving->end->origin, time / duration)};
}

static void visit(const sweep *moving, double time, moment *result) {
    result->time = time;
    result->a = chi_mover_at(&moving->a, time, moving->duration);
    result->b = chi_mover_at(&moving->b, time, moving->duration);
}

static vec3 carry_axis(const sweep *moving, vec3 axis, const moment *from, const moment *to) {
    return moving->in_frame_of_b ? mat3_apply(&to->b.axes, mat3_unapply(&from->b.axes, axis)) : axis;
}

static double separation_at(const sweep *moving, const moment *at, vec3 axis) {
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

/* Tries the stretch up to `end`. If all of it is safe, moves there. Returns the safe share. */
static double try_stretch(const sweep *moving, double level, double end, progress *state) {
    moment next;
    visit(moving, end, &next);
    vec3 axis = carry_axis(moving, state->gap.normal, &state->now, &next);
    double separation = separation_at(moving, &next, axis);
    double margin = most(state->gap.separation - level, 0);
    bool ends_clear = separation >= least(level, state->gap.separation) - NOISE;
    double sag = 0.5 * moving->bend * square(end - state->now.time);
    double share =
        safe_share(ends_clear ? margin + moving->tolerance : margin, separation - state->gap.separation, sag);
    if (share >= 1) {
        *state = (progress){next, {separation, axis, ZERO}, false};
    }
    return share;
}

/* At the level already, the point that is there may be leaving while another comes from afar. */
static bool leaves_at_first(const sweep *moving, double level, double stretch, progress *state) {
    for (int look = 0; look < CLOSER_LOOKS && state->now.time == 0 && moving->bend > 0; look++) {
        stretch /= 8;
        if (try_stretch(moving, least(level, state->gap.separation), stretch, state) >= 1 &&
            state->gap.separation > level) {
            return true;
        }
    }
    return false;
}

static void measure(const sweep *moving, progress *state) {
    solid a = {moving->a.shape, &state->now.a};
    solid b = {moving->b.shape, &state->now.b};
    state->gap = chi_gap(a, b, state->gap.normal, HUGE_VALUE);
    state->exact = true;
}

bool chi_sweep(const sweep *moving, double level, double until, vec3 hint, sweep_hit *hit) {
    progress state;
    visit(moving, 0, &state.now);
    state.gap = (gap){separation_at(moving, &state.now, hint), hint, ZERO};
    state.exact = false;
    for (int stretches = 0, axes = 0; stretches < MAX_STRETCHES && axes < MAX_AXES; stretches++) {
        if (state.now.time >= until) {
            return false;
        }
        if (!state.exact && state.gap.separation < level) {
            measure(moving, &state);
        }
        /* A stretch is no longer than lets the sag use up the margin. */
        double margin = most(state.gap.separation - level, 0);
        double stretch = until - state.now.time;
        bool whole = moving->bend * square(stretch) <= 8 * (margin + moving->tolerance);
        stretch = whole ? stretch : sqrt(8 * (margin + moving->tolerance) / moving->bend);
        double share = try_stretch(moving, level, whole ? until : state.now.time + stretch, &state);
        if (share >= 1) {
            continue;
        }
        if (state.exact && margin <= moving->tolerance) {
            if (leaves_at_first(moving, level, stretch, &state)) {
                continue;
            }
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
