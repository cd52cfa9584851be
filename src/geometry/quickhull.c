#include "geometry/quickhull.h"

#include "base/error.h"

#define GRID_STEPS 1073741824.0 /* 2^30: a cross product of differences then fits 62 bits */
#define FLATNESS 1e-5           /* of the extent: anything thinner is a plane and its rounding errors */
#define WIDE_TOLERANCE 2e-6     /* of the extent: some 30 roundings of a model's single-precision points */
#define THIN_TOLERANCE 1e-3     /* of the thickness, so that a sheet keeps its two sides apart */
#define CORNER_BIAS 1e-4        /* see `prominence` */

/* A point that may yet become a vertex. Lengths are in grid steps. */
typedef struct candidate {
    vec3 point;
    grid_point on_grid;
    uint32_t triangle; /* one that it lies above */
    double height;
} candidate;

typedef struct growth {
    quickhull *surface;
    const chi_allocator *allocator;
    candidate *candidates;
    uint32_t count;
    vec3 centre;
    double step; /* m */
} growth;

static grid_point grid_sub(grid_point a, grid_point b) { return (grid_point){a.x - b.x, a.y - b.y, a.z - b.z}; }

static grid_point grid_cross(grid_point a, grid_point b) {
    return (grid_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The sign is exact. The product needs 93 bits, so it is summed in two halves. */
static double height_above(const quickhull *surface, const hull_triangle *triangle, grid_point point) {
    const int64_t half = INT64_C(1) << 31U;
    grid_point n = triangle->normal;
    grid_point d = grid_sub(point, surface->on_grid[triangle->corners[0]]);
    int64_t low = n.x % half * d.x + n.y % half * d.y + n.z % half * d.z;
    int64_t high = n.x / half * d.x + n.y / half * d.y + n.z / half * d.z + low / half;
    return ((double)high * (double)half + (double)(low % half)) / triangle->normal_length;
}

static bool comes_before(vec3 a, vec3 b) {
    if (a.x != b.x) {
        return a.x < b.x;
    }
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

/* Of many points at much the same height, as on a face, this favours the corners. */
static double prominence(const growth *work, const candidate *point) {
    return point->height + CORNER_BIAS / GRID_STEPS * norm_squared(sub(grid_vector(point->on_grid), work->centre));
}

/* NULL if no candidate is higher than `floor`. Ties go by position, never by the order of input. */
static const candidate *most_prominent(const growth *work, double floor) {
    const candidate *best = NULL;
    double best_score = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        const candidate *point = &work->candidates[i];
        double score = prominence(work, point);
        if (point->height > floor &&
            (!best || score > best_score || (score == best_score && comes_before(point->point, best->point)))) {
            best = point;
            best_score = score;
        }
    }
    return best;
}

static bool lay_on_grid(growth *work, const vec3 *points) {
    bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < work->count; i++) {
        box = bounds_include(box, points[i]);
    }
    vec3 size = sub(box.high, box.low);
    work->step = most(size.x, most(size.y, size.z)) / GRID_STEPS;
    if (work->step < 1e-60) {
        return false;
    }
    work->centre = mul(size, 0.5 / work->step);
    for (uint32_t i = 0; i < work->count; i++) {
        vec3 steps = add_scaled(splat(0.5), sub(points[i], box.low), 1 / work->step);
        /* Adding zero turns -0 into 0, which ties could not tell apart. */
        work->candidates[i] = (candidate){.point = add(points[i], ZERO),
                                          .on_grid = {(int64_t)steps.x, (int64_t)steps.y, (int64_t)steps.z}};
    }
    return true;
}

static uint32_t add_vertex(quickhull *surface, const candidate *point) {
    surface->vertices[surface->vertex_count] = point->point;
    surface->on_grid[surface->vertex_count] = point->on_grid;
    return surface->vertex_count++;
}

static bool add_triangle(growth *work, hull_triangle triangle) {
    const grid_point *at = work->surface->on_grid;
    grid_point first = at[triangle.corners[0]];
    triangle.normal = grid_cross(grid_sub(at[triangle.corners[1]], first), grid_sub(at[triangle.corners[2]], first));
    triangle.normal_length = norm(grid_vector(triangle.normal));
    return LIST_PUSH(work->allocator, &work->surface->triangles, triangle);
}

/* Picks four vertices, each the furthest from the point, line or plane of those before. Returns the
 * last one's height, or 0 if the points are flat. */
static double pick_simplex(growth *work) {
    vec3 origin = work->centre;
    vec3 axes[2] = {ZERO, ZERO};
    double height = 0;
    for (int picked = 0; picked < 4; picked++) {
        for (uint32_t i = 0; i < work->count; i++) {
            candidate *point = &work->candidates[i];
            point->height = norm(reject(reject(sub(grid_vector(point->on_grid), origin), axes[0]), axes[1]));
        }
        const candidate *best = most_prominent(work, FLATNESS * GRID_STEPS);
        if (!best) {
            return 0;
        }
        add_vertex(work->surface, best);
        height = best->height;
        if (picked == 0) {
            origin = grid_vector(best->on_grid);
        } else if (picked < 3) {
            axes[picked - 1] = unit(reject(sub(grid_vector(best->on_grid), origin), axes[0]));
        }
    }
    return height;
}

/* Hands the candidates above triangles that are gone to those from `first` on, or drops them. */
static void reassign(growth *work, uint32_t first) {
    const quickhull *surface = work->surface;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        candidate point = work->candidates[i];
        if (first == 0 || surface->triangles.items[point.triangle].removed) {
            point.height = 0;
            for (uint32_t t = first; t < surface->triangles.count; t++) {
                const hull_triangle *triangle = &surface->triangles.items[t];
                double height = triangle->removed ? 0 : height_above(surface, triangle, point.on_grid);
                if (height > point.height) {
                    point.height = height;
                    point.triangle = t;
                }
            }
        }
        if (point.height > 0) {
            work->candidates[kept++] = point;
        }
    }
    work->count = kept;
}

