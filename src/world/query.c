#include "world/query.h"

#include "base/check.h"
#include "base/float_mode.h"
#include "geometry/ray.h"
#include "geometry/sweep.h"
#include "model/limits.h"
#include "world/traversal.h"

/* m: how far short of touching a shape cast may stop. */
#define CAST_TOLERANCE 1e-6

static const chi_hit no_hit = {.collider = {CHI_NONE}, .body = {CHI_NONE}, .fraction = 1};

typedef struct cast {
    traversal search; /* first, so that a visitor can get from it to the rest */
    convex shape;
    transform start;
    chi_hit hit;
} cast;

/* Ties go to the lowest id, whatever the order of the search. */
static void offer_hit(cast *work, uint32_t collider, double fraction, vec3 point, vec3 normal) {
    chi_hit *best = &work->hit;
    if (fraction < best->fraction || (fraction == best->fraction && collider < best->collider.index)) {
        *best = (chi_hit){.collider = {collider},
                          .body = {work->search.world->model->colliders[collider].body},
                          .fraction = fraction,
                          .point = point,
                          .normal = normal};
        work->search.until = fraction;
    }
}

static void try_ray(traversal *search, uint32_t collider, solid target) {
    ray line = {transform_unapply(target.at, search->origin), mat3_unapply(&target.at->axes, search->translation)};
    ray_hit found;
    if (chi_ray_convex(&line, target.shape, &found)) {
        offer_hit((cast *)search, collider, found.fraction,
                  add_scaled(search->origin, search->translation, found.fraction),
                  mat3_apply(&target.at->axes, found.normal));
    }
}

static void try_shape(traversal *search, uint32_t collider, solid target) {
    cast *work = (cast *)search;
    vec3 hint = unit(neg(search->translation));
    sweep_hit found = {0, chi_distance((solid){&work->shape, &work->start}, target, hint, HUGE_VALUE)};
    transform end = {work->start.axes, add(search->origin, search->translation)};
    sweep moving = {.a = {&work->shape, &work->start, &end, NULL, NULL},
                    .b = {target.shape, target.at, target.at, NULL, NULL},
                    .duration = 1,
                    .tolerance = CAST_TOLERANCE};
    bool starts_inside = found.gap.separation < -CAST_TOLERANCE;
    if (starts_inside || chi_sweep(&moving, 0, 1, found.gap.normal, &found)) {
        vec3 point = add_scaled(found.gap.point, found.gap.normal, -found.gap.separation);
        offer_hit(work, collider, found.time, point, found.gap.normal);
    }
}

static chi_status check_cast(const chi_world *world, vec3 translation, const chi_hit *hit, chi_error *error) {
    CHI_TRY(check_present("the world", world, error));
    CHI_TRY(check_present("hit", hit, error));
    return chi_check_vector("translation", translation, 2 * MAX_COORDINATE, error);
}

chi_status chi_world_cast_ray(const chi_world *world, chi_point origin, chi_vec3 translation, uint32_t mask,
                              chi_hit *hit, chi_error *error) {
    USE_STANDARD_FLOAT_MODE();
    CHI_TRY(check_cast(world, translation, hit, error));
    CHI_TRY(chi_check_vector("origin", origin, MAX_COORDINATE, error));
    cast work = {{world, mask, origin, translation, ZERO, 1, try_ray}, .hit = no_hit};
    chi_traverse(&work.search);
    *hit = work.hit;
    return CHI_OK;
}

/* A hull's points serve as they are, since gaps and sweeps ask only for the furthest of them.
 * That spares an allocation, and lets the hull be flat. */
static chi_status borrow_hull(const chi_shape *shape, convex *result, chi_error *error) {
    CHI_TRY(chi_check_whole("point_count", shape->point_count, 1, UINT32_MAX, error));
    CHI_TRY(chi_check_points("points", shape->points, shape->point_count, MAX_SHAPE_SIZE, error));
    *result = (convex){.type = CHI_SHAPE_HULL, .hull = {(vec3 *)shape->points, .vertex_count = shape->point_count}};
    for (uint32_t i = 0; i < shape->point_count; i++) {
        result->half = vec3_most(result->half, vec3_abs(shape->points[i]));
        result->circumradius = most(result->circumradius, norm(shape->points[i]));
    }
    return CHI_OK;
}

static chi_status traverse_with_shape(cast *work, const chi_shape *shape, chi_pose pose, chi_error *error) {
    USE_STANDARD_FLOAT_MODE();
    CHI_TRY(check_present("the shape", shape, error));
    CHI_TRY(CHECK_RESERVED(shape, error));
    CHI_TRY(chi_check_vector("pose.position", pose.position, MAX_COORDINATE, error));
    CHI_TRY(chi_check_rotation("pose.rotation", &pose.rotation, error));
    convex *made = &work->shape;
    vec3 centroid;
    CHI_TRY(shape->type == CHI_SHAPE_HULL ? borrow_hull(shape, made, error)
                                          : chi_convex_make(shape, NULL, made, &centroid, error));
    work->start = transform_from_pose(pose);
    work->search.origin = pose.position;
    work->search.half = bounds_half(solid_bounds((solid){made, &work->start}));
    chi_traverse(&work->search);
    return CHI_OK;
}

