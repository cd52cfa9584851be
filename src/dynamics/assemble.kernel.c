#include "dynamics/solver.h"

#include "base/lanes.h"

static inline octet *column_at(const block *rows, uint32_t index) {
    return &rows->segments[index / LANE_COUNT].columns[index % LANE_COUNT];
}
static inline uint32_t *freedom_at(const block *rows, uint32_t index) {
    return &rows->segments[index / LANE_COUNT].freedoms[index % LANE_COUNT];
}

/* The first `shared` columns are searched, for a tree that touches itself. */
static inline void add_column(block *rows, uint32_t shared, uint32_t freedom, lanes column) {
    for (uint32_t i = 0; i < shared; i++) {
        if (*freedom_at(rows, i) == freedom) {
            lanes_store(column_at(rows, i), lanes_add(lanes_load(column_at(rows, i)), column));
            return;
        }
    }
    *freedom_at(rows, rows->column_count) = freedom;
    lanes_store(column_at(rows, rows->column_count++), column);
}

/* The rows' wrenches about the root's origin and in its axes: moment, then force. */
static inline void wrenches_in_root(const row_wrenches *rows, const row_side *side, double sign, lanes result[6]) {
    const float arm[3] = {(float)side->arm.x, (float)side->arm.y, (float)side->arm.z};
    const lanes force[3] = {lanes_load(&rows->force[0]), lanes_load(&rows->force[1]), lanes_load(&rows->force[2])};
    lanes moment[3];
    for (int i = 0; i < 3; i++) {
        lanes levered = lanes_sub(lanes_scale(force[(i + 2) % 3], arm[(i + 1) % 3]),
                                  lanes_scale(force[(i + 1) % 3], arm[(i + 2) % 3]));
        moment[i] = lanes_add(lanes_load(&rows->moment[i]), levered);
    }
    const vec3 axes[3] = {side->axes->x, side->axes->y, side->axes->z};
    for (int i = 0; i < 3; i++) {
        const float axis[3] = {(float)(sign * axes[i].x), (float)(sign * axes[i].y), (float)(sign * axes[i].z)};
        result[i] = lanes_dot3(moment, axis);
        result[i + 3] = lanes_dot3(force, axis);
    }
}

static inline void add_side(const row_wrenches *rows, uint32_t index, block *result) {
    const row_side *side = &rows->sides[index];
    uint32_t shared = index && side->first_freedom == rows->sides[0].first_freedom ? result->column_count : 0;
    lanes wrench[6];
    wrenches_in_root(rows, side, index ? -1 : 1, wrench);
    lanes own_torque = index ? lanes_zero() : lanes_load(&rows->hinge);
    for (uint32_t link = side->link; link > 0; link = side->factors.hinges[link].parent) {
        const hinge_factor *hinge = &side->factors.hinges[link];
        lanes torque = lanes_add(
            lanes_add(lanes_dot3(wrench, hinge->motion), lanes_dot3(wrench + 3, hinge->motion + 3)), own_torque);
        add_column(result, shared, side->first_freedom + hinge_freedom(link), lanes_scale(torque, hinge->scale));
        for (int i = 0; i < 6; i++) {
            wrench[i] = lanes_sub(wrench[i], lanes_scale(torque, hinge->coupling[i]));
        }
        own_torque = lanes_zero();
    }
    for (uint32_t row = 0; side->factors.root && row < ROOT_FREEDOMS; row++) {
        const float *factor = side->factors.root->rows[row];
        lanes column = lanes_dot3(wrench, factor);
        add_column(result, shared, side->first_freedom + row,
                   row < 3 ? column : lanes_add(column, lanes_dot3(wrench + 3, factor + 3)));
    }
}

static inline void sum_responses(block *rows) {
    lanes r0 = lanes_zero();
    lanes r1 = r0;
    lanes r2 = r0;
    lanes r3 = r0;
    lanes r4 = r0;
    lanes r5 = r0;
    lanes r6 = r0;
    lanes r7 = r0;
    for (uint32_t i = 0; i < rows->column_count; i++) {
        const octet *stored = column_at(rows, i);
        lanes column = lanes_load(stored);
        r0 = lanes_add_scaled(r0, column, stored->at[0]);
        r1 = lanes_add_scaled(r1, column, stored->at[1]);
        r2 = lanes_add_scaled(r2, column, stored->at[2]);
        r3 = lanes_add_scaled(r3, column, stored->at[3]);
        r4 = lanes_add_scaled(r4, column, stored->at[4]);
        r5 = lanes_add_scaled(r5, column, stored->at[5]);
        r6 = lanes_add_scaled(r6, column, stored->at[6]);
        r7 = lanes_add_scaled(r7, column, stored->at[7]);
    }
    const lanes sums[LANE_COUNT] = {r0, r1, r2, r3, r4, r5, r6, r7};
    for (int row = 0; row < LANE_COUNT; row++) {
        lanes_store(&rows->response[row], sums[row]);
    }
}

void KERNEL(chi_assemble_block)(const row_wrenches *rows, block *result) {
    result->column_count = 0;
    for (uint32_t side = 0; side < rows->side_count; side++) {
        add_side(rows, side, result);
    }
    for (uint32_t i = result->column_count; i % LANE_COUNT; i++) {
        *freedom_at(result, i) = 0;
        lanes_store(column_at(result, i), lanes_zero());
    }
    sum_responses(result);
}
