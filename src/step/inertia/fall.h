/* Gravity as a discrete gradient (Gonzalez 1996), for a tree on a base whose path is not the one of its mean
 * velocities: it acts for as long as it takes to do the work of the height that the path really loses. */
#ifndef CHI_STEP_INERTIA_FALL_H
#define CHI_STEP_INERTIA_FALL_H

#include "step/inertia/tree.h"

/* As chi_find_means, for a step of `time` in which the rotors and the holds act for `paced_time`. Returns the work in
 * J by which the path climbs further than the tree can pay for. */
double chi_find_paid_means(const flying_tree *view, double time, double paced_time);

#endif
