/* The stages that turn a builder into a model. */
#ifndef CHI_DYNAMICS_COMPILE_H
#define CHI_DYNAMICS_COMPILE_H

#include "dynamics/builder.h"
#include "dynamics/model.h"

/* Lists in order of adding, threaded through arrays and ended by CHI_NONE. */
typedef struct chains {
    uint32_t *first; /* by body */
    uint32_t *next;  /* by item */
} chains;

typedef struct compilation {
    const chi_builder *builder;
    chi_model *model;
    arena scratch;
    chains colliders; /* of each body */
    chains hinges;    /* whose parent each body is */
    chi_error *error;
} compilation;

#define EACH_IN_CHAIN(item, chain, body)                                                                               \
    for (uint32_t item = (chain).first[body]; (item) != CHI_NONE; (item) = (chain).next[item])

/* Links, their masses and their frames. */
chi_status chi_compile_assemblies(compilation *work);

/* The parts of one assembly, its bounds, and what its symmetries spare the step. */
chi_status chi_compile_parts(compilation *work, uint32_t assembly);

/* Meshes, the other colliders of fixed and kinematic bodies, magnets, and the trees over them. */
chi_status chi_compile_obstacles(compilation *work);

/* A copy whose hull the model owns. False if memory runs out. */
bool chi_compile_shape(chi_model *model, const convex *shape, convex *copy);

#endif
