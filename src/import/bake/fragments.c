/* The entity's box is halved again and again across its longest side. A fragment is the hull of what the entity has
 * within one of the cells, so an arch falls into legs and a lintel, not into blocks that fill its opening. */
#include "import/bake/fragments.h"

#include <string.h>

enum {
    DIRECTIONS = 125,    /* -2 to 2 along each axis */
    PROXY_VERTICES = 24, /* debris needs no more, and each one costs in every contact */
    OUTER_HULL_VERTICES = 128,
    BOX_CORNERS = 8,
    CLIPPED_CORNERS = 12, /* a triangle gains at most one for each side of a box */
    RATIO_UNITS = 1 << 24 /* ratios are multiples of its inverse, and so add up to exactly 1 */
};

#define LEAST_SHARE 1e-3 /* of the largest fragment's volume: a splinter still gets some mass */

/* The outermost points of a cell's content, which is all that a hull of few vertices needs. */
typedef struct support_points {
    vec3 directions[DIRECTIONS], points[DIRECTIONS];
    double extents[DIRECTIONS];
    bounds box;
} support_points;

typedef struct cutter {
    const soup *mesh;
    transform frame;
    arena *scratch;
    convex shapes[TRACK_MAX_FRAGMENTS];
    vec3 centroids[TRACK_MAX_FRAGMENTS];
    uint32_t count;
} cutter;

static vec3 with_component(vec3 vector, int axis, double value) {
    return (vec3){axis == 0 ? value : vector.x, axis == 1 ? value : vector.y, axis == 2 ? value : vector.z};
}

static vec3 box_corner(bounds box, int corner) {
    return (vec3){corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
                  corner & 4 ? box.high.z : box.low.z};
}

static void include_point(support_points *found, vec3 point) {
    found->box = bounds_include(found->box, point);
    for (int i = 0; i < DIRECTIONS; i++) {
        double extent = dot(found->directions[i], point);
        if (extent > found->extents[i]) {
            found->extents[i] = extent;
            found->points[i] = point;
        }
    }
}

/* Keeps the part of a polygon where sign x (coordinate - limit) is not positive. */
static size_t clip(vec3 corners[CLIPPED_CORNERS], size_t count, int axis, double limit, double sign) {
    vec3 kept[2 * CLIPPED_CORNERS];
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        vec3 next = corners[(i + 1) % count];
        double here = sign * (component(corners[i], axis) - limit);
        double there = sign * (component(next, axis) - limit);
        if (here <= 0) {
            kept[kept_count++] = corners[i];
        }
        if ((here < 0 && there > 0) || (here > 0 && there < 0)) {
            kept[kept_count++] = with_component(lerp(corners[i], next, here / (here - there)), axis, limit);
        }
    }
    kept_count = kept_count < CLIPPED_CORNERS ? kept_count : CLIPPED_CORNERS;
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

/* By the faces that a ray leaves through, less those that it enters by. Its direction is none that a model favours. */
static bool is_inside(const cutter *cut, vec3 point) {
    const vec3 direction = {0.4713, 0.7291, 0.4962};
    vec3 origin = transform_apply(&cut->frame, point);
    int winding = 0;
    for (size_t face = 0; face < cut->mesh->faces.count; face++) {
        triangle corners = face_triangle(cut->mesh, face);
        double along = 0;
        if (cut->mesh->shell_of[face] != CHI_NONE && chi_line_meets_triangle(origin, direction, &corners, &along) &&
            along > 0) {
            winding += dot(triangle_area_normal(corners), direction) > 0 ? 1 : -1;
        }
    }
    return winding != 0;
}

