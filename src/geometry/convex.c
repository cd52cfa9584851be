#include "geometry/convex.h"

#include "base/check.h"
#include "geometry/moments.h"

static moments hull_moments(const hull *solid, vec3 origin) {
    moments total = {0};
    for (uint32_t f = 0; f < solid->face_count; f++) {
        const uint16_t *corners = &solid->corners[solid->faces[f].first_corner];
        for (uint32_t i = 2; i < solid->faces[f].corner_count; i++) {
            add_tetrahedron(&total, sub(solid->vertices[corners[0]], origin),
                            sub(solid->vertices[corners[i - 1]], origin), sub(solid->vertices[corners[i]], origin));
        }
    }
    return total;
}

/* Moves the hull so that its centroid is the origin, and returns where that was. */
static vec3 centre_hull(hull *solid) {
    moments about_vertex = hull_moments(solid, solid->vertices[0]);
    vec3 centroid = add_scaled(solid->vertices[0], about_vertex.first, 1 / about_vertex.volume);
    for (uint32_t i = 0; i < solid->vertex_count; i++) {
        solid->vertices[i] = sub(solid->vertices[i], centroid);
    }
    for (uint32_t f = 0; f < solid->face_count; f++) {
        solid->faces[f].offset -= dot(solid->faces[f].normal, centroid);
    }
    return centroid;
}

static double smallest_part(vec3 v) { return least(v.x, least(v.y, v.z)); }

static void measure(convex *shape, vec3 half, double circumradius, double inradius) {
    shape->half = half;
    shape->circumradius = circumradius;
    shape->inradius = inradius;
    shape->core_radius = least(smallest_part(half) / 4, inradius / 2);
}

static chi_status make_hull(const chi_shape *shape, arena *memory, convex *result, vec3 *centroid, chi_error *error) {
    hull *solid = &result->hull;
    CHI_TRY(chi_hull_build(shape->points, shape->point_count, memory, solid, error));
    *centroid = centre_hull(solid);
    bounds box = BOUNDS_EMPTY;
    double circumradius = 0;
    double inradius = HUGE_VALUE;
    for (uint32_t i = 0; i < solid->vertex_count; i++) {
        box = bounds_include(box, solid->vertices[i]);
        circumradius = most(circumradius, norm(solid->vertices[i]));
    }
    for (uint32_t f = 0; f < solid->face_count; f++) {
        inradius = least(inradius, solid->faces[f].offset);
    }
    CHI_TRY(chi_check_range("the hull's inradius", inradius, MIN_SHAPE_SIZE, MAX_SHAPE_SIZE, error));
    /* The core goes by the tight box, which need not be centred on the centroid. */
    measure(result, bounds_half(box), circumradius, inradius);
    result->half = vec3_most(box.high, neg(box.low));
    return CHI_OK;
}

static chi_status check_size(const char *name, double size, chi_error *error) {
    return chi_check_range(name, size, MIN_SHAPE_SIZE, MAX_SHAPE_SIZE, error);
}

static chi_status make_box(vec3 half, convex *result, chi_error *error) {
    CHI_TRY(check_size("half.x", half.x, error));
    CHI_TRY(check_size("half.y", half.y, error));
    CHI_TRY(check_size("half.z", half.z, error));
    measure(result, half, norm(half), smallest_part(half));
    return CHI_OK;
}

static chi_status make_round(const chi_shape *shape, convex *result, chi_error *error) {
    double r = shape->radius;
    double h = shape->type == CHI_SHAPE_SPHERE ? 0 : shape->half_height;
    CHI_TRY(check_size("radius", r, error));
    if (shape->type != CHI_SHAPE_SPHERE) {
        CHI_TRY(check_size("half_height", h, error));
    }
    result->radius = r;
    result->half_height = h;
    if (shape->type == CHI_SHAPE_CYLINDER) {
        measure(result, (vec3){r, h, r}, sqrt(r * r + h * h), least(r, h));
    } else {
        measure(result, (vec3){r, h + r, r}, h + r, r);
    }
    return CHI_OK;
}

chi_status chi_convex_make(const chi_shape *shape, arena *memory, convex *result, vec3 *centroid, chi_error *error) {
    *result = (convex){.type = shape->type};
    *centroid = ZERO;
    switch (shape->type) {
    case CHI_SHAPE_SPHERE:
    case CHI_SHAPE_CAPSULE:
    case CHI_SHAPE_CYLINDER:
        return make_round(shape, result, error);
    case CHI_SHAPE_BOX:
        return make_box(shape->half, result, error);
    case CHI_SHAPE_HULL:
        return make_hull(shape, memory, result, centroid, error);
    default:
        return chi_fail(error, CHI_ERROR_ARGUMENT, "shape type %d is not a convex shape", (int)shape->type);
    }
}

double chi_convex_volume(const convex *shape) {
    double disc = PI * square(shape->radius);
    switch (shape->type) {
    case CHI_SHAPE_SPHERE:
    case CHI_SHAPE_CAPSULE:
        return disc * (2 * shape->half_height + shape->radius * 4 / 3);
    case CHI_SHAPE_CYLINDER:
        return disc * 2 * shape->half_height;
    case CHI_SHAPE_BOX:
        return 8 * shape->half.x * shape->half.y * shape->half.z;
    default:
        return hull_moments(&shape->hull, ZERO).volume;
    }
}

/* The mean of p p' over the shape. */
static mat3 covariance(const convex *shape) {
    double r = shape->radius;
    double h = shape->half_height;
    vec3 cylinder = {r * r / 4, h * h / 3, r * r / 4};
    switch (shape->type) {
    case CHI_SHAPE_SPHERE:
    case CHI_SHAPE_CAPSULE: {
        /* Each cap is half a ball moved out by h, whose own mean height is 3 r / 8. */
        vec3 caps = {r * r / 5, r * r / 5 + h * h + h * r * 3 / 4, r * r / 5};
        return mat3_diagonal(lerp(caps, cylinder, h / (h + r * 2 / 3)));
    }
    case CHI_SHAPE_CYLINDER:
        return mat3_diagonal(cylinder);
    case CHI_SHAPE_BOX:
        return mat3_diagonal((vec3){square(shape->half.x) / 3, square(shape->half.y) / 3, square(shape->half.z) / 3});
    default: {
        moments total = hull_moments(&shape->hull, ZERO);
        return mat3_scale(total.second, 1 / total.volume);
    }
    }
}

mat3 chi_convex_inertia(const convex *shape) { return inertia_from_covariance(covariance(shape)); }
