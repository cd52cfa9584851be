/* The tree of nodes, and where each one stands. */
#include "base/trigonometry.h"
#include "import/gltf/storage.h"

#include <string.h>

enum { NUMBERED_NAME_SIZE = 8 }; /* "#262143" */

chi_pose chi_gltf_pose(const gltf_node *node) {
    const mat3 *scaled = &node->world.axes;
    mat3 axes;
    /* A node may be flattened along one axis, as a checkpoint's plane is; the other two then give it. */
    axes.z = unit_or(scaled->z, unit_or(cross(scaled->x, scaled->y), (vec3){0, 0, 1}));
    vec3 up = reject(unit_or(scaled->y, unit(cross(axes.z, scaled->x))), axes.z);
    axes.y = norm_squared(up) > 1e-12 ? unit(up) : perpendicular(axes.z);
    axes.x = cross(axes.y, axes.z);
    return (chi_pose){node->world.origin, chi_quat_from_axes(&axes)};
}

static chi_status read_numbers(const gltf_item *item, const char *key, uint32_t count, double *numbers) {
    const json_value *list = chi_json_get(item->json, key);
    for (uint32_t i = 0; list && i < count; i++) {
        if (json_length(list) != count || !json_is(json_item(list, i), JSON_NUMBER)) {
            return chi_gltf_refuse(item, "\"%s\" must be an array of %u numbers", key, count);
        }
        numbers[i] = json_item(list, i)->number;
    }
    return CHI_OK;
}

/* Leaves the node's transform in its parent where its world transform will be. */
static chi_status read_transform(const gltf_item *item, void *nodes) {
    gltf_node *node = (gltf_node *)nodes + item->index;
    node->extras = chi_json_get(item->json, "extras");
    if (strchr(json_text(node->extras, ""), ':')) {
        chi_gltf_warn_at(item->model, node, "its extras are a string, not an object, so it has no tags");
    }
    if (chi_json_get(item->json, "matrix")) {
        double m[16] = {0};
        CHI_TRY(read_numbers(item, "matrix", 16, m));
        node->world = (transform){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
    } else {
        double translation[3] = {0, 0, 0};
        double rotation[4] = {0, 0, 0, 1};
        double scale[3] = {1, 1, 1};
        CHI_TRY(read_numbers(item, "translation", 3, translation));
        CHI_TRY(read_numbers(item, "rotation", 4, rotation));
        CHI_TRY(read_numbers(item, "scale", 3, scale));
        node->world = gltf_compose(translation, rotation, scale);
    }
    return chi_gltf_read_placement(item);
}

static chi_status read_links(const gltf_item *item, void *numbered_names) {
    gltf *model = item->model;
    gltf_node *node = &model->nodes[item->index];
    node->name = json_text(chi_json_get(item->json, "name"), "");
    if (!*node->name) {
        char *name = (char *)numbered_names + (size_t)item->index * NUMBERED_NAME_SIZE;
        chi_format(name, NUMBERED_NAME_SIZE, "#%u", item->index);
        node->name = name;
    }
    const json_value *children = NULL;
    CHI_TRY(chi_gltf_array(item, "children", &children));
    for (uint32_t i = 0; i < json_length(children); i++) {
        uint32_t child = 0;
        CHI_TRY(chi_gltf_index(item, json_item(children, i), "children", model->node_count, &child));
        if (model->nodes[child].parent != CHI_NONE) {
            return chi_gltf_refuse(item, "its child %u already has a parent", child);
        }
        model->nodes[child].parent = item->index;
    }
    return CHI_OK;
}

/* A file with no scene shows every node. */
static void add_scene(gltf *model) {
    json_value *scene =
        chi_json_extend(&model->memory, chi_json_ensure(&model->memory, model->root, "scenes", JSON_ARRAY), 1);
    if (!scene) {
        return;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        count += model->nodes[i].parent == CHI_NONE;
    }
    *scene = json_empty(JSON_OBJECT);
    json_value *root =
        chi_json_extend(&model->memory, chi_json_ensure(&model->memory, scene, "nodes", JSON_ARRAY), count);
    for (uint32_t i = 0; root && i < model->node_count; i++) {
        if (model->nodes[i].parent == CHI_NONE) {
            *root++ = json_of_number(i);
        }
    }
}

static chi_status list_roots(gltf *model, chi_error *error) {
    if (!json_length(gltf_list(model, "scenes"))) {
        add_scene(model);
    }
    bool *listed = ARENA_NEW(&model->memory, bool, model->node_count);
    if (!listed || model->memory.failed) {
        return chi_out_of_memory(error);
    }
    const json_value *scenes = gltf_list(model, "scenes");
    gltf_item scene = {model, "scene", 0, model->root, error};
    CHI_TRY(chi_gltf_whole(&scene, "scene", false, json_length(scenes), &scene.index));
    scene.json = json_item(scenes, scene.index);
    const json_value *roots = NULL;
    CHI_TRY(chi_gltf_array(&scene, "nodes", &roots));
    for (uint32_t i = 0; i < json_length(roots); i++) {
        uint32_t root = 0;
        CHI_TRY(chi_gltf_index(&scene, json_item(roots, i), "nodes", model->node_count, &root));
        if (listed[root] || model->nodes[root].parent != CHI_NONE) {
            return chi_gltf_refuse(&scene, "node %u is listed twice, or has a parent", root);
        }
        listed[root] = true;
        model->scene[model->scene_count++] = root;
    }
    return CHI_OK;
}

static bool is_moderate(vec3 vector) { return norm_squared(vector) < HUGE_VALUE; }

/* No node has two parents and no root has one, so this meets no node twice. */
static chi_status walk_scene(gltf *model, chi_error *error) {
    const json_value *nodes = gltf_list(model, "nodes");
    for (uint32_t next = 0; next < model->scene_count; next++) {
        gltf_node *node = &model->nodes[model->scene[next]];
        if (node->parent != CHI_NONE) {
            node->world = transform_mul(&model->nodes[node->parent].world, &node->world);
        }
        const mat3 *axes = &node->world.axes;
        if (!is_moderate(axes->x) || !is_moderate(axes->y) || !is_moderate(axes->z) ||
            !is_moderate(node->world.origin)) {
            return chi_fail_at_node(error, CHI_ERROR_LIMIT, node, "its position or scale is beyond all measure");
        }
        const json_value *children = chi_json_get(json_item(nodes, model->scene[next]), "children");
        for (uint32_t i = 0; i < json_length(children); i++) {
            model->scene[model->scene_count++] = (uint32_t)json_item(children, i)->number;
        }
    }
    return CHI_OK;
}

chi_status chi_gltf_read_nodes(gltf *model, chi_error *error) {
    uint32_t count = model->node_count = json_length(gltf_list(model, "nodes"));
    char *numbered_names = chi_arena_reserve(&model->memory, count, NUMBERED_NAME_SIZE);
    model->nodes = ARENA_RESERVE(&model->memory, gltf_node, count);
    model->scene = ARENA_RESERVE(&model->memory, uint32_t, count);
    model->storage->placements = ARENA_NEW(&model->memory, gltf_placement, count);
    if (model->memory.failed) {
        return chi_out_of_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        model->nodes[i] = (gltf_node){.parent = CHI_NONE, .mesh = CHI_NONE};
    }
    CHI_TRY(chi_gltf_each(model, "nodes", "node", read_links, numbered_names, error));
    CHI_TRY(chi_gltf_fold_options(model, error));
    CHI_TRY(chi_gltf_each(model, "nodes", "node", read_transform, model->nodes, error));
    CHI_TRY(list_roots(model, error));
    return walk_scene(model, error);
}
