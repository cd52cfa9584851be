#include "base/creation.h"
#include "base/float_mode.h"
#include "dynamics/compile.h"
#include "dynamics/glide.h"
#include "dynamics/limits.h"

#include "base/ranking.h"

#include <string.h>

/* A triangle keeps its collider in 24 bits, and 32 must hold the slots of every collider. */
enum { MAX_ITEMS = 1 << 24 };

enum { RECENT_MATERIALS = 16 };

static void *copy_array(arena *memory, const void *items, size_t count, size_t size) {
    void *copy = chi_arena_reserve(memory, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

bool chi_compile_shape(chi_model *model, const convex *shape, convex *copy) {
    *copy = *shape;
    if (shape->type == CHI_SHAPE_HULL) {
        const hull *source = &shape->hull;
        size_t corner_count = 0;
        for (uint32_t i = 0; i < source->face_count; i++) {
            corner_count += source->faces[i].corner_count;
        }
        copy->hull.vertices = copy_array(&model->memory, source->vertices, source->vertex_count, sizeof(vec3));
        copy->hull.faces = copy_array(&model->memory, source->faces, source->face_count, sizeof(hull_face));
        copy->hull.corners = copy_array(&model->memory, source->corners, corner_count, sizeof(uint16_t));
    }
    return !model->memory.failed;
}

static bool start_chains(compilation *work, chains *list, uint32_t item_count) {
    list->first = ARENA_RESERVE(&work->scratch, uint32_t, work->model->body_count);
    list->next = ARENA_RESERVE(&work->scratch, uint32_t, item_count);
    for (uint32_t body = 0; list->first && body < work->model->body_count; body++) {
        list->first[body] = CHI_NONE;
    }
    return list->first && list->next;
}

static void prepend(chains *list, uint32_t body, uint32_t item) {
    list->next[item] = list->first[body];
    list->first[body] = item;
}

static chi_status compile_bodies(compilation *work) {
    const chi_builder *builder = work->builder;
    chi_model *model = work->model;
    model->bodies = ARENA_NEW(&model->memory, model_body, model->body_count);
    if (!model->bodies || !start_chains(work, &work->colliders, model->collider_count) ||
        !start_chains(work, &work->hinges, model->hinge_count)) {
        return chi_out_of_memory(work->error);
    }
    for (uint32_t i = model->collider_count; i-- > 0;) {
        prepend(&work->colliders, builder->colliders.items[i].body, i);
    }
    for (uint32_t i = model->hinge_count; i-- > 0;) {
        prepend(&work->hinges, builder->hinges.items[i].parent.index, i);
    }
    for (uint32_t i = 0; i < model->body_count; i++) {
        const chi_body_def *def = &builder->bodies.items[i].def;
        model->bodies[i] = (model_body){
            def->type,  i, CHI_NONE, CHI_NONE, CHI_NONE, def->self_collision, {def->position, def->rotation},
            def->motion};
    }
    return CHI_OK;
}

/* Names each piece group of each fixed body by its first collider. */
static chi_status compile_surfaces(compilation *work) {
    chi_model *model = work->model;
    ranked *pieces = ARENA_RESERVE(&work->scratch, ranked, model->collider_count);
    if (!pieces) {
        return chi_out_of_memory(work->error);
    }
    for (uint32_t body = 0; body < model->body_count; body++) {
        uint32_t count = 0;
        EACH_IN_CHAIN(i, work->colliders, body) {
            uint32_t group = work->builder->colliders.items[i].def.group;
            if (group && model->bodies[body].type == CHI_BODY_FIXED) {
                pieces[count++] = (ranked){group, i};
            }
        }
        chi_rank(pieces, count);
        for (uint32_t i = 1; i < count; i++) {
            if (pieces[i].key == pieces[i - 1].key) {
                model->colliders[pieces[i].index].surface = model->colliders[pieces[i - 1].index].surface;
            }
        }
    }
    return CHI_OK;
}

static uint32_t region_count(const chi_collider_def *def) {
    return def->shape.type == CHI_SHAPE_MESH && def->regions ? def->region_count : 0;
}

/* A track's thousands of pieces have few materials, which then stay in the cache. Returns `count` for a new one. */
static uint32_t find_recent(const chi_material *materials, uint32_t count, const chi_material *wanted) {
    for (uint32_t i = count > RECENT_MATERIALS ? count - RECENT_MATERIALS : 0; i < count; i++) {
        if (feel_alike(&materials[i], wanted) && materials[i].susceptibility == wanted->susceptibility) {
            return i;
        }
    }
    return count;
}

static chi_status compile_colliders(compilation *work) {
    chi_model *model = work->model;
    const builder_collider *sources = work->builder->colliders.items;
    size_t material_count = 0;
    for (uint32_t i = 0; i < model->collider_count; i++) {
        material_count += region_count(&sources[i].def) ? region_count(&sources[i].def) : 1;
    }
    model->colliders = ARENA_NEW(&model->memory, model_collider, model->collider_count);
    model->materials = ARENA_NEW(&model->memory, chi_material, material_count);
    if (!model->colliders || !model->materials) {
        return chi_out_of_memory(work->error);
    }
    uint32_t material = 0;
    for (uint32_t i = 0; i < model->collider_count; i++) {
        const chi_collider_def *def = &sources[i].def;
        uint32_t count = region_count(def);
        uint32_t first = count ? material : find_recent(model->materials, material, &def->material);
        model->colliders[i] = (model_collider){
            sources[i].body, CHI_NONE, i, first, def->filter, def->surface_velocity, def->sensor, def->mass_only};
        model->has_sensors |= def->sensor;
        model->has_belts |= !vec3_is_zero(def->surface_velocity);
        if (first == material) {
            memcpy(model->materials + material, count ? def->regions : &def->material,
                   (count ? count : 1) * sizeof(chi_material));
            material += count ? count : 1;
        }
    }
    return compile_surfaces(work);
}

/* The hinges keep the part of each child's spin that they can have. */
static void start_assembly(const compilation *work, uint32_t index, vec3 *spins) {
    chi_model *model = work->model;
    const model_assembly *assembly = &model->assemblies[index];
    const model_link *links = model->links + assembly->links.first;
    const chi_body_def *def = &work->builder->bodies.items[links[0].body].def;
    root_state *root = &model->initial.roots[index];
    if (assembly->base == CHI_NONE) {
        root->rotation = def->rotation;
        root->position = sub(def->position, rotate(def->rotation, model->bodies[links[0].body].pose.position));
        root->spin = def->spin;
        root->velocity = sub(def->velocity, cross(def->spin, rotate(def->rotation, links[0].centre)));
    } else {
        const model_body *base = &model->bodies[assembly->base];
        *root = chi_glide(model, &model->initial, assembly->base, 0);
        if (base->type == CHI_BODY_KINEMATIC && base->root == CHI_NONE) {
            /* The velocity of this very moment, and not that of the first substep's middle. */
            root_state centred = chi_follow_curve(base->pose, &base->motion, -0.5,
                                                  (double)model->settings.substeps * CHI_FRAMES_PER_SECOND);
            root->velocity = centred.velocity;
            root->spin = centred.spin;
        }
    }
    spins[0] = root->spin;
    for (uint32_t i = 1; i < assembly->links.count; i++) {
        vec3 axis = rotate(root->rotation, links[i].axis);
        hinge_state *hinge = &model->initial.hinges[assembly->links.first + i];
        hinge->speed = dot(sub(work->builder->bodies.items[links[i].body].def.spin, spins[links[i].parent]), axis);
        hinge->speed = clamp(hinge->speed, -MAX_SPIN, MAX_SPIN);
        hinge->motor = work->builder->hinges.items[links[i].hinge].motor;
        spins[i] = add_scaled(spins[links[i].parent], axis, hinge->speed);
    }
}

static chi_status compile_initial_state(compilation *work) {
    chi_model *model = work->model;
    model->root_count = model->assembly_count;
    for (model_body *body = model->bodies; body < model->bodies + model->body_count; body++) {
        if (body->type == CHI_BODY_KINEMATIC && body->motion.curve == CHI_CURVE_NONE) {
            body->root = model->root_count++;
        }
    }
    vec3 *spins = ARENA_RESERVE(&work->scratch, vec3, model->most_links);
    if (!spins || !chi_state_allocate(model, &model->memory, &model->initial)) {
        return chi_out_of_memory(work->error);
    }
    for (uint32_t i = 0; i < model->body_count; i++) {
        const chi_body_def *def = &work->builder->bodies.items[i].def;
        model->initial.enabled[i] = def->enabled;
        if (def->type == CHI_BODY_KINEMATIC && model->bodies[i].root != CHI_NONE) {
            model->initial.roots[model->bodies[i].root] =
                (root_state){def->position, def->rotation, def->velocity, def->spin};
        }
    }
    for (uint32_t i = 0; i < model->assembly_count; i++) {
        start_assembly(work, i, spins);
    }
    return CHI_OK;
}

static chi_status compile(compilation *work) {
    const chi_builder *builder = work->builder;
    chi_model *model = work->model;
    if (builder->bodies.count > MAX_ITEMS || builder->colliders.count > MAX_ITEMS ||
        builder->magnets.count > MAX_ITEMS) {
        return chi_fail(work->error, CHI_ERROR_LIMIT, "a model holds at most %d each of bodies, colliders and magnets",
                        MAX_ITEMS);
    }
    model->settings = builder->settings;
    model->avx2 = chi_can_use_avx2();
    model->body_count = (uint32_t)builder->bodies.count;
    model->collider_count = (uint32_t)builder->colliders.count;
    model->hinge_count = (uint32_t)builder->hinges.count;
    model->magnet_count = (uint32_t)builder->magnets.count;
    chi_builder_digest(builder, model->digest);
    CHI_TRY(compile_bodies(work));
    CHI_TRY(compile_colliders(work));
    CHI_TRY(chi_compile_assemblies(work));
    CHI_TRY(chi_compile_obstacles(work));
    return compile_initial_state(work);
}

chi_model *chi_builder_build(const chi_builder *builder, chi_error *error) {
    if (chi_builder_check(builder, error) != CHI_OK) {
        return NULL;
    }
    arena memory;
    chi_model *model =
        chi_begin_object("the builder", builder, sizeof *model, &builder->memory.allocator, &memory, error);
    if (!model) {
        return NULL;
    }
    model->memory = memory;
    compilation work = {.builder = builder, .model = model, .scratch = chi_arena(&memory.allocator), .error = error};
    USE_STANDARD_FLOAT_MODE();
    chi_status status = compile(&work);
    chi_arena_release(&work.scratch);
    if (status != CHI_OK) {
        chi_model_destroy(model);
        return NULL;
    }
    return model;
}

void chi_model_destroy(chi_model *model) {
    if (model) {
        chi_arena_release(&model->memory);
    }
}

chi_model_info chi_model_get_info(const chi_model *model) {
    chi_model_info info = {0};
    if (model) {
        info = (chi_model_info){.settings = model->settings,
                                .body_count = model->body_count,
                                .collider_count = model->collider_count,
                                .hinge_count = model->hinge_count};
        memcpy(info.digest, model->digest, sizeof info.digest);
    }
    return info;
}
