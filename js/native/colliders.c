/* Recovers each collider's shape from a compiled model, for overlays. */
#include "glue.h"

#include "base/error.h"
#include "base/trigonometry.h"
#include "model/model.h"

static chi_pose pose_of(const transform *local) { return (chi_pose){local->origin, chi_quat_from_axes(&local->axes)}; }

static chi_shape shape_of(const convex *shape) {
    return (chi_shape){.type = shape->type,
                       .radius = shape->radius,
                       .half_height = shape->half_height,
                       .half = shape->half,
                       .points = shape->hull.vertices,
                       .point_count = shape->hull.vertex_count};
}

static void list_part(const chi_model *model, const model_part *part, chi_js_collider *colliders) {
    chi_js_collider *collider = &colliders[part->collider];
    const model_body *body = &model->bodies[collider->body.index];
    chi_pose in_link = pose_of(&part->local);
    if (part->carrier != part->link) {
        in_link.position = sub(in_link.position, model->links[body->link].anchor);
    }
    collider->shape = shape_of(&part->shape);
    collider->pose = pose_mul(pose_inverse(body->pose), in_link);
    collider->core_radius = part->shape.core_radius;
}

/* From the frame in which a body's obstacles are given to the body's own. */
static chi_pose into_body(const model_body *body) {
    return body->type == CHI_BODY_FIXED ? pose_inverse(body->pose) : POSE_IDENTITY;
}

static void list_obstacle(const chi_model *model, const model_obstacle *obstacle, chi_js_collider *colliders) {
    chi_js_collider *collider = &colliders[obstacle->collider];
    collider->shape = shape_of(&obstacle->shape);
    collider->pose = pose_mul(into_body(&model->bodies[obstacle->body]), pose_of(&obstacle->local));
}

/* A body's meshes are kept as one, in the order of its tree. This sorts the triangles back into their colliders, with
 * three points each, and returns the first point that it has not used. */
static vec3 *list_meshes(const chi_model *model, const model_obstacle *obstacle, vec3 *points, const uint32_t *counting,
                         chi_js_collider *colliders) {
    const model_mesh *mesh = obstacle->mesh;
    for (uint32_t i = 0; i < mesh->tree.item_count; i++) {
        colliders[mesh->triangles[i].collider].shape.triangle_count++;
    }
    for (uint32_t i = 0; i < mesh->tree.item_count; i++) {
        chi_js_collider *collider = &colliders[mesh->triangles[i].collider];
        chi_shape *shape = &collider->shape;
        if (!shape->points) {
            shape->type = CHI_SHAPE_MESH;
            shape->points = points;
            shape->indices = counting;
            collider->pose = into_body(&model->bodies[obstacle->body]);
            points += 3 * (size_t)shape->triangle_count;
        }
        mesh_corners(mesh, i, (vec3 *)shape->points + shape->point_count);
        shape->point_count += 3;
    }
    return points;
}

static size_t count_corners(const chi_model *model) {
    size_t count = 0;
    for (uint32_t i = 0; i < model->obstacle_count; i++) {
        count += model->obstacles[i].mesh ? 3 * (size_t)model->obstacles[i].mesh->tree.item_count : 0;
    }
    return count;
}

chi_js_collider *chi_js_list_colliders(const chi_model *model, chi_error *error) {
    chi_allocator heap = chi_allocator_or_default(NULL);
    size_t corners = count_corners(model);
    uint64_t size = (uint64_t)model->collider_count * sizeof(chi_js_collider) +
                    (uint64_t)corners * (sizeof(vec3) + sizeof(uint32_t));
    chi_js_collider *colliders = size == (size_t)size ? chi_allocate(&heap, (size_t)size, 1) : NULL;
    if (!colliders) {
        (void)chi_out_of_memory(error);
        return NULL;
    }
    vec3 *points = (vec3 *)(colliders + model->collider_count);
    uint32_t *counting = (uint32_t *)(points + corners);
    for (uint32_t i = 0; i < corners; i++) {
        counting[i] = i;
    }

    for (uint32_t i = 0; i < model->collider_count; i++) {
        const model_collider *collider = &model->colliders[i];
        colliders[i] = (chi_js_collider){.body = {collider->body},
                                         .pose = POSE_IDENTITY,
                                         .surface = {collider->surface},
                                         .sensor = collider->sensor,
                                         .mass_only = collider->mass_only};
    }
    for (uint32_t i = 0; i < model->part_count; i++) {
        list_part(model, &model->parts[i], colliders);
    }
    for (uint32_t i = 0; i < model->obstacle_count; i++) {
        if (model->obstacles[i].mesh) {
            points = list_meshes(model, &model->obstacles[i], points, counting, colliders);
        } else {
            list_obstacle(model, &model->obstacles[i], colliders);
        }
    }
    return colliders;
}
