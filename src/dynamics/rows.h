/* Turns manifolds and hinges into the solver's blocks, and reads the results back. */
#ifndef CHI_DYNAMICS_ROWS_H
#define CHI_DYNAMICS_ROWS_H

#include "dynamics/contacts.h"

/* What a block stands for. */
typedef struct block_source {
    manifold *contact; /* NULL for a hinge's own block */
    uint32_t link;     /* in the model: the one whose motor or limits it has, or CHI_NONE */
} block_source;

/* The blocks of one group of assemblies that armed manifolds join. */
typedef struct row_set {
    island *place;
    uint32_t block_count, segment_count;
    double inverse_move;
    double riding_speed; /* m/s: the least of an assembly relative to a moving surface that it touches */
    double approach;     /* m/s: the most by which any point has to be slowed */
} row_set;

/* Clears a new block and its rows. NULL, and reported, if there is no room. */
block *chi_open_block(row_set *set, block_source source, row_wrenches *rows);
void chi_close_block(row_set *set, block *filled, const row_wrenches *rows);

row_side chi_row_side(const island *place, uint32_t assembly, uint32_t link, vec3 anchor);

/* A row that keeps a gap from closing within the move, and pushes an overlap out. */
void chi_set_pushing_row(const row_set *set, block *rows, uint32_t row, double separation, double velocity);

/* Adds the link's motor to a block whose first side is that link. */
void chi_add_motor_row(const row_set *set, uint32_t link, block *filled, row_wrenches *rows);

void chi_add_contact_blocks(row_set *set, manifold *contact);

/* Limits, and the motors that no contact has taken. */
void chi_add_hinge_blocks(row_set *set, uint32_t assembly);

/* Reads each contact's load and impact. Then, once it is known who was struck, the warm starts. */
void chi_read_contact_block(const row_set *set, const block *solved, manifold *contact);
void chi_keep_contact_block(const row_set *set, const block *solved, manifold *contact);
void chi_keep_hinge_rows(const row_set *set, const block *solved, block_source source);

/* The assembly that a manifold's other collider belongs to, or CHI_NONE. */
static inline uint32_t other_assembly(const chi_model *model, const manifold *contact) {
    uint32_t part = model->colliders[contact->other].part;
    return part == CHI_NONE ? CHI_NONE : model->parts[part].assembly;
}

static inline bool motor_is_waiting(const island *place, uint32_t link) {
    const chi_motor *motor = &place->state->hinges[link].motor;
    return motor->mode != CHI_MOTOR_OFF && motor->max_torque > 0 && !place->stepper->links[link].motor_placed;
}

/* That one block can need. */
static inline uint32_t most_segments(const chi_model *model) {
    return (2 * (ROOT_FREEDOMS + model->deepest_link) + LANE_COUNT - 1) / LANE_COUNT;
}

/* N: the most that is remembered of a load on an assembly. */
static inline double remembered_force(const chi_model *model, uint32_t assembly) {
    return REMEMBERED_ACCELERATION * most(model->assemblies[assembly].mass, 1);
}

#endif
