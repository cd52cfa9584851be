/* A convex shape in a place, and how far it reaches in a direction. */
#ifndef CHI_GEOMETRY_SOLID_H
#define CHI_GEOMETRY_SOLID_H

#include "geometry/convex.h"

typedef struct solid {
    const convex *shape;
    const transform *at;
} solid;

#define TRANSFORM_IDENTITY ((transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}})

/* The shape borrows the corners. */
static inline convex triangle_shape(vec3 corners[3]) {
    return (convex){.type = CHI_SHAPE_MESH, .hull = {.vertices = corners, .vertex_count = 3}};
}

static inline convex sphere_shape(double radius) {
    return (convex){
        .type = CHI_SHAPE_SPHERE, .radius = radius, .half = splat(radius), .circumradius = radius, .inradius = radius};
}

static inline vec3 triangle_normal(const vec3 corners[3]) {
    return unit(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
}

/* The greatest dot(p, direction) over the triangle. */
static inline double triangle_extent(const vec3 corners[3], vec3 direction) {
    return most(most(dot(corners[0], direction), dot(corners[1], direction)), dot(corners[2], direction));
}

/* A sphere is a point and a capsule a segment, grown by this much. What is left is the skeleton. */
static inline double rounding(const convex *shape) { return shape->type <= CHI_SHAPE_CAPSULE ? shape->radius : 0; }

static inline uint32_t furthest_vertex(const hull *points, vec3 direction) {
    uint32_t best = 0;
    double furthest = dot(points->vertices[0], direction);
    for (uint32_t i = 1; i < points->vertex_count; i++) {
        double along = dot(points->vertices[i], direction);
        best = along > furthest ? i : best;
        furthest = most(along, furthest);
    }
    return best;
}

/* The skeleton's furthest point, with both it and the direction in the shape's frame. */
static inline vec3 skeleton_support(const convex *shape, vec3 direction) {
    switch (shape->type) {
    case CHI_SHAPE_SPHERE:
        return ZERO;
    case CHI_SHAPE_CAPSULE:
        return (vec3){0, copysign(shape->half_height, direction.y), 0};
    case CHI_SHAPE_BOX:
        return (vec3){copysign(shape->half.x, direction.x), copysign(shape->half.y, direction.y),
                      copysign(shape->half.z, direction.z)};
    case CHI_SHAPE_CYLINDER: {
        double across = direction.x * direction.x + direction.z * direction.z;
        double scale = across > 1e-60 ? shape->radius / sqrt(across) : 0;
        return (vec3){direction.x * scale, copysign(shape->half_height, direction.y), direction.z * scale};
    }
    default:
        return shape->hull.vertices[furthest_vertex(&shape->hull, direction)];
    }
}

static inline vec3 solid_skeleton_support(solid a, vec3 direction) {
    return transform_apply(a.at, skeleton_support(a.shape, mat3_unapply(&a.at->axes, direction)));
}

/* The greatest dot(p, direction) over the solid, for a unit direction. */
static inline double solid_extent(solid a, vec3 direction) {
    const convex *shape = a.shape;
    vec3 local = mat3_unapply(&a.at->axes, direction);
    double centre = dot(a.at->origin, direction);
    switch (shape->type) {
    case CHI_SHAPE_BOX:
        return centre + dot(shape->half, vec3_abs(local));
    case CHI_SHAPE_CYLINDER:
        return centre + shape->half_height * fabs(local.y) +
               shape->radius * sqrt(local.x * local.x + local.z * local.z);
    default:
        return centre + dot(skeleton_support(shape, local), local) + rounding(shape);
    }
}

/* How far `a` lies beyond `b` along a unit axis. It never exceeds their true separation. */
static inline double separation_along(solid a, solid b, vec3 axis) {
    return -solid_extent(a, neg(axis)) - solid_extent(b, axis);
}

/* Half the size of a box that holds the shape when it has these axes. Not for a triangle. */
static inline vec3 turned_half(const convex *shape, const mat3 *axes) {
    return vec3_least(rotated_half(axes, shape->half), splat(shape->circumradius));
}

static inline bounds solid_bounds(solid a) { return bounds_around(a.at->origin, turned_half(a.shape, &a.at->axes)); }

#endif
