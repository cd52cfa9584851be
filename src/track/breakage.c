#include "track/breakage.h"

#include "model/limits.h"

static const track_entity *entity_of(const scenery *plan, uint32_t breakable_index) {
    return &plan->entities[plan->breakables[breakable_index].entity];
}

static chi_body_id fragment_body(const scenery *plan, uint32_t breakable_index, uint32_t fragment) {
    return (chi_body_id){plan->breakables[breakable_index].first_fragment + fragment};
}

static uint32_t active_fragments_of(const scenery *plan, const damage *damages, uint32_t index) {
    return is_broken(&damages[index]) ? entity_of(plan, index)->fragment_count - damages[index].departed : 0;
}

uint32_t chi_count_active_fragments(const scenery *plan, const damage *damages) {
    uint32_t count = 0;
    for (uint32_t i = 0; plan->physical_debris && i < plan->breakable_count; i++) {
        count += active_fragments_of(plan, damages, i);
    }
    return count;
}

uint32_t chi_launch_from_pool(chi_world *world, chi_body_id root, chi_pose pose, vec3 velocity, vec3 spin) {
    /* A hair under the cap, so that rounding cannot take it over. */
    double excess = norm(velocity) / (0.999999 * MAX_SPEED);
    chi_world_teleport(world, root, pose, NULL);
    chi_world_set_velocity(world, root, mul(velocity, 1 / most(excess, 1)), spin, NULL);
    chi_world_set_enabled(world, root, true, NULL);
    return excess > 1 ? CHI_CAP_SPEED : 0U;
}

void chi_return_to_pool(chi_world *world, chi_body_id root) {
    chi_world_set_enabled(world, root, false, NULL);
    chi_world_set_velocity(world, root, ZERO, ZERO, NULL);
    chi_world_teleport(world, root, POSE_IDENTITY, NULL);
}

static void release_fragments(live_scenery scene, uint32_t index) {
    const track_entity *entity = entity_of(scene.plan, index);
    chi_body_state body = {0};
    chi_world_get_body(scene.world, entity_body(scene.plan, scene.plan->breakables[index].entity), &body, NULL);
    entity_motion motion = {{body.position, body.rotation}, body.velocity, body.spin};
    for (uint32_t i = 0; i < entity->fragment_count; i++) {
        chi_body_id fragment = fragment_body(scene.plan, index, i);
        chi_pose pose = pose_mul(motion.pose, entity->fragments[i].pose);
        *scene.caps |=
            chi_launch_from_pool(scene.world, fragment, pose, velocity_at_point(&motion, pose.position), motion.spin);
    }
}

bool chi_strain_entity(live_scenery scene, uint32_t entity, double energy) {
    uint32_t index = scene.plan->breakable_of[entity];
    if (index == CHI_NONE || is_broken(&scene.damages[index])) {
        return false;
    }
    damage *state = &scene.damages[index];
    state->fatigue = least(state->fatigue + energy / scene.plan->entities[entity].toughness, 1);
    if (!is_broken(state)) {
        return false;
    }
    state->break_frame = chi_world_frame(scene.world);
    if (scene.plan->physical_debris) {
        release_fragments(scene, index);
    }
    chi_world_set_enabled(scene.world, entity_body(scene.plan, entity), false, NULL);
    return true;
}

/* The breakable that has the oldest active fragment, or CHI_NONE. */
static uint32_t head_of_queue(live_scenery scene) {
    uint32_t head = CHI_NONE;
    for (uint32_t i = 0; i < scene.plan->breakable_count; i++) {
        if (active_fragments_of(scene.plan, scene.damages, i) &&
            (head == CHI_NONE || scene.damages[i].break_frame < scene.damages[head].break_frame)) {
            head = i;
        }
    }
    return head;
}

/* A fragment that has left keeps its pose while it fades. */
static void pool_faded_fragments(live_scenery scene, uint64_t frame) {
    for (uint32_t i = 0; i < scene.plan->breakable_count; i++) {
        const damage *state = &scene.damages[i];
        for (uint32_t k = 0; k < state->departed; k++) {
            if (frame - state->break_frame == state->lives[k] + FRAGMENT_FADE_FRAMES) {
                chi_return_to_pool(scene.world, fragment_body(scene.plan, i, k));
            }
        }
    }
}

void chi_retire_fragments(live_scenery scene) {
    if (!scene.plan->physical_debris) {
        return;
    }
    uint64_t frame = chi_world_frame(scene.world);
    for (uint32_t active = chi_count_active_fragments(scene.plan, scene.damages); active > 0; active--) {
        uint32_t head = head_of_queue(scene);
        damage *state = &scene.damages[head];
        uint64_t age = frame - state->break_frame;
        if (active <= MAX_ACTIVE_FRAGMENTS && age < FRAGMENT_LIFE_FRAMES) {
            break;
        }
        chi_world_set_enabled(scene.world, fragment_body(scene.plan, head, state->departed), false, NULL);
        state->lives[state->departed++] = age < FRAGMENT_LIFE_FRAMES ? (uint32_t)age : FRAGMENT_LIFE_FRAMES;
    }
    pool_faded_fragments(scene, frame);
}
