#include "base/error.h"
#include "model/compile/compilation.h"
#include "model/compile/shapes.h"
#include "model/motion.h"

#include <string.h>

/* m^4: a triangle with less squared area has no normal to speak of. */
#define LEAST_AREA_SQUARED 1e-28

enum { MAX_MESH_ITEMS = 1 << 30, MOST_RANGED_COLLIDERS = 16, LARGEST_ITEM = sizeof(model_obstacle) };

/* Puts the items in the tree's order, in place, by following each cycle. It uses up `order`. */
static void reorder(void *items, size_t size, uint32_t *order, uint32_t count) {
    char *bytes = items;
    char held[LARGEST_ITEM];
    for (uint32_t start = 0; start < count; start++) {
        memcpy(held, bytes + start * size, size);
        uint32_t place = start;
        while (order[place] != start) {
            uint32_t from = order[place];
            memcpy(bytes + place * size, bytes + from * size, size);
            order[place] = place;
            place = from;
        }
        memcpy(bytes + place * size, held, size);
        order[place] = place;
    }
}

static chi_status plant_tree(compilation *work, tree_source source, void *items, size_t size, tree *result) {
    chi_model *model = work->model;
    source.avx2 = model->avx2;
    uint32_t *order = chi_allocate(&model->memory.allocator, source.count, sizeof *order);
    bool built = order && chi_tree_build(&source, &model->memory, result, order);
    if (built) {
        reorder(items, size, order, source.count);
    }
    chi_release(&model->memory.allocator, order);
    return built ? CHI_OK : chi_out_of_memory(work->error);
}

static bool is_mesh(const builder_collider *collider) {
    return collider->def.shape.type == CHI_SHAPE_MESH && !collider->def.mass_only;
}

static transform obstacle_frame(const compilation *work, const builder_collider *collider) {
    const model_body *body = &work->model->bodies[collider->body];
    return transform_from_pose(body->type == CHI_BODY_FIXED ? pose_mul(body->pose, collider->pose) : collider->pose);
}

typedef struct mesh_fill {
    model_mesh *mesh;
    uint32_t vertex_count, triangle_count;
    bounds box;
} mesh_fill;

static void add_piece(const compilation *work, uint32_t collider, mesh_fill *fill) {
    const builder_collider *piece = &work->builder->colliders.items[collider];
    const chi_shape *shape = &piece->def.shape;
    transform frame = obstacle_frame(work, piece);
    for (uint32_t i = 0; i < shape->point_count; i++) {
        vec3 vertex = transform_apply(&frame, shape->points[i]);
        fill->mesh->vertices[fill->vertex_count + i] = vertex;
        fill->box = bounds_include(fill->box, vertex);
    }
    for (uint32_t i = 0; i < shape->triangle_count; i++) {
        mesh_triangle *triangle = &fill->mesh->triangles[fill->triangle_count];
        for (uint32_t corner = 0; corner < 3; corner++) {
            triangle->corners[corner] = fill->vertex_count + shape->indices[3 * i + corner];
        }
        triangle->collider = collider & 0xFFFFFFU;
        triangle->region = piece->def.regions ? piece->def.triangle_regions[i] : 0;
        vec3 p[3];
        mesh_corners(fill->mesh, fill->triangle_count, p);
        fill->triangle_count += norm_squared(cross(sub(p[1], p[0]), sub(p[2], p[0]))) > LEAST_AREA_SQUARED;
    }
    fill->vertex_count += shape->point_count;
}

static void triangle_points(const void *mesh, uint32_t item, vec3 points[3]) { mesh_corners(mesh, item, points); }

