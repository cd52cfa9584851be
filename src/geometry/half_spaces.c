#include "geometry/half_spaces.h"

/* Directions with a smaller sine between them are parallel; and a point that is no further outside is inside. */
#define NEGLIGIBLE 1e-9

static double outside(const half_space *space, vec3 point) { return space->offset - dot(space->normal, point); }

/* Along the line through `point`, which is that line's nearest to the target. */
static bool nearest_on_line(const half_space *spaces, uint32_t count, vec3 direction, vec3 *point) {
    double low = -HUGE_VALUE;
    double high = HUGE_VALUE;
    for (const half_space *space = spaces; space < spaces + count; space++) {
        double slope = dot(space->normal, direction);
        if (slope > NEGLIGIBLE) {
            low = most(low, outside(space, *point) / slope);
        } else if (slope < -NEGLIGIBLE) {
            high = least(high, outside(space, *point) / slope);
        } else if (outside(space, *point) > NEGLIGIBLE) {
            return false;
        }
    }
    *point = add_scaled(*point, direction, clamp(0, low, high));
    return low <= high;
}

/* On the plane of the last of `count` half spaces. */
static bool nearest_on_plane(const half_space *spaces, uint32_t count, vec3 target, vec3 *point) {
    const half_space *plane = &spaces[count - 1];
    vec3 foot = add_scaled(target, plane->normal, outside(plane, target));
    *point = foot;
    for (uint32_t i = 0; i + 1 < count; i++) {
        if (outside(&spaces[i], *point) <= NEGLIGIBLE) {
            continue;
        }
        vec3 inward = reject(spaces[i].normal, plane->normal);
        if (norm(inward) <= NEGLIGIBLE) {
            return false;
        }
        *point = add_scaled(foot, inward, outside(&spaces[i], foot) / norm_squared(inward));
        if (!nearest_on_line(spaces, i, unit(cross(plane->normal, inward)), point)) {
            return false;
        }
    }
    return true;
}

bool chi_nearest_in_half_spaces(const half_space *spaces, uint32_t count, vec3 *point) {
    vec3 nearest = *point;
    for (uint32_t i = 0; i < count; i++) {
        if (outside(&spaces[i], nearest) > NEGLIGIBLE && !nearest_on_plane(spaces, i + 1, *point, &nearest)) {
            return false;
        }
    }
    *point = nearest;
    return true;
}
