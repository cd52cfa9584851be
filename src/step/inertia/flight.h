/* Takes a tree through time with nothing touching it. */
#ifndef CHI_STEP_INERTIA_FLIGHT_H
#define CHI_STEP_INERTIA_FLIGHT_H

#include "step/inertia/tree.h"

/* Finds its own path, in as many steps as the motion needs and the work left allows. With too few, the hinges are
 * damped: the tree then loses energy, and keeps its momentum. */
void chi_fly(flying_tree *view, double time);

/* One step along the turns and the shift that the tree has been given. The rotors and the holds act for `pace` times
 * that long, and gravity for as long as it takes to do the work of the height that the path loses. */
void chi_follow_path(flying_tree *view, double time, double pace);

#endif
