#include "geometry/patch.h"

#include "geometry/outline.h"

/* m: a point this near to the span of the others holds nothing that they do not. */
#define LEAST_SPREAD 1e-4
/* m: a point that is this much higher than the deepest counts for half when points are chosen. */
#define HALF_WORTH_HEIGHT 2e-4
/* A face that looks less squarely along the normal than this is only met at its rim. */
#define LEAST_FACING 0.5
/* Lines within 6 degrees of parallel lie along each other. */
#define PARALLEL_COSINE 0.995

/* The point furthest from the segment between the first two chosen; with `away`, on its far side. */
static const gap *furthest_from_span(const gap *points, uint32_t count, const patch *chosen, vec3 away) {
    vec3 from = chosen->points[0].point;
    vec3 along = sub(chosen->points[chosen->count > 1].point, from);
    double inverse_span = chosen->count > 1 ? 1 / most(norm_squared(along), 1e-30) : 0;
    const gap *best = NULL;
    double best_spread = 0;
    double best_discount = 1;
    for (const gap *candidate = points; candidate < points + count; candidate++) {
        vec3 offset = sub(candidate->point, from);
        offset = add_scaled(offset, along, -clamp(dot(offset, along) * inverse_span, 0, 1));
        double spread = norm_squared(offset);
        double discount = square(HALF_WORTH_HEIGHT + candidate->separation - chosen->points[0].separation);
        if (spread > square(LEAST_SPREAD) && dot(offset, away) <= 0 &&
            spread * best_discount > best_spread * discount) {
            best = candidate;
            best_spread = spread;
            best_discount = discount;
        }
    }
    return best;
}

void chi_patch_of_points(const gap *points, uint32_t count, patch *result) {
    result->count = 0;
    if (count == 0) {
        return;
    }
    const gap *next = points;
    for (uint32_t i = 1; i < count; i++) {
        next = points[i].separation < next->separation ? &points[i] : next;
    }
    vec3 away = ZERO;
    while (next) {
        result->points[result->count++] = *next;
        if (result->count == count || result->count == PATCH_POINTS) {
            return;
        }
        if (result->count == 3) {
            vec3 from = result->points[0].point;
            vec3 along = unit(sub(result->points[1].point, from));
            vec3 third = sub(next->point, from);
            away = reject(third, along);
            away = norm_squared(away) > square(LEAST_SPREAD) ? away : third;
        }
        next = furthest_from_span(points, count, result, away);
    }
}

void chi_patch_of_polygon(const gap *corners, uint32_t count, patch *result) {
    uint32_t lowest = 0;
    for (uint32_t i = 1; i < count; i++) {
        lowest = corners[i].separation < corners[lowest].separation ? i : lowest;
    }
    if (count > PATCH_POINTS && count != 2 * PATCH_POINTS) {
        chi_patch_of_points(corners, count, result);
        return;
    }
    uint32_t stride = count > PATCH_POINTS ? 2 : 1;
    result->count = count / stride;
    for (uint32_t i = 0, next = lowest; i < result->count; i++, next += stride) {
        result->points[i] = corners[next < count ? next : next - count];
    }
}

void chi_patch_merge(patch *into, const patch *added, bool keep_deepest_added) {
    gap points[2 * PATCH_POINTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < into->count; i++) {
        points[count++] = into->points[i];
    }
    for (uint32_t i = 0; i < added->count; i++) {
        points[count++] = added->points[i];
    }
    chi_patch_of_points(points, count, into);
    if (!keep_deepest_added) {
        return;
    }
    const gap *kept = &added->points[0];
    for (uint32_t i = 0; i < into->count; i++) {
        /* The same point, measured twice, differs by rounding. It must not take another's place. */
        if (norm_squared(sub(into->points[i].point, kept->point)) <= square(LEAST_SPREAD) &&
            dot(into->points[i].normal, kept->normal) > 1 - 1e-6) {
            return;
        }
    }
    into->count += into->count < PATCH_POINTS;
    into->points[into->count - 1] = *kept;
}

/* Clips `subject` to what lies over `base`, which faces along `up`, and gives the plane of `base`. */
static bool clip_to(outline *subject, const outline *base, vec3 up, vec3 *base_normal) {
    if (base->count == 2) {
        vec3 along = unit(sub(base->points[1], base->points[0]));
        *base_normal = unit(reject(up, along));
        if (subject->count != 2 ||
            fabs(dot(along, unit(sub(subject->points[1], subject->points[0])))) < PARALLEL_COSINE) {
            return false;
        }
        chi_outline_clip(subject, base->points[0], along, 0);
        chi_outline_clip(subject, base->points[1], neg(along), 0);
    } else {
        *base_normal = base->normal;
        for (uint32_t i = 0, last = base->count - 1; i < base->count && subject->count; last = i++) {
            chi_outline_clip(subject, base->points[i], cross(up, sub(base->points[i], base->points[last])), 0);
        }
    }
    return dot(*base_normal, up) >= LEAST_FACING;
}

void chi_patch_between(solid a, solid b, const gap *nearest, double reach, patch *result) {
    result->points[0] = *nearest;
    result->count = 1;
    if (a.shape->type == CHI_SHAPE_SPHERE || b.shape->type == CHI_SHAPE_SPHERE) {
        return;
    }
    vec3 normal = nearest->normal;
    outline on_a;
    outline on_b;
    chi_outline_toward(a, neg(normal), &on_a);
    chi_outline_toward(b, normal, &on_b);
    bool base_is_b = dot(on_b.normal, normal) >= -dot(on_a.normal, normal);
    const outline *base = base_is_b ? &on_b : &on_a;
    outline *subject = base_is_b ? &on_a : &on_b;
    vec3 up = base_is_b ? normal : neg(normal);
    vec3 base_normal;
    if (!clip_to(subject, base, up, &base_normal)) {
        return;
    }
    gap points[OUTLINE_CAPACITY + 1];
    uint32_t count = 0;
    double deepest = HUGE_VALUE;
    double slant = 1 / dot(base_normal, up);
    for (uint32_t i = 0; i < subject->count; i++) {
        vec3 point = subject->points[i];
        double separation = most(dot(sub(point, base->points[0]), base_normal) * slant, nearest->separation);
        if (separation <= reach) {
            points[count++] = (gap){separation, normal, base_is_b ? point : add_scaled(point, normal, separation)};
            deepest = least(deepest, separation);
        }
    }
    if (deepest > nearest->separation + SAME_DEPTH) {
        points[count++] = *nearest;
    }
    chi_patch_of_points(points, count, result);
}