/* Joins `apex` to an edge of the hole. The new triangle's other two neighbours are set later. */
static bool span_edge(growth *work, uint32_t from, uint32_t to, uint32_t outside, uint32_t apex) {
    hull_triangle *kept = &work->surface->triangles.items[outside];
    for (int side = 0; side < 3; side++) {
        if (kept->corners[side] == to) {
            kept->neighbours[side] = (uint32_t)work->surface->triangles.count;
        }
    }
    return add_triangle(work, (hull_triangle){.corners = {from, to, apex}, .neighbours = {outside}});
}

static void link_cone(quickhull *surface, uint32_t first) {
    hull_triangle *triangles = surface->triangles.items;
    for (uint32_t t = first; t < surface->triangles.count; t++) {
        for (uint32_t next = first; next < surface->triangles.count; next++) {
            if (triangles[next].corners[0] == triangles[t].corners[1]) {
                triangles[t].neighbours[1] = next;
                triangles[next].neighbours[2] = t;
            }
        }
    }
}

/* Replaces the triangles that `apex` sees with a cone from their rim. */
static bool raise_cone(growth *work, uint32_t apex) {
    quickhull *surface = work->surface;
    uint32_t first = (uint32_t)surface->triangles.count;
    for (uint32_t t = 0; t < first; t++) {
        hull_triangle *triangle = &surface->triangles.items[t];
        triangle->removed = triangle->removed || height_above(surface, triangle, surface->on_grid[apex]) > 0;
    }
    for (uint32_t t = 0; t < first; t++) {
        hull_triangle kept = surface->triangles.items[t];
        for (int side = 0; side < 3 && !kept.removed; side++) {
            if (surface->triangles.items[kept.neighbours[side]].removed &&
                !span_edge(work, kept.corners[(side + 1) % 3], kept.corners[side], t, apex)) {
                return false;
            }
        }
    }
    link_cone(surface, first);
    return true;
}

static chi_status grow(growth *work, const vec3 *points, uint32_t vertex_limit, chi_error *error) {
    quickhull *surface = work->surface;
    double thickness = lay_on_grid(work, points) ? pick_simplex(work) : 0;
    if (thickness == 0) {
        return chi_fail(error, CHI_ERROR_ARGUMENT, "the hull is flat: its points lie in one plane");
    }
    double tolerance = least(WIDE_TOLERANCE * GRID_STEPS, THIN_TOLERANCE * thickness);
    surface->tolerance = tolerance * work->step;
    /* Two triangles back to back are a closed surface, of which the fourth vertex sees one. */
    if (!add_triangle(work, (hull_triangle){.corners = {0, 1, 2}, .neighbours = {1, 1, 1}}) ||
        !add_triangle(work, (hull_triangle){.corners = {0, 2, 1}}) || !raise_cone(work, 3)) {
        return chi_out_of_memory(error);
    }
    reassign(work, 0);
    for (;;) {
        const candidate *next = most_prominent(work, tolerance);
        if (!next || surface->vertex_count == vertex_limit) {
            surface->complete = !next;
            return CHI_OK;
        }
        uint32_t first = (uint32_t)surface->triangles.count;
        if (!raise_cone(work, add_vertex(surface, next))) {
            return chi_out_of_memory(error);
        }
        reassign(work, first);
    }
}

chi_status chi_quickhull(const vec3 *points, uint32_t count, uint32_t vertex_limit, const chi_allocator *allocator,
                         quickhull *result, chi_error *error) {
    result->vertex_count = 0;
    result->triangles.count = 0;
    growth work = {.surface = result, .allocator = allocator, .count = count};
    work.candidates = chi_allocate(allocator, count, sizeof(candidate));
    if (!work.candidates) {
        return chi_out_of_memory(error);
    }
    chi_status status = grow(&work, points, vertex_limit, error);
    chi_release(allocator, work.candidates);
    return status;
}
