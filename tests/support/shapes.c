#include "support/shapes.h"

#include "support/expect.h"

static double roll_size(dice *random) { return roll_scale(random, 0.0005, 0.05); }

static convex roll_triangle(dice *random, arena *memory) {
    convex triangle = {.type = CHI_SHAPE_MESH, .hull = {.vertices = ARENA_NEW(memory, vec3, 3), .vertex_count = 3}};
    for (int i = 0; i < 3; i++) {
        vec3 corner = roll_vector(random, 0.05);
        triangle.hull.vertices[i] = corner;
        triangle.half = vec3_most(triangle.half, vec3_abs(corner));
        triangle.circumradius = most(triangle.circumradius, norm(corner));
    }
    return triangle;
}

convex roll_convex(dice *random, chi_shape_type type, arena *memory) {
    if (type == CHI_SHAPE_MESH) {
        return roll_triangle(random, memory);
    }
    vec3 points[24];
    chi_shape shape = {.type = type, .points = points, .point_count = 5 + roll_below(random, COUNT_OF(points) - 4)};
    shape.radius = shape.half.x = roll_size(random);
    shape.half_height = shape.half.y = roll_size(random);
    shape.half.z = roll_size(random);
    mat3 stretch = mat3_diagonal(shape.half);
    quat tilt = roll_rotation(random);
    for (uint32_t i = 0; i < shape.point_count; i++) {
        points[i] = rotate(tilt, mat3_apply(&stretch, roll_direction(random)));
    }
    convex result;
    vec3 centroid;
    expect_ok(chi_convex_make(&shape, memory, &result, &centroid, NULL));
    return result;
}

static double height_over_triangle(const vec3 corners[3], vec3 point) {
    vec3 normal = unit(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
    double height = fabs(dot(normal, sub(point, corners[0])));
    for (int i = 0; i < 3; i++) {
        height = most(height, dot(unit(cross(sub(corners[(i + 1) % 3], corners[i]), normal)), sub(point, corners[i])));
    }
    return height;
}

double height_over(const convex *shape, vec3 point) {
    vec3 past = sub(vec3_abs(point), shape->half);
    double height = -HUGE_VALUE;
    switch (shape->type) {
    case CHI_SHAPE_SPHERE:
    case CHI_SHAPE_CAPSULE:
        return norm((vec3){point.x, most(fabs(point.y) - shape->half_height, 0), point.z}) - shape->radius;
    case CHI_SHAPE_MESH:
        return height_over_triangle(shape->hull.vertices, point);
    case CHI_SHAPE_BOX:
        return most(past.x, most(past.y, past.z));
    case CHI_SHAPE_CYLINDER:
        return most(hypot(point.x, point.z) - shape->radius, past.y);
    default:
        for (uint32_t f = 0; f < shape->hull.face_count; f++) {
            height = most(height, dot(shape->hull.faces[f].normal, point) - shape->hull.faces[f].offset);
        }
        return height;
    }
}

double reach_along(const convex *shape, vec3 direction) {
    double along_axis = fabs(direction.y) * shape->half_height;
    double reach = -HUGE_VALUE;
    switch (shape->type) {
    case CHI_SHAPE_SPHERE:
    case CHI_SHAPE_CAPSULE:
        return along_axis + shape->radius * norm(direction);
    case CHI_SHAPE_BOX:
        return dot(vec3_abs(direction), shape->half);
    case CHI_SHAPE_CYLINDER:
        return along_axis + shape->radius * sqrt(square(direction.x) + square(direction.z));
    default:
        for (uint32_t i = 0; i < shape->hull.vertex_count; i++) {
            reach = most(reach, dot(direction, shape->hull.vertices[i]));
        }
        return reach;
    }
}
