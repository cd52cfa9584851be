/* Rigid zones (Provot 1997; Harmon and others 2008): what cannot be kept apart in any gentler way moves as one.
 *
 * Each weld takes an assembly at least one step down the ladder of restraint.h, or joins two zones, so there is an end
 * to them. Reads a hit. Writes the restraints, the paths, the state's velocities, and the reports of stops and crushes.
 */
#ifndef CHI_STEP_COARSE_ZONES_H
#define CHI_STEP_COARSE_ZONES_H

#include "step/collide/hit.h"

/* Both sides of a hit need this before they are welded. It poses the new end. */
void chi_stop_turning(step_island *island, uint32_t assembly);

/* Two free assemblies become one zone if it `may_drift`, and are held otherwise. One that meets an obstacle, or an
 * assembly that is welded to one, moves with that; if it has met two that disagree, it is crushed. */
void chi_weld(step_island *island, const hit *found, bool may_drift);

/* Weighs each free zone. Gives each in which anything has changed one velocity, that of its centre of mass. */
void chi_share_momentum(step_island *island);

#endif