static chi_status add_mesh(compilation *work, uint32_t body) {
    chi_model *model = work->model;
    const builder_collider *colliders = work->builder->colliders.items;
    uint64_t vertex_count = 0;
    uint64_t triangle_count = 0;
    EACH_IN_CHAIN(i, work->colliders, body) {
        vertex_count += is_mesh(&colliders[i]) ? colliders[i].def.shape.point_count : 0;
        triangle_count += is_mesh(&colliders[i]) ? colliders[i].def.shape.triangle_count : 0;
    }
    if (triangle_count == 0) {
        return CHI_OK;
    }
    if (vertex_count > MAX_MESH_ITEMS || triangle_count > MAX_MESH_ITEMS) {
        return chi_fail(work->error, CHI_ERROR_LIMIT, "body %u has more than %d triangles or vertices", body,
                        MAX_MESH_ITEMS);
    }
    mesh_fill fill = {ARENA_NEW(&model->memory, model_mesh, 1), 0, 0, BOUNDS_EMPTY};
    vec3 *vertices = ARENA_RESERVE(&model->memory, vec3, (size_t)vertex_count);
    mesh_triangle *triangles = ARENA_RESERVE(&model->memory, mesh_triangle, (size_t)triangle_count);
    if (!fill.mesh || !vertices || !triangles) {
        return chi_out_of_memory(work->error);
    }
    *fill.mesh = (model_mesh){.vertices = vertices, .triangles = triangles};
    EACH_IN_CHAIN(i, work->colliders, body) {
        if (is_mesh(&colliders[i])) {
            add_piece(work, i, &fill);
        }
    }
    model->obstacles[model->obstacle_count++] = (model_obstacle){
        .body = body, .collider = CHI_NONE, .mesh = fill.mesh, .local = TRANSFORM_IDENTITY, .box = fill.box};
    tree_source source = {
        .points = triangle_points, .context = fill.mesh, .count = fill.triangle_count, .triangles = true};
    return plant_tree(work, source, triangles, sizeof *triangles, &fill.mesh->tree);
}

static chi_status add_obstacles(compilation *work, uint32_t body) {
    chi_model *model = work->model;
    EACH_IN_CHAIN(i, work->colliders, body) {
        const builder_collider *collider = &work->builder->colliders.items[i];
        if (collider->def.shape.type == CHI_SHAPE_MESH || collider->def.mass_only) {
            continue;
        }
        model_obstacle *obstacle = &model->obstacles[model->obstacle_count++];
        *obstacle = (model_obstacle){.body = body, .collider = i, .local = obstacle_frame(work, collider)};
        obstacle->box = solid_bounds((solid){&collider->shape, &obstacle->local});
        if (!chi_compile_shape(model, &collider->shape, &obstacle->shape)) {
            return chi_out_of_memory(work->error);
        }
    }
    return add_mesh(work, body);
}

static void box_points(bounds box, vec3 points[3]) {
    points[0] = box.low;
    points[1] = box.high;
    points[2] = box.high;
}

static void obstacle_points(const void *context, uint32_t item, vec3 points[3]) {
    const chi_model *model = context;
    const model_obstacle *obstacle = &model->obstacles[item];
    box_points(chi_motion_range(&model->bodies[obstacle->body], obstacle->box), points);
}

static void magnet_points(const void *context, uint32_t item, vec3 points[3]) {
    const chi_model *model = context;
    const chi_magnet_def *magnet = &model->magnets[item];
    const model_body *body = &model->bodies[magnet->body.index];
    vec3 position = body->type == CHI_BODY_FIXED ? pose_apply(body->pose, magnet->position) : magnet->position;
    box_points(bounds_grow(chi_motion_range(body, (bounds){position, position}), magnet->range), points);
}

/* At most: one for each convex collider, and one for all the meshes of a body. */
static size_t count_obstacles(const compilation *work) {
    size_t count = 0;
    for (uint32_t body = 0; body < work->model->body_count; body++) {
        bool has_mesh = false;
        EACH_IN_CHAIN(i, work->colliders, body) {
            bool mesh = is_mesh(&work->builder->colliders.items[i]);
            count += work->model->colliders[i].part == CHI_NONE && !(mesh && has_mesh);
            has_mesh |= mesh;
        }
    }
    return count;
}

