#include "import/car/shapes.h"

#include "base/trigonometry.h"
#include "geometry/hull.h"

enum {
    RAYS = 720,           /* at the rim of a 26 mm wheel they are 0.11 mm apart */
    MAX_HULL_CORNERS = 48 /* past this, a hull costs more in every frame than its detail is worth */
};

/* An outline is round if its least radius is this share of its greatest. A regular polygon has cos(pi / sides):
 * 0.966 for twelve sides, which is how modellers draw a circle cheaply, and 0.959 for eleven. */
#define ROUND_SHARE 0.962

/* The shadow that a mesh casts along Y: how far it reaches along each of the rays from the axis. */
typedef struct silhouette {
    vec3 rays[RAYS];
    double radii[RAYS];
    double narrowest, widest; /* m from the axis */
    double bottom, top;       /* m along it */
} silhouette;

static double radius_of(vec3 point) { return sqrt(point.x * point.x + point.z * point.z); }

/* In rays, from -RAYS / 2 to RAYS / 2. */
static double bearing(vec3 point) { return chi_arctangent(point.z, point.x) * RAYS / (2 * PI); }

static int wrap_ray(int ray) { return (ray + 2 * RAYS) % RAYS; }

static void edge_of(const gltf_triangles *mesh, uint32_t edge, vec3 *from, vec3 *to) {
    *from = mesh->points[mesh->indices[edge]];
    *to = mesh->points[mesh->indices[edge % 3 == 2 ? edge - 2 : edge + 1]];
}

/* The rim of a shadow consists of the shadows of edges. A ray meets the line from a to b at (a x b) / (ray x (b - a)).
 */
static void trace_edge(silhouette *shadow, vec3 a, vec3 b) {
    double area = cross(b, a).y;
    double first = bearing(area > 0 ? a : b);
    double last = bearing(area > 0 ? b : a);
    last += last < first - RAYS / 4.0 ? RAYS : 0;
    double furthest = most(radius_of(a), radius_of(b));
    /* The margin gives a ray through a corner to both of its edges. */
    for (int ray = -(int)chi_floor(1e-6 - first); ray <= last + 1e-6; ray++) {
        double divisor = fabs(cross(sub(b, a), shadow->rays[wrap_ray(ray)]).y);
        if (divisor > 0) {
            double *radius = &shadow->radii[wrap_ray(ray)];
            *radius = most(*radius, least(fabs(area) / divisor, furthest));
        }
    }
}

static void trace_outline(const gltf_triangles *mesh, silhouette *shadow) {
    for (int i = 0; i < RAYS; i++) {
        sine_cosine turn = chi_sine_cosine(2 * PI * i / RAYS);
        shadow->rays[i] = (vec3){turn.cosine, 0, turn.sine};
    }
    for (uint32_t edge = 0; edge < 3 * mesh->triangle_count; edge++) {
        vec3 from, to;
        edge_of(mesh, edge, &from, &to);
        trace_edge(shadow, from, to);
    }
    shadow->narrowest = shadow->bottom = HUGE_VALUE;
    shadow->top = -HUGE_VALUE;
    for (int i = 0; i < RAYS; i++) {
        shadow->narrowest = least(shadow->narrowest, shadow->radii[i]);
    }
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        shadow->widest = most(shadow->widest, radius_of(mesh->points[i]));
        shadow->bottom = least(shadow->bottom, mesh->points[i].y);
        shadow->top = most(shadow->top, mesh->points[i].y);
    }
}

/* Whether the outline anywhere falls short of a chord by more than a round one may fall short of its circle.
 * The chord between radii r and s crosses the ray midway, at an angle a from each, at 2 r s cos(a) / (r + s). */
static bool is_dented(const silhouette *shadow) {
    double tolerance = (1 - ROUND_SHARE) * shadow->widest;
    for (int ray = 0; ray < RAYS; ray++) {
        for (int spread = 1; spread < RAYS / 4; spread++) {
            double r = shadow->radii[wrap_ray(ray - spread)];
            double s = shadow->radii[wrap_ray(ray + spread)];
            if (2 * r * s * shadow->rays[spread].x > (shadow->radii[ray] + tolerance) * (r + s)) {
                return true;
            }
        }
    }
    return false;
}

static void add_cylinder(const silhouette *shadow, double radius, fitted_shapes *result) {
    double half_height = (shadow->top - shadow->bottom) / 2;
    if (least(radius, half_height) >= MIN_SHAPE_SIZE) {
        result->positions[result->count] = (vec3){0, shadow->bottom + half_height, 0};
        result->shapes[result->count++] =
            (chi_shape){.type = CHI_SHAPE_CYLINDER, .radius = radius, .half_height = half_height};
    }
}

