/* An assembly's part in the solver's groups. */
#ifndef CHI_STEP_SOLVER_GROUP_H
#define CHI_STEP_SOLVER_GROUP_H

#include "step/context.h"

typedef struct assembly_group {
    bool unsolved;           /* its velocities have yet to agree with its contacts; set by whatever changes either */
    bool solved;             /* the last call of the solver changed them */
    bool struck;             /* the last solve had an impact on it */
    uint32_t leader, next;   /* toward the group's lowest assembly, and from that through all the others */
    uint32_t first_manifold; /* on a leader */
    uint32_t first_freedom;  /* in Gauss-Seidel */
    uint32_t first_node;     /* in the direct solver */
} assembly_group;

#define EACH_IN_GROUP(assembly, groups, leader)                                                                        \
    for (uint32_t assembly = leader; (assembly) != CHI_NONE; (assembly) = (groups)[assembly].next)

/* Each group's lowest assembly ends up with lists of its assemblies and its active manifolds. Those with
 * obstacles come first, so that a stack is solved from the ground up; and from the last part back, so
 * that a car's rollers meet the wall before its wheels answer. */
void chi_form_groups(step_island *island);

#endif
