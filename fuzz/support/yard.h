/* The stored sample of a recording, as a stage to aim messages at. Targets run in the root of the checkout. */
#ifndef CHI_FUZZ_YARD_H
#define CHI_FUZZ_YARD_H

#include "present/recording.h"

/* Opened once, and never released. */
const chi_recording *fuzz_yard(void);

/* Every item that is drawn has a finite pose, and every event and place is within the stage. */
void fuzz_require_drawable(const chi_render_frame *frame);

#endif
