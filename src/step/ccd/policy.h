/* What is swept for one pair, and how deep it may go: see docs/ccd.md. It writes only its result. */
#ifndef CHI_STEP_CCD_POLICY_H
#define CHI_STEP_CCD_POLICY_H

#include "geometry/sweep.h"
#include "step/collide/hit.h"
#include "step/collide/manifold.h"

/* A part's move against one target. */
typedef struct pair_sweep {
    sweep moving;
    vec3 hint;
    bool fixed;                /* the target */
    const manifold *reference; /* the deepest one with the target's surface; NULL unless persistent */
    vec3 face;                 /* the normal of a triangle at the start, or zero */
    bool stops;                /* the move will be cut at the hit, so it is worth finding where the two touch */
} pair_sweep;

/* On a hit before `until`, sets the time, shapes and normal. */
bool chi_sweep_by_policy(const chi_settings *settings, const pair_sweep *pair, double until, hit *result);

/* m: how deep the policy lets a persistent pair's full shape go without a closer look. */
double chi_persistent_depth(const chi_settings *settings, bool fixed);

#endif