static void find_support_points(const cutter *cut, bounds cell, support_points *found) {
    /* Directions follow the cell's proportions, or a plank would be sampled only at its ends. */
    vec3 half = vec3_most(bounds_half(cell), splat(SHEET_THICKNESS));
    found->box = BOUNDS_EMPTY;
    for (int i = 0; i < DIRECTIONS; i++) {
        int steps[3] = {i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
        found->directions[i] = (vec3){steps[0] / half.x, steps[1] / half.y, steps[2] / half.z};
        found->points[i] = bounds_centre(cell);
        found->extents[i] = -HUGE_VALUE;
    }
    for (size_t face = 0; face < cut->mesh->faces.count; face++) {
        triangle world = face_triangle(cut->mesh, face);
        vec3 corners[CLIPPED_CORNERS] = {transform_unapply(&cut->frame, world.a),
                                         transform_unapply(&cut->frame, world.b),
                                         transform_unapply(&cut->frame, world.c)};
        size_t count = 3;
        for (int axis = 0; axis < 3 && count; axis++) {
            count = clip(corners, count, axis, component(cell.low, axis), -1);
            count = clip(corners, count, axis, component(cell.high, axis), 1);
        }
        for (size_t i = 0; i < count; i++) {
            include_point(found, corners[i]);
        }
    }
    /* Where three cuts meet inside the solid, no face marks the corner. */
    for (int i = 0; i < BOX_CORNERS; i++) {
        vec3 corner = box_corner(cell, i);
        if (is_inside(cut, corner)) {
            include_point(found, corner);
        }
    }
    if (found->box.low.x > found->box.high.x) {
        found->box = cell;
    }
}

static chi_status try_hull(const vec3 *points, uint32_t count, uint32_t vertices, arena *scratch, convex *shape,
                           vec3 *centroid) {
    hull rough;
    CHI_TRY(chi_hull_approximate(points, count, vertices, scratch, &rough, NULL));
    chi_shape definition = {.type = CHI_SHAPE_HULL, .points = rough.vertices, .point_count = rough.vertex_count};
    CHI_TRY(chi_convex_make(&definition, scratch, shape, centroid, NULL));
    return shape->inradius < LEAST_INRADIUS ? CHI_ERROR_ARGUMENT : CHI_OK;
}

static bool is_too_flat(chi_status status) { return status != CHI_OK && status != CHI_ERROR_MEMORY; }

/* What is too flat for a hull is thickened across its plane, or failing that, boxed. */
static chi_status fit_hull(const cutter *cut, const support_points *found, uint32_t vertices, convex *shape,
                           vec3 *centroid) {
    chi_status status = try_hull(found->points, DIRECTIONS, vertices, cut->scratch, shape, centroid);
    vec3 points[2 * DIRECTIONS];
    if (is_too_flat(status)) {
        vec3 area_normal = ZERO;
        for (int i = 2; i < DIRECTIONS * DIRECTIONS; i++) {
            vec3 other = triangle_area_normal(
                (triangle){found->points[0], found->points[i / DIRECTIONS], found->points[i % DIRECTIONS]});
            area_normal = norm_squared(other) > norm_squared(area_normal) ? other : area_normal;
        }
        for (int i = 0; i < 2 * DIRECTIONS; i++) {
            points[i] = add_scaled(found->points[i / 2], unit(area_normal), (i % 2 ? 0.5 : -0.5) * SHEET_THICKNESS);
        }
        status = try_hull(points, 2 * DIRECTIONS, vertices, cut->scratch, shape, centroid);
    }
    if (is_too_flat(status)) {
        vec3 half = vec3_most(bounds_half(found->box), splat(SHEET_THICKNESS / 2));
        for (int i = 0; i < BOX_CORNERS; i++) {
            points[i] = box_corner(bounds_around(bounds_centre(found->box), half), i);
        }
        status = try_hull(points, BOX_CORNERS, vertices, cut->scratch, shape, centroid);
    }
    baker *bake = cut->mesh->bake;
    if (is_too_flat(status)) {
        return chi_fail_at_node(bake->error, CHI_ERROR_LIMIT, &bake->model->nodes[cut->mesh->entity],
                                "it is too long for its thickness to be an entity");
    }
    return status == CHI_OK ? CHI_OK : chi_out_of_memory(bake->error);
}

static bounds whole_cell(const cutter *cut) {
    bounds box = BOUNDS_EMPTY;
    for (size_t i = 0; i < cut->mesh->points.count; i++) {
        box = bounds_include(box, transform_unapply(&cut->frame, cut->mesh->points.items[i]));
    }
    return bounds_grow(box, LEAST_HEIGHT);
}

chi_status chi_bake_outer_hull(const soup *mesh, chi_pose frame, arena *scratch, convex *outer, vec3 *centroid) {
    cutter cut = {.mesh = mesh, .frame = transform_from_pose(frame), .scratch = scratch};
    support_points found;
    find_support_points(&cut, whole_cell(&cut), &found);
    return fit_hull(&cut, &found, OUTER_HULL_VERTICES, outer, centroid);
}

static chi_status divide(cutter *cut, bounds cell, uint32_t parts) {
    support_points found;
    find_support_points(cut, cell, &found);
    if (parts == 1) {
        uint32_t index = cut->count++;
        return fit_hull(cut, &found, PROXY_VERTICES, &cut->shapes[index], &cut->centroids[index]);
    }
    /* The content touches both ends of its own box, so neither part is empty. */
    vec3 size = sub(found.box.high, found.box.low);
    int axis = size.y >= size.x ? 1 : 0;
    axis = size.z > component(size, axis) ? 2 : axis;
    uint32_t lower_parts = parts / 2;
    double plane = component(lerp(found.box.low, found.box.high, (double)lower_parts / parts), axis);
    cell = (bounds){vec3_most(cell.low, sub(found.box.low, splat(LEAST_HEIGHT))),
                    vec3_least(cell.high, add(found.box.high, splat(LEAST_HEIGHT)))};
    CHI_TRY(divide(cut, (bounds){cell.low, with_component(cell.high, axis, plane)}, lower_parts));
    return divide(cut, (bounds){with_component(cell.low, axis, plane), cell.high}, parts - lower_parts);
}

chi_status chi_bake_keep_hull(baker *bake, const hull *solid, chi_shape *shape) {
    vec3 *points = ARENA_RESERVE(&bake->track->memory, vec3, solid->vertex_count);
    if (!points) {
        return chi_out_of_memory(bake->error);
    }
    memcpy(points, solid->vertices, solid->vertex_count * sizeof *points);
    *shape = (chi_shape){.type = CHI_SHAPE_HULL, .points = points, .point_count = solid->vertex_count};
    return CHI_OK;
}

static void share_mass(const cutter *cut, double mass, track_fragment *fragments) {
    double volumes[TRACK_MAX_FRAGMENTS];
    double largest = 0;
    double total = 0;
    for (uint32_t i = 0; i < cut->count; i++) {
        volumes[i] = chi_convex_volume(&cut->shapes[i]);
        largest = most(largest, volumes[i]);
    }
    for (uint32_t i = 0; i < cut->count; i++) {
        volumes[i] = most(volumes[i], largest * LEAST_SHARE);
        total += volumes[i];
    }
    double ratio_left = 1;
    double mass_left = mass;
    for (uint32_t i = 0; i < cut->count; i++) {
        bool last = i + 1 == cut->count;
        double ratio = last ? ratio_left : (double)(uint32_t)(volumes[i] / total * RATIO_UNITS + 0.5) / RATIO_UNITS;
        /* Adding the whole mass rounds a share to a multiple of the whole's last bit, so every sum of them is exact. */
        double share = last ? mass_left : (mass + ratio * mass) - mass;
        ratio_left -= ratio;
        mass_left -= share;
        fragments[i].mass_ratio = ratio;
        fragments[i].mass = (track_mass){share, ZERO, mat3_scale(chi_convex_inertia(&cut->shapes[i]), share)};
    }
}

chi_status chi_bake_fragments(const soup *mesh, arena *scratch, track_entity *entity) {
    cutter cut = {.mesh = mesh, .frame = transform_from_pose(entity->pose), .scratch = scratch};
    track_fragment *fragments = ARENA_NEW(&mesh->bake->track->memory, track_fragment, entity->fragment_count);
    if (!fragments) {
        return chi_out_of_memory(mesh->bake->error);
    }
    entity->fragments = fragments;
    CHI_TRY(divide(&cut, whole_cell(&cut), entity->fragment_count));
    for (uint32_t i = 0; i < cut.count; i++) {
        fragments[i].pose = (chi_pose){cut.centroids[i], QUAT_IDENTITY};
        CHI_TRY(chi_bake_keep_hull(mesh->bake, &cut.shapes[i].hull, &fragments[i].shape));
    }
    share_mass(&cut, entity->mass.mass, fragments);
    return CHI_OK;
}
