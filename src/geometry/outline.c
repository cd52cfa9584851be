#include "geometry/outline.h"

#include <string.h>

#define HALF_ROOT_TWO 0.70710678118654752

static void box_face(solid box, vec3 local, outline *result) {
    const mat3 *axes = &box.at->axes;
    vec3 half = box.shape->half;
    const vec3 directions[3] = {axes->x, axes->y, axes->z};
    const double sizes[3] = {half.x, half.y, half.z};
    vec3 along = vec3_abs(local);
    int main = along.y > along.x ? 1 : 0;
    main = along.z > most(along.x, along.y) ? 2 : main;
    double side = copysign(1, component(local, main));
    vec3 u = mul(directions[(main + 1) % 3], sizes[(main + 1) % 3]);
    vec3 v = mul(directions[(main + 2) % 3], sizes[(main + 2) % 3] * side);
    result->normal = mul(directions[main], side);
    vec3 centre = add_scaled(box.at->origin, result->normal, sizes[main]);
    result->points[0] = add(centre, add(u, v));
    result->points[1] = sub(centre, sub(u, v));
    result->points[2] = sub(centre, add(u, v));
    result->points[3] = add(centre, sub(u, v));
    result->count = 4;
}

static void side_line(solid a, vec3 offset, outline *result) {
    vec3 middle = add(a.at->origin, offset);
    vec3 half = mul(a.at->axes.y, a.shape->half_height);
    result->points[0] = add(middle, half);
    result->points[1] = sub(middle, half);
    result->count = 2;
}

/* An octagon in the rim, with one corner at the rim's furthest point. */
static void cylinder_cap(solid a, vec3 local, outline *result) {
    vec3 radial = unit_or((vec3){local.x, 0, local.z}, (vec3){1, 0, 0});
    result->normal = mul(a.at->axes.y, copysign(1, local.y));
    vec3 centre = add_scaled(a.at->origin, result->normal, a.shape->half_height);
    vec3 u = mul(mat3_apply(&a.at->axes, radial), a.shape->radius);
    vec3 v = cross(result->normal, u);
    const vec3 spokes[4] = {u, mul(add(u, v), HALF_ROOT_TWO), v, mul(sub(v, u), HALF_ROOT_TWO)};
    for (int i = 0; i < 4; i++) {
        result->points[i] = add(centre, spokes[i]);
        result->points[i + 4] = sub(centre, spokes[i]);
    }
    result->count = 8;
}

static void cylinder_outline(solid a, vec3 direction, outline *result) {
    double along = dot(direction, a.at->axes.y);
    if (fabs(along) > HALF_ROOT_TWO) {
        cylinder_cap(a, mat3_unapply(&a.at->axes, direction), result);
    } else {
        side_line(a, mul(add_scaled(direction, a.at->axes.y, -along), a.shape->radius / sqrt(1 - along * along)),
                  result);
    }
}

/* Of the faces at the furthest vertex, the one that looks most nearly along the direction. */
static void hull_outline(solid a, vec3 local, outline *result) {
    const hull *shape = &a.shape->hull;
    uint32_t furthest = furthest_vertex(shape, local);
    const hull_face *best = &shape->faces[0];
    uint32_t start = 0;
    double best_facing = -HUGE_VALUE;
    for (const hull_face *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        double facing = dot(face->normal, local);
        for (uint32_t i = 0; facing > best_facing && i < face->corner_count; i++) {
            if (shape->corners[face->first_corner + i] == furthest) {
                best = face;
                best_facing = facing;
                start = i;
            }
        }
    }
    result->normal = mat3_apply(&a.at->axes, best->normal);
    result->count = best->corner_count < OUTLINE_CORNERS ? best->corner_count : OUTLINE_CORNERS;
    for (uint32_t i = 0; i < result->count; i++) {
        uint32_t corner = (start + i * best->corner_count / result->count) % best->corner_count;
        result->points[i] = transform_apply(a.at, shape->vertices[shape->corners[best->first_corner + corner]]);
    }
}

static void triangle_outline(solid a, vec3 local, outline *result) {
    const vec3 *corners = a.shape->hull.vertices;
    vec3 normal = triangle_normal(corners);
    bool front = dot(normal, local) >= 0;
    result->normal = mat3_apply(&a.at->axes, front ? normal : neg(normal));
    for (int i = 0; i < 3; i++) {
        result->points[i] = transform_apply(a.at, corners[front ? i : 2 - i]);
    }
    result->count = 3;
}

void chi_outline_toward(solid a, vec3 direction, outline *result) {
    result->normal = ZERO;
    switch (a.shape->type) {
    case CHI_SHAPE_SPHERE:
        result->points[0] = add_scaled(a.at->origin, direction, a.shape->radius);
        result->count = 1;
        break;
    case CHI_SHAPE_CAPSULE:
        side_line(a, mul(direction, a.shape->radius), result);
        break;
    case CHI_SHAPE_CYLINDER:
        cylinder_outline(a, direction, result);
        break;
    case CHI_SHAPE_BOX:
        box_face(a, mat3_unapply(&a.at->axes, direction), result);
        break;
    case CHI_SHAPE_HULL:
        hull_outline(a, mat3_unapply(&a.at->axes, direction), result);
        break;
    default:
        triangle_outline(a, mat3_unapply(&a.at->axes, direction), result);
    }
}

void chi_outline_clip(outline *subject, vec3 point, vec3 inward, double level) {
    double heights[OUTLINE_CAPACITY];
    uint32_t count = subject->count;
    uint32_t inside = 0;
    for (uint32_t i = 0; i < count; i++) {
        heights[i] = dot(sub(subject->points[i], point), inward) - level;
        inside += heights[i] >= 0;
    }
    if (inside == count || inside == 0) {
        subject->count = inside;
        return;
    }
    if (count == 2) {
        vec3 crossing = lerp(subject->points[0], subject->points[1], heights[0] / (heights[0] - heights[1]));
        subject->points[heights[0] >= 0 ? 1 : 0] = crossing;
        return;
    }
    vec3 kept[OUTLINE_CAPACITY + 1];
    uint32_t kept_count = 0;
    for (uint32_t i = 0, last = count - 1; i < count && kept_count < OUTLINE_CAPACITY; last = i++) {
        if ((heights[i] >= 0) != (heights[last] >= 0)) {
            kept[kept_count++] =
                lerp(subject->points[last], subject->points[i], heights[last] / (heights[last] - heights[i]));
        }
        if (heights[i] >= 0) {
            kept[kept_count++] = subject->points[i];
        }
    }
    subject->count = kept_count < OUTLINE_CAPACITY ? kept_count : OUTLINE_CAPACITY;
    memcpy(subject->points, kept, subject->count * sizeof *kept);
}
