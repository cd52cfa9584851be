#include "step/solver/rows.h"

/* In units of work, as measured. */
enum { BLOCK_WORK = 14, SEGMENT_WORK = 4 };

block *chi_open_block(row_set *set, block_source source, row_wrenches *rows) {
    worker *scratch = set->island->worker;
    scratch->sources[set->block_count] = source;
    block *opened = &scratch->blocks[set->block_count++];
    opened->excess = (octet){{0}};
    opened->impulse = (octet){{0}};
    opened->segments = scratch->segments + set->segment_count;
    opened->point_count = 0;
    opened->rolling = false;
    opened->friction.coefficient = 0;
    opened->friction.motor_low = 0;
    opened->friction.motor_high = 0;
    for (int axis = 0; axis < 3; axis++) {
        rows->moment[axis] = (octet){{0}};
        rows->force[axis] = (octet){{0}};
    }
    rows->hinge = (octet){{0}};
    return opened;
}

/* The energy of an impact, and of a first touch, is worked out from the responses. */
static bool may_be_struck(const manifold *contact) {
    bool fast = false;
    for (uint32_t row = 0; row < contact->patch.count; row++) {
        fast |= contact->approach[row] >= 0.5 * IMPACT_SPEED;
    }
    return fast || !contact->remembered;
}

void chi_close_block(row_set *set, block *filled, const row_wrenches *rows) {
    step_island *island = set->island;
    const block_source *source = &island->worker->sources[set->block_count - 1];
    island->work += BLOCK_WORK;
    if (set->deep && !(source->contact && may_be_struck(source->contact))) {
        return;
    }
    CALL_KERNEL(island->model->avx2, chi_assemble_block, rows, filled);
    uint32_t segments = (uint32_t)(filled->segments_end - filled->segments);
    island->work += (uint64_t)SEGMENT_WORK * segments;
    set->segment_count += set->deep ? 0 : segments;
}

void chi_list_link_velocities(const row_set *set) {
    const step_island *island = set->island;
    EACH_IN_GROUP(assembly, island->step->groups, set->leader) {
        range links = island->model->assemblies[assembly].links;
        const root_state *root = &island->state->roots[assembly];
        spatial *listed = island->worker->link_velocities + links.first;
        listed[0] = (spatial){root->spin, root->velocity};
        for (uint32_t i = 1; i < links.count; i++) {
            const model_link *link = &island->model->links[links.first + i];
            const transform *parent = link_frame(island, assembly, link->parent);
            vec3 spin = mul(mat3_apply(&parent->axes, link->axis), island->state->hinges[links.first + i].speed);
            vec3 arm = sub(root->position, transform_apply(parent, link->anchor));
            listed[i] = spatial_add(listed[link->parent], (spatial){spin, cross(spin, arm)});
        }
    }
}

row_side chi_row_side(const step_island *island, uint32_t assembly, uint32_t link, vec3 anchor) {
    const transform *root = link_frame(island, assembly, 0);
    return (row_side){factors_of(island, assembly), &root->axes, sub(anchor, root->origin), link,
                      island->step->groups[assembly].first_freedom};
}

void chi_set_pushing_row(const row_set *set, block *rows, uint32_t row, double separation, double velocity) {
    double allowed = set->island->model->settings.linear_error;
    double depth = most(-separation, 0);
    double rate = PUSH_SHARE / set->island->duration;
    double push = depth > 0.5 * allowed ? least((depth - 0.5 * allowed) * rate, PUSH_SPEED) : 0;
    rows->excess.at[row] = (float)(velocity + most(separation, 0) * set->inverse_move);
    rows->push[row] = (float)push;
    rows->alarm[row] = (float)least((depth - allowed) * set->inverse_move, push);
}
