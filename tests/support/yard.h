/* A small world that uses every table of the state: a car among crates that a pusher shoves, a
 * sensor, a swaying gate with a flap on it, and a ball that starts disabled. */
#ifndef CHI_TESTS_YARD_H
#define CHI_TESTS_YARD_H

#include "support/rig.h"

enum { YARD_CRATES = 20 };

typedef struct yard {
    rig scene;
    chi_body_id pusher, gate, flap, ball, crates[YARD_CRATES];
    test_car car;
} yard;

yard yard_open(chi_settings settings);

/* After each step it makes the calls that belong to that frame. On every fifth, a force is left waiting. */
void yard_run(const yard *place, chi_world *world, int frames);

#endif
