/* Gentle bends in a surface that a part slides or rolls along.
 *
 * A roller on a curved wall meets a new facet every few substeps. Were that left to the sweep, each would stop the
 * island and cost it a second move. So a part that is on a face is first swept at the velocity that it has. A facet
 * that this would graze past the sink bound joins its manifold, and one solve takes the part round the bend. The sweep
 * of the solved move still follows, so a wrong guess lets nothing through.
 *
 * Reads the poses and the state's velocities. Adds points to the manifolds. */
#ifndef CHI_STEP_CCD_LOOK_AHEAD_H
#define CHI_STEP_CCD_LOOK_AHEAD_H

#include "step/context.h"

/* Adds to each manifold the facet that its part would gently run into in the next `island->move`. */
void chi_look_ahead(step_island *island);

#endif
