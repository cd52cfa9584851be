#include "step/solver/crush.h"

#include "model/kinematics.h"
#include "step/events.h"
#include "step/poses.h"

/* Of the impulse that would give the whole group the speeds at hand: to push it takes about one, and a crush many more.
 */
#define CRUSHING_SHARE 10.0

typedef struct ram {
    const manifold *contact;
    double impulse, speed; /* along the normal */
} ram;

/* The kinematic contact that does the most work. */
static ram find_ram(const row_set *set, const problem *solved) {
    const step_island *island = set->island;
    ram found = {NULL, 0, 0};
    for (uint32_t i = 0; i < solved->block_count; i++) {
        const manifold *contact = island->worker->sources[i].contact;
        uint32_t body = contact ? island->model->colliders[contact->other].body : CHI_NONE;
        if (contact && island->model->bodies[body].type == CHI_BODY_KINEMATIC) {
            root_state frame = chi_scripted_state_now(island, body);
            ram next = {contact, 0, dot(point_velocity(&frame, contact->anchor), deepest(contact)->normal)};
            EACH_IN_RANGE(row, 0, solved->blocks[i].point_count) { next.impulse += solved->blocks[i].impulse.at[row]; }
            found = next.impulse * next.speed > found.impulse * found.speed ? next : found;
        }
    }
    return found;
}

/* Whether more than half of what the impulses work against is still there. */
static bool is_deadlocked(const problem *solved) {
    double before = 0;
    double after = 0;
    for (const block *rows = solved->blocks; rows < solved->blocks + solved->block_count; rows++) {
        for (uint32_t row = 0; row < rows->point_count; row++) {
            before -= (double)rows->impulse.at[row] * rows->given.at[row];
            after -= (double)rows->impulse.at[row] * rows->excess.at[row];
        }
    }
    return after > 0.5 * before;
}

bool chi_drop_crusher(const row_set *set, const problem *solved) {
    step_island *island = set->island;
    const chi_model *model = island->model;
    ram pushing = find_ram(set, solved);
    double speed = most(most(pushing.speed, set->approach), norm(model->settings.gravity) * island->duration);
    if (!pushing.contact || pushing.speed * substep_time(model) < model->settings.linear_error ||
        pushing.impulse < CRUSHING_SHARE * set->mass * speed || !is_deadlocked(solved)) {
        return false;
    }
    const model_part *part = &model->parts[pushing.contact->part];
    const model_assembly *plan = &model->assemblies[part->assembly];
    uint32_t *crusher = &island->step->hits[part->assembly].crusher;
    *crusher = *crusher == CHI_NONE ? model->colliders[pushing.contact->other].body : EVERY_CRUSHER;
    chi_report_crush(island, part->collider, pushing.contact->other);
    EACH_IN_RANGE(index, plan->parts.first, plan->solid_count) {
        EACH_MANIFOLD(contact, island, index) {
            if (is_crushed_by(island, part->assembly, model->colliders[contact->other].body)) {
                contact->active = contact->confirmed = contact->loaded = false;
            }
        }
    }
    return true;
}