/* Points that enclose no volume add nothing. */
static chi_status add_hull(const vec3 *points, uint32_t count, arena *memory, fitted_shapes *result, chi_error *error) {
    hull corners;
    chi_status status = chi_hull_approximate(points, count, MAX_HULL_CORNERS, memory, &corners, NULL);
    if (status == CHI_OK) {
        result->shapes[result->count++] =
            (chi_shape){.type = CHI_SHAPE_HULL, .points = corners.vertices, .point_count = corners.vertex_count};
    }
    return status == CHI_ERROR_MEMORY ? chi_out_of_memory(error) : CHI_OK;
}

/* A lobe is a run of rays that reach clearly past the core. */
static double lobe_radius(const silhouette *shadow) { return shadow->narrowest / ROUND_SHARE; }
static bool in_lobe(const silhouette *shadow, int ray) { return shadow->radii[wrap_ray(ray)] > lobe_radius(shadow); }
static bool starts_lobe(const silhouette *shadow, int ray) { return in_lobe(shadow, ray) && !in_lobe(shadow, ray - 1); }

static uint32_t count_lobes(const silhouette *shadow) {
    uint32_t count = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        count += starts_lobe(shadow, ray);
    }
    return count;
}

/* Writes the corners of the lobes: the points beyond the lobe radius, and each place where an edge crosses that
 * radius, drawn in to the core. There are at most three for each edge. */
static uint32_t find_lobe_points(const gltf_triangles *mesh, const silhouette *shadow, vec3 *points) {
    uint32_t count = 0;
    for (uint32_t edge = 0; edge < 3 * mesh->triangle_count; edge++) {
        vec3 from, to;
        edge_of(mesh, edge, &from, &to);
        vec3 start = {from.x, 0, from.z};
        vec3 along = {to.x - from.x, 0, to.z - from.z};
        double excess = norm_squared(start) - square(lobe_radius(shadow));
        double discriminant = square(dot(start, along)) - norm_squared(along) * excess;
        if (excess > 0) {
            points[count++] = from;
        }
        for (int sign = -1; discriminant > 0 && sign <= 1; sign += 2) {
            double share = (sign * sqrt(discriminant) - dot(start, along)) / norm_squared(along);
            if (share >= 0 && share <= 1) {
                vec3 crossing = lerp(from, to, share);
                points[count++] = (vec3){crossing.x * ROUND_SHARE, crossing.y, crossing.z * ROUND_SHARE};
            }
        }
    }
    return count;
}

/* Moves the points of the lobe that starts at ray `first` to the front, and counts them. */
static uint32_t gather_lobe(const silhouette *shadow, int first, vec3 *points, uint32_t count) {
    int length = 0;
    while (in_lobe(shadow, first + length)) {
        length++;
    }
    uint32_t gathered = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec3 point = points[i];
        /* The lobe begins between its first ray and the one before. */
        if (wrap_ray((int)chi_floor(bearing(point)) + 1 - first) <= length) {
            points[i] = points[gathered];
            points[gathered++] = point;
        }
    }
    return gathered;
}

static chi_status add_lobes(const gltf_triangles *mesh, const silhouette *shadow, arena *memory, fitted_shapes *result,
                            chi_error *error) {
    vec3 *points = ARENA_RESERVE(memory, vec3, 9 * (size_t)mesh->triangle_count);
    if (!points) {
        return chi_out_of_memory(error);
    }
    uint32_t count = find_lobe_points(mesh, shadow, points);
    for (int ray = 0; ray < RAYS; ray++) {
        if (starts_lobe(shadow, ray)) {
            CHI_TRY(add_hull(points, gather_lobe(shadow, ray, points, count), memory, result, error));
        }
    }
    return CHI_OK;
}

chi_status chi_fit_shapes(const gltf_triangles *mesh, shape_fit fit, arena *memory, fitted_shapes *result,
                          chi_error *error) {
    *result = (fitted_shapes){0};
    if (fit != FIT_HULL) {
        silhouette *shadow = ARENA_NEW(memory, silhouette, 1);
        if (!shadow) {
            return chi_out_of_memory(error);
        }
        trace_outline(mesh, shadow);
        if (fit == FIT_CYLINDER || (fit == FIT_ANY && shadow->narrowest >= ROUND_SHARE * shadow->widest)) {
            add_cylinder(shadow, shadow->widest, result);
            return CHI_OK;
        }
        if (shadow->narrowest >= MIN_SHAPE_SIZE && count_lobes(shadow) <= CAR_MAX_LOBES && is_dented(shadow)) {
            add_cylinder(shadow, shadow->narrowest, result);
            return add_lobes(mesh, shadow, memory, result, error);
        }
    }
    return add_hull(mesh->points, mesh->point_count, memory, result, error);
}
