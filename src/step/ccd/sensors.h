/* Sensors are swept like anything else, and stop nothing.
 *
 * Reads the moves. Writes the state's overlaps, and the sensor events. */
#ifndef CHI_STEP_CCD_SENSORS_H
#define CHI_STEP_CCD_SENSORS_H

#include "step/context.h"

/* Reports what enters and leaves sensors in the move whose end is posed. */
void chi_sense(step_island *island);

/* Ends the overlaps that no move has just found: a teleport has ended them, or disabling. */
void chi_drop_stale_overlaps(step_island *island, uint32_t assembly);

#endif
