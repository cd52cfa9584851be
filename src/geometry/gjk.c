#include "geometry/gjk.h"

enum { MAX_ROUNDS = 40 };

/* m^2: nearer than this, rounding leaves no direction to speak of. */
#define TOUCHING_SQUARED 1e-20

/* The two skeletons in the first one's frame, where its support needs no transform. */
typedef struct difference {
    const convex *a, *b;
    transform b_at;
    vec3 triangle[3]; /* if that is what b is */
} difference;

typedef struct corner {
    vec3 point; /* of the difference */
    vec3 on_a;
} corner;

/* The point of a simplex that is nearest to the origin. It is nearer than the last one, so it has
 * some weight on the newest corner, and these on at most two others. */
typedef struct nearest {
    vec3 point;
    double squared;
    uint32_t others[2];
    double weights[2];
} nearest;

static void set_difference(solid a, solid b, vec3 shift, difference *both) {
    transform shifted = {a.at->axes, add(a.at->origin, shift)};
    both->a = a.shape;
    both->b = b.shape;
    both->b_at = transform_between(&shifted, b.at);
    for (int i = 0; i < 3; i++) {
        both->triangle[i] =
            b.shape->type == CHI_SHAPE_MESH ? transform_apply(&both->b_at, b.shape->hull.vertices[i]) : ZERO;
    }
}

static inline corner support(const difference *both, vec3 axis) {
    vec3 on_a = skeleton_support(both->a, neg(axis));
    if (both->b->type == CHI_SHAPE_MESH) {
        const vec3 *best = both->triangle + (dot(both->triangle[1], axis) > dot(both->triangle[0], axis));
        best = dot(both->triangle[2], axis) > dot(*best, axis) ? &both->triangle[2] : best;
        return (corner){sub(on_a, *best), on_a};
    }
    return (corner){sub(on_a, solid_skeleton_support((solid){both->b, &both->b_at}, axis)), on_a};
}

static inline void try_edge(nearest *best, vec3 apex, vec3 along, uint32_t other) {
    double span = norm_squared(along);
    double share = span > 0 ? clamp(-dot(apex, along) / span, 0, 1) : 0;
    vec3 point = add_scaled(apex, along, share);
    double squared = norm_squared(point);
    if (squared < best->squared) {
        *best = (nearest){point, squared, {other, other}, {share, 0}};
    }
}

static void try_face(nearest *best, vec3 apex, const vec3 *edges, uint32_t i, uint32_t j) {
    vec3 normal = cross(edges[i], edges[j]);
    double area = norm_squared(normal);
    vec3 turned = cross(apex, normal);
    double share_i = dot(edges[j], turned);
    double share_j = -dot(edges[i], turned);
    if (share_i > 0 && share_j > 0 && share_i + share_j < area) {
        double inverse = 1 / area;
        vec3 point = mul(normal, dot(normal, apex) * inverse);
        double squared = norm_squared(point);
        if (squared < best->squared) {
            *best = (nearest){point, squared, {i, j}, {share_i * inverse, share_j * inverse}};
        }
        return;
    }
    try_edge(best, apex, edges[i], i);
    try_edge(best, apex, edges[j], j);
}

/* False if the origin is inside. */
static bool try_tetrahedron(nearest *best, vec3 apex, const vec3 edges[3]) {
    const vec3 normals[3] = {cross(edges[0], edges[1]), cross(edges[1], edges[2]), cross(edges[2], edges[0])};
    double volume = dot(normals[0], edges[2]);
    bool outside = false;
    for (uint32_t i = 0; i < 3; i++) {
        if (dot(normals[i], apex) * volume >= 0) {
            outside = true;
            try_face(best, apex, edges, i, i == 2 ? 0 : i + 1);
        }
    }
    return outside;
}

/* The newest corner comes first. */
typedef struct simplex {
    corner corners[3];
    double weights[3];
    uint32_t count;
} simplex;

static bool try_simplex(nearest *best, vec3 apex, const simplex *kept) {
    vec3 edges[3];
    for (uint32_t i = 0; i < kept->count; i++) {
        edges[i] = sub(kept->corners[i].point, apex);
    }
    if (kept->count == 3) {
        return try_tetrahedron(best, apex, edges);
    }
    if (kept->count == 2) {
        try_face(best, apex, edges, 0, 1);
    } else {
        try_edge(best, apex, sub(kept->corners[0].point, apex), 0);
    }
    return true;
}

static void keep_weighted(simplex *kept, const corner *newest, const nearest *best) {
    corner first = kept->corners[best->others[0]];
    kept->corners[2] = kept->corners[best->others[1]];
    kept->corners[1] = first;
    kept->corners[0] = *newest;
    kept->weights[0] = 1 - best->weights[0] - best->weights[1];
    kept->weights[1] = best->weights[0];
    kept->weights[2] = best->weights[1];
    kept->count = 1 + (uint32_t)(best->weights[0] > 0) + (uint32_t)(best->weights[1] > 0);
}

bool chi_gjk_distance(solid a, solid b, vec3 shift, vec3 hint, double reach, gap *result) {
    difference both;
    set_difference(a, b, shift, &both);
    vec3 normal = mat3_unapply(&a.at->axes, hint);
    simplex kept;
    kept.corners[0] = support(&both, normal);
    kept.weights[0] = 1;
    kept.count = 1;
    nearest best = {kept.corners[0].point, norm_squared(kept.corners[0].point), {0, 0}, {0, 0}};
    double bound = dot(best.point, normal);
    bool apart = true;
    for (int round = 0; round < MAX_ROUNDS && bound <= reach; round++) {
        double before = best.squared;
        apart = before >= TOUCHING_SQUARED;
        if (!apart) {
            break;
        }
        double distance = sqrt(before);
        vec3 axis = mul(best.point, 1 / distance);
        corner newest = support(&both, axis);
        double separation = dot(newest.point, axis);
        if (separation >= bound) {
            bound = separation;
            normal = axis;
        }
        if (distance - bound <= GAP_PRECISION || separation > reach) {
            break;
        }
        apart = try_simplex(&best, newest.point, &kept);
        if (!apart || !(best.squared < before)) {
            break;
        }
        keep_weighted(&kept, &newest, &best);
    }
    vec3 point = ZERO;
    for (uint32_t i = 0; i < kept.count; i++) {
        point = add_scaled(point, kept.corners[i].on_a, kept.weights[i]);
    }
    *result = (gap){bound, mat3_apply(&a.at->axes, normal), transform_apply(a.at, point)};
    return apart && bound > 0;
}