/* A body with no curve can be anywhere. And if one of many colliders moves at all, their ranges overlap each other. */
static bool roams(const compilation *work, uint32_t body) {
    const model_body *plan = &work->model->bodies[body];
    if (plan->type != CHI_BODY_KINEMATIC) {
        return false;
    }
    uint32_t convex_count = 0;
    EACH_IN_CHAIN(i, work->colliders, body) { convex_count += !is_mesh(&work->builder->colliders.items[i]); }
    return plan->motion.curve == CHI_CURVE_NONE || convex_count > MOST_RANGED_COLLIDERS;
}

static chi_status list_obstacles(compilation *work, bool roaming) {
    for (uint32_t body = 0; body < work->model->body_count; body++) {
        if (work->model->bodies[body].type != CHI_BODY_DYNAMIC && roams(work, body) == roaming) {
            CHI_TRY(add_obstacles(work, body));
        }
    }
    return CHI_OK;
}

/* Returns how many are listed by then. */
static uint32_t list_magnets(compilation *work, bool roaming, uint32_t count) {
    for (uint32_t i = 0; i < work->model->magnet_count; i++) {
        const chi_magnet_def *magnet = &work->builder->magnets.items[i];
        const model_body *body = &work->model->bodies[magnet->body.index];
        if ((body->type == CHI_BODY_KINEMATIC && body->motion.curve == CHI_CURVE_NONE) == roaming) {
            work->model->magnets[count++] = *magnet;
        }
    }
    return count;
}

static void note_mobile_categories(const compilation *work) {
    chi_model *model = work->model;
    for (uint32_t body = 0; body < model->body_count; body++) {
        if (model->bodies[body].type == CHI_BODY_DYNAMIC || roams(work, body)) {
            EACH_IN_CHAIN(i, work->colliders, body) { model->mobile_categories |= model->colliders[i].filter.category; }
        }
    }
}

static void measure_reaches(chi_model *model) {
    for (const model_obstacle *obstacle = model->obstacles; obstacle < model->obstacles + model->obstacle_count;
         obstacle++) {
        model_body *body = &model->bodies[obstacle->body];
        transform frame = transform_from_pose(body->pose);
        transform inverse = transform_between(&frame, &TRANSFORM_IDENTITY);
        bounds box = body->type == CHI_BODY_FIXED ? bounds_transform(&inverse, obstacle->box) : obstacle->box;
        body->reach = bounds_union(body->reach, box);
    }
    for (const model_assembly *hung = model->assemblies; hung < model->assemblies + model->assembly_count; hung++) {
        if (hung->base != CHI_NONE) {
            model->bodies[hung->base].reach = bounds_union(model->bodies[hung->base].reach, hung->box);
        }
    }
    for (const chi_magnet_def *magnet = model->magnets; magnet < model->magnets + model->magnet_count; magnet++) {
        model_body *body = &model->bodies[magnet->body.index];
        body->field = bounds_union(body->field, bounds_around(magnet->position, splat(magnet->range)));
    }
}

chi_status chi_compile_obstacles(compilation *work) {
    chi_model *model = work->model;
    model->obstacles = ARENA_NEW(&model->memory, model_obstacle, count_obstacles(work));
    model->magnets = ARENA_NEW(&model->memory, chi_magnet_def, model->magnet_count);
    if (!model->obstacles || !model->magnets) {
        return chi_out_of_memory(work->error);
    }
    CHI_TRY(list_obstacles(work, false));
    tree_source obstacles = {.points = obstacle_points, .context = model, .count = model->obstacle_count};
    tree_source magnets = {.points = magnet_points, .context = model, .count = list_magnets(work, false, 0)};
    CHI_TRY(list_obstacles(work, true));
    list_magnets(work, true, magnets.count);
    measure_reaches(model);
    note_mobile_categories(work);
    CHI_TRY(plant_tree(work, obstacles, model->obstacles, sizeof *model->obstacles, &model->obstacle_tree));
    return plant_tree(work, magnets, model->magnets, sizeof *model->magnets, &model->magnet_tree);
}
