#include "geometry/simplex.h"

enum { MAX_ROUNDS = 40 };

/* m^2: nearer than this, rounding leaves no direction to speak of. */
#define TOUCHING_SQUARED 1e-20

typedef struct corner {
    vec3 point; /* of the difference */
    vec3 on_a;
    double weight;
} corner;

typedef struct simplex {
    corner corners[4];
    uint32_t count;
} simplex;

/* The point of part of a simplex that is nearest to the origin. */
typedef struct nearest {
    vec3 point;
    double squared;
    double weights[4];
} nearest;

static void try_point(nearest *best, vec3 point, const double weights[4]) {
    double squared = norm_squared(point);
    if (squared < best->squared) {
        *best = (nearest){point, squared, {weights[0], weights[1], weights[2], weights[3]}};
    }
}

static void try_edge(nearest *best, const simplex *s, uint32_t i, uint32_t j) {
    vec3 from = s->corners[i].point;
    vec3 along = sub(s->corners[j].point, from);
    double span = norm_squared(along);
    double share = span > 0 ? clamp(-dot(from, along) / span, 0, 1) : 0;
    double weights[4] = {0};
    weights[i] = 1 - share;
    weights[j] = share;
    try_point(best, add_scaled(from, along, share), weights);
}

/* Corner k is the newest. The answer is nearer than the last one, so it cannot lie on edge i-j. */
static void try_face(nearest *best, const simplex *s, uint32_t i, uint32_t j, uint32_t k) {
    vec3 apex = s->corners[k].point;
    vec3 to_i = sub(s->corners[i].point, apex);
    vec3 to_j = sub(s->corners[j].point, apex);
    vec3 normal = cross(to_i, to_j);
    double area = norm_squared(normal);
    vec3 turned = cross(apex, normal);
    double share_i = dot(to_j, turned);
    double share_j = -dot(to_i, turned);
    if (share_i > 0 && share_j > 0 && share_i + share_j < area) {
        double inverse = 1 / area;
        double weights[4] = {0};
        weights[i] = share_i * inverse;
        weights[j] = share_j * inverse;
        weights[k] = 1 - weights[i] - weights[j];
        try_point(best, mul(normal, dot(normal, apex) * inverse), weights);
        return;
    }
    try_edge(best, s, i, k);
    try_edge(best, s, j, k);
}

/* False if the origin is inside. */
static bool try_tetrahedron(nearest *best, const simplex *s) {
    vec3 apex = s->corners[3].point;
    bool outside = false;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t j = (i + 1) % 3;
        vec3 normal = cross(sub(s->corners[i].point, apex), sub(s->corners[j].point, apex));
        double inward = dot(normal, sub(s->corners[(i + 2) % 3].point, apex));
        if (dot(normal, apex) * inward >= 0) {
            outside = true;
            try_face(best, s, i, j, 3);
        }
    }
    return outside;
}

static void keep_weighted(simplex *s, const double weights[4]) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        if (weights[i] > 0) {
            s->corners[kept] = s->corners[i];
            s->corners[kept++].weight = weights[i];
        }
    }
    s->count = kept;
}

static corner support(solid a, solid b, vec3 shift, vec3 axis) {
    vec3 on_a = solid_skeleton_support(a, neg(axis));
    return (corner){add(sub(on_a, solid_skeleton_support(b, axis)), shift), on_a, 1};
}

bool chi_skeleton_distance(solid a, solid b, vec3 shift, vec3 hint, double reach, gap *result) {
    simplex s;
    s.corners[0] = support(a, b, shift, hint);
    s.count = 1;
    nearest best = {s.corners[0].point, norm_squared(s.corners[0].point), {1}};
    result->separation = dot(best.point, hint);
    result->normal = hint;
    for (int round = 0; round < MAX_ROUNDS && result->separation <= reach; round++) {
        if (best.squared < TOUCHING_SQUARED) {
            return false;
        }
        double distance = sqrt(best.squared);
        vec3 axis = mul(best.point, 1 / distance);
        s.corners[s.count] = support(a, b, shift, axis);
        double separation = dot(s.corners[s.count].point, axis);
        if (separation >= result->separation) {
            result->separation = separation;
            result->normal = axis;
        }
        if (distance - result->separation <= GAP_PRECISION || separation > reach) {
            break;
        }
        double before = best.squared;
        if (s.count == 1) {
            try_edge(&best, &s, 0, 1);
        } else if (s.count == 2) {
            try_face(&best, &s, 0, 1, 2);
        } else if (!try_tetrahedron(&best, &s)) {
            return false;
        }
        if (!(best.squared < before)) {
            break;
        }
        s.count++;
        keep_weighted(&s, best.weights);
    }
    result->point = ZERO;
    for (uint32_t i = 0; i < s.count; i++) {
        result->point = add_scaled(result->point, s.corners[i].on_a, s.corners[i].weight);
    }
    return result->separation > 0;
}
