#include "geometry/epa.h"

enum { MAX_POINTS = 64, MAX_FACES = 2 * MAX_POINTS };

/* m: the answer is refined afterwards, so it only has to lie near the right face. */
#define EXIT_PRECISION 1e-6

typedef struct facet {
    vec3 normal; /* outward */
    double offset;
    uint8_t corners[3];
} facet;

/* Grows inside b - a. It need not hold the origin at first: faces that the origin lies outside
 * have negative offsets, and so are pushed out first. */
typedef struct polytope {
    vec3 points[MAX_POINTS];
    facet facets[MAX_FACES];
    uint32_t point_count, facet_count;
} polytope;

typedef struct horizon {
    uint8_t edges[3 * MAX_FACES][2];
    uint32_t count;
} horizon;

static vec3 support(solid a, solid b, vec3 direction) {
    return sub(solid_skeleton_support(b, direction), solid_skeleton_support(a, neg(direction)));
}

static void add_facet(polytope *p, uint8_t i, uint8_t j, uint8_t k) {
    vec3 normal = unit_or(cross(sub(p->points[j], p->points[i]), sub(p->points[k], p->points[i])), ZERO);
    double offset = vec3_is_zero(normal) ? HUGE_VALUE : dot(normal, p->points[i]);
    p->facets[p->facet_count++] = (facet){normal, offset, {i, j, k}};
}

/* Of the supports on both sides, the one that lies further from `from`. */
static vec3 further_support(solid a, solid b, vec3 from, vec3 direction) {
    vec3 ahead = support(a, b, direction);
    vec3 behind = support(a, b, neg(direction));
    return dot(sub(ahead, from), direction) >= dot(sub(from, behind), direction) ? ahead : behind;
}

static void start(polytope *p, solid a, solid b, vec3 hint) {
    vec3 *points = p->points;
    points[0] = support(a, b, hint);
    points[1] = support(a, b, neg(hint));
    points[2] = further_support(a, b, points[0], perpendicular(unit(sub(points[1], points[0]))));
    vec3 normal = triangle_normal(points);
    points[3] = further_support(a, b, points[0], normal);
    uint8_t second = dot(sub(points[3], points[0]), normal) > 0 ? 2 : 1;
    uint8_t third = (uint8_t)(3 - second);
    p->point_count = 4;
    p->facet_count = 0;
    add_facet(p, 0, second, third);
    add_facet(p, second, 0, 3);
    add_facet(p, third, second, 3);
    add_facet(p, 0, third, 3);
}

/* An edge that two removed facets share is not on the horizon. */
static void toggle_edge(horizon *rim, uint8_t from, uint8_t to) {
    for (uint32_t i = 0; i < rim->count; i++) {
        if (rim->edges[i][0] == to && rim->edges[i][1] == from) {
            rim->count--;
            rim->edges[i][0] = rim->edges[rim->count][0];
            rim->edges[i][1] = rim->edges[rim->count][1];
            return;
        }
    }
    rim->edges[rim->count][0] = from;
    rim->edges[rim->count++][1] = to;
}

static bool add_point(polytope *p, vec3 point) {
    horizon rim;
    rim.count = 0;
    for (uint32_t i = p->facet_count; i-- > 0;) {
        const facet *seen = &p->facets[i];
        if (dot(seen->normal, point) - seen->offset > 1e-12) {
            for (int side = 0; side < 3; side++) {
                toggle_edge(&rim, seen->corners[side], seen->corners[(side + 1) % 3]);
            }
            p->facets[i] = p->facets[--p->facet_count];
        }
    }
    if (rim.count == 0 || p->point_count == MAX_POINTS || p->facet_count + rim.count > MAX_FACES) {
        return false;
    }
    uint8_t apex = (uint8_t)p->point_count++;
    p->points[apex] = point;
    for (uint32_t i = 0; i < rim.count; i++) {
        add_facet(p, rim.edges[i][0], rim.edges[i][1], apex);
    }
    return true;
}

vec3 chi_epa_direction(solid a, solid b, vec3 hint) {
    polytope p;
    start(&p, a, b, hint);
    vec3 best = hint;
    double least_depth = dot(p.points[0], hint);
    for (;;) {
        const facet *nearest = &p.facets[0];
        for (uint32_t i = 1; i < p.facet_count; i++) {
            nearest = p.facets[i].offset < nearest->offset ? &p.facets[i] : nearest;
        }
        if (least_depth - nearest->offset <= EXIT_PRECISION) {
            return best;
        }
        vec3 point = support(a, b, nearest->normal);
        double depth = dot(point, nearest->normal);
        if (depth < least_depth) {
            least_depth = depth;
            best = nearest->normal;
        }
        if (!add_point(&p, point)) {
            return best;
        }
    }
}