chi_status chi_world_cast_shape(const chi_world *world, const chi_shape *shape, chi_pose pose, chi_vec3 translation,
                                uint32_t mask, chi_hit *hit, chi_error *error) {
    CHI_TRY(check_cast(world, translation, hit, error));
    cast work = {{world, mask, ZERO, translation, ZERO, 1, try_shape}, .hit = no_hit};
    CHI_TRY(traverse_with_shape(&work, shape, pose, error));
    *hit = work.hit;
    return CHI_OK;
}

/* A mesh collider is met once for each triangle, and there is nowhere to mark it. So their ids are found in order, a
 * page at a time. Any other is met once, and is counted along with the first page. */
enum { PAGE_IDS = 64 };

typedef struct census {
    cast still; /* first, as above */
    uint32_t lowest;
    uint32_t page[PAGE_IDS], count;
    chi_collider_id *kept; /* the lowest ids so far, as a binary heap with the highest on top */
    uint32_t capacity, total;
} census;

/* Puts an id in place of the heap's top. */
static void sink(chi_collider_id *heap, uint32_t count, uint32_t id) {
    uint32_t place = 0;
    for (uint32_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1].index > heap[child].index;
        if (heap[child].index <= id) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place].index = id;
}

static void keep(census *work, uint32_t collider) {
    uint32_t place = work->total++;
    if (place < work->capacity) {
        for (; place > 0 && work->kept[(place - 1) / 2].index < collider; place = (place - 1) / 2) {
            work->kept[place] = work->kept[(place - 1) / 2];
        }
        work->kept[place].index = collider;
    } else if (work->capacity && collider < work->kept[0].index) {
        sink(work->kept, work->capacity, collider);
    }
}

static bool overlaps(const census *work, solid target) {
    return chi_solids_overlap((solid){&work->still.shape, &work->still.start}, target);
}

static void try_overlap(traversal *search, uint32_t collider, solid target) {
    census *work = (census *)search;
    if (target.shape->type != CHI_SHAPE_MESH) {
        if (work->lowest == 0 && overlaps(work, target)) {
            keep(work, collider);
        }
        return;
    }
    uint32_t place = 0;
    while (place < work->count && work->page[place] < collider) {
        place++;
    }
    bool wanted =
        collider >= work->lowest && place < PAGE_IDS && (place == work->count || work->page[place] != collider);
    if (wanted && overlaps(work, target)) {
        work->count += work->count < PAGE_IDS;
        for (uint32_t i = work->count - 1; i > place; i--) {
            work->page[i] = work->page[i - 1];
        }
        work->page[place] = collider;
    }
}

chi_status chi_world_overlap(const chi_world *world, const chi_shape *shape, chi_pose pose, uint32_t mask,
                             chi_collider_id *colliders, uint32_t capacity, uint32_t *count, chi_error *error) {
    CHI_TRY(check_present("the world", world, error));
    CHI_TRY(check_present("count", count, error));
    CHI_TRY(capacity ? check_present("colliders", colliders, error) : CHI_OK);
    census work = {
        .still = {.search = {world, mask, ZERO, ZERO, ZERO, 1, try_overlap}}, .kept = colliders, .capacity = capacity};
    do {
        work.count = 0;
        CHI_TRY(traverse_with_shape(&work.still, shape, pose, error));
        for (uint32_t i = 0; i < work.count; i++) {
            keep(&work, work.page[i]);
        }
        work.lowest = work.page[PAGE_IDS - 1] + 1;
    } while (work.count == PAGE_IDS);
    /* Heapsort. */
    for (uint32_t left = work.total < capacity ? work.total : capacity; left-- > 1;) {
        uint32_t last = colliders[left].index;
        colliders[left] = colliders[0];
        sink(colliders, left, last);
    }
    *count = work.total;
    return CHI_OK;
}

static void end_at_overlap(traversal *search, uint32_t collider, solid target) {
    (void)collider;
    const cast *still = (cast *)search;
    if (chi_solids_overlap((solid){&still->shape, &still->start}, target)) {
        search->until = -1;
    }
}

bool chi_is_clear(const chi_world *world, const chi_shape *shape, chi_pose pose, uint32_t mask) {
    cast still = {.search = {world, mask, ZERO, ZERO, ZERO, 1, end_at_overlap}};
    return traverse_with_shape(&still, shape, pose, NULL) == CHI_OK && still.search.until > 0;
}
