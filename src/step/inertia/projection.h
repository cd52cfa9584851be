/* The motion of a tree that is nearest, in kinetic energy, to given momenta of its links.
 *
 * The hinges pass only impulses that do no work, so a projection adds no energy, and a free tree keeps its linear and
 * angular momentum. It is the articulated-body recursion (Featherstone 1983) for velocities, in doubles. */
#ifndef CHI_STEP_INERTIA_PROJECTION_H
#define CHI_STEP_INERTIA_PROJECTION_H

#include "step/inertia/tree.h"

/* Sets a link's input. The inertia and the angular momentum are about its centre. */
void chi_load_link(const flying_tree *view, uint32_t index, const placement *at, const mat3 *inertia, spatial momentum);

/* The holds' torques act for `time`. With none, the hinges are free of them. */
void chi_project(const flying_tree *view, const double *time);

#endif
