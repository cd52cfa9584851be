#include "step/ccd/policy.h"

/* A pair that would get too deep stops at touching. One that already touches has been solved, so
 * stopping at once would gain nothing: it goes half the way down. */
static sweep_hit find_stop(const sweep *moving, const sweep_hit *deep) {
    if (deep->time == 0) {
        return *deep;
    }
    sweep_hit met;
    if (!chi_sweep(moving, moving->tolerance, deep->time, deep->gap.normal, &met)) {
        return *deep;
    }
    /* A stop lands within two tolerances. Stopping there again would gain less time on each try. */
    double start = separation_along((solid){moving->a.shape, moving->a.start},
                                    (solid){moving->b.shape, moving->b.start}, met.gap.normal);
    if (met.time > 0 && start > 3 * moving->tolerance) {
        return met;
    }
    sweep_hit halfway;
    double level = 0.5 * (met.gap.separation + deep->gap.separation);
    return chi_sweep(moving, level, deep->time, met.gap.normal, &halfway) && halfway.time > 0 ? halfway : *deep;
}

static void stop_before(const pair_sweep *pair, const sweep *moving, const sweep_hit *deep, swept_shapes shapes,
                        hit *result) {
    sweep_hit stop = pair->stops ? find_stop(moving, deep) : *deep;
    result->time = stop.time;
    result->shapes = shapes;
    result->normal = stop.gap.normal;
}

static bool sweep_shapes(const pair_sweep *pair, swept_shapes shapes, double depth, double until, hit *result) {
    sweep moving = pair->moving;
    convex core;
    if (shapes != SWEPT_FULL) {
        mover *shrunk = shapes == SWEPT_OWN_CORE ? &moving.a : &moving.b;
        core = sphere_shape(shrunk->shape->core_radius);
        shrunk->shape = &core;
        depth = least(depth, 0.5 * core.radius);
    }
    sweep_hit deep;
    bool found = chi_sweep(&moving, -depth, until, pair->hint, &deep);
    if (found) {
        stop_before(pair, &moving, &deep, shapes, result);
    }
    return found;
}

/* Every dynamic body is a source, so against one the other's core is swept too. */
static bool sweep_cores(const chi_settings *settings, const pair_sweep *pair, bool both, double until, hit *result) {
    bool found = sweep_shapes(pair, SWEPT_OWN_CORE, settings->linear_error, until, result);
    return (both &&
            sweep_shapes(pair, SWEPT_TARGET_CORE, settings->linear_error, found ? result->time : until, result)) ||
           found;
}

static double start_depth(const pair_sweep *pair) { return most(-deepest(pair->reference)->separation, 0); }

/* Coming from the side, the edge of a triangle that the part has sunk past looks like a wall. */
static bool is_same_surface(const chi_settings *settings, const pair_sweep *pair, vec3 normal) {
    vec3 reference = deepest(pair->reference)->normal;
    if (dot(normal, reference) > SAME_SURFACE_COSINE) {
        return true;
    }
    const sweep *moving = &pair->moving;
    double depth = -separation_along((solid){moving->a.shape, moving->a.start},
                                     (solid){moving->b.shape, moving->b.start}, pair->face);
    return dot(pair->face, reference) > SAME_SURFACE_COSINE &&
           depth <= start_depth(pair) + settings->prediction_distance + 4 * settings->linear_error;
}

static bool sweep_to_sink_bound(const chi_settings *settings, const pair_sweep *pair, bool both, double until,
                                hit *result) {
    double bound = chi_persistent_depth(settings, pair->fixed);
    /* Two bodies in a tangle are left to the push, as every way out of one overlap there leads deeper into another. */
    if (both && is_tangled(settings, pair->reference)) {
        return false;
    }
    bool found = sweep_shapes(pair, SWEPT_FULL, bound, until, result);
    /* The core can only be reached where the bound, or the depth at the start, is past it. */
    double depth = most(bound, start_depth(pair));
    bool exposed = core_clearance(pair->moving.a.shape, depth) < depth ||
                   (both && core_clearance(pair->moving.b.shape, depth) < depth);
    return (exposed && sweep_cores(settings, pair, both, found ? result->time : until, result)) || found;
}

double chi_persistent_depth(const chi_settings *settings, bool fixed) {
    bool full = settings->ccd_policy == CHI_CCD_FULL || (settings->ccd_policy == CHI_CCD_CORE_FIXED && !fixed);
    return full ? settings->linear_error : most(SINK_BOUND, settings->linear_error);
}

bool chi_sweep_by_policy(const chi_settings *settings, const pair_sweep *pair, double until, hit *result) {
    chi_ccd_policy policy = settings->ccd_policy;
    double error = core_clearance(pair->moving.a.shape, settings->linear_error);
    if (!pair->reference || policy == CHI_CCD_FULL || (policy == CHI_CCD_CORE_FIXED && !pair->fixed)) {
        return sweep_shapes(pair, SWEPT_FULL, error, until, result);
    }
    if (pair->fixed) {
        sweep_hit deep;
        bool found = chi_sweep(&pair->moving, -error, until, pair->hint, &deep);
        /* Until it hits, the full shape gets no deeper than the allowed error or than it starts. */
        bool exposed = core_clearance(pair->moving.a.shape, start_depth(pair)) < start_depth(pair);
        if (found && !is_same_surface(settings, pair, deep.gap.normal)) {
            stop_before(pair, &pair->moving, &deep, SWEPT_FULL, result);
            if (exposed) {
                (void)sweep_cores(settings, pair, false, result->time, result);
            }
            return true;
        }
        if (!found && !exposed) {
            return false;
        }
    }
    bool both = result->target.obstacle == CHI_NONE;
    return policy == CHI_CCD_BOUNDED_SINK ? sweep_to_sink_bound(settings, pair, both, until, result)
                                          : sweep_cores(settings, pair, both, until, result);
}
