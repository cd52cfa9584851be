/* Continuous collision: how much of a move an island may make, and what it passes through. */
#ifndef CHI_DYNAMICS_CCD_H
#define CHI_DYNAMICS_CCD_H

#include "dynamics/contacts.h"

/* A part's move against one target. */
typedef struct pair_sweep {
    sweep moving;
    vec3 hint;
    bool fixed;                /* the target */
    const manifold *reference; /* the deepest one with the target's surface; NULL unless persistent */
    vec3 face;                 /* the normal of a triangle at the start, or zero */
} pair_sweep;

/* Applies the model's CCD policy. On a hit before `until`, sets the time, shapes and normal. */
bool chi_sweep_by_policy(const chi_settings *settings, const pair_sweep *pair, double until, hit *result);

/* m: how deep the policy lets a persistent pair's full shape go without a closer look. */
double chi_persistent_depth(const chi_settings *settings, bool fixed);

/* Sweeps the move whose end is placed. Returns the time of the first hit, or HUGE_VALUE. */
double chi_find_hits(island *place);

/* Confirms the contacts of that hit, and of later ones that can be solved along with it. */
void chi_confirm_hits(island *place, double first);

/* Reports what enters and leaves sensors in the move whose end is placed. */
void chi_sense(island *place);

/* Ends the contacts and overlaps of an assembly that has been disabled. */
void chi_end_all_touches(island *place, uint32_t assembly);

#endif
