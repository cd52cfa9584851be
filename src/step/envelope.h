/* Where an assembly may be in one substep, on the guess that it keeps close to a straight line.
 *
 * Reads the state. Writes the record below. */
#ifndef CHI_STEP_ENVELOPE_H
#define CHI_STEP_ENVELOPE_H

#include "step/context.h"

/* The space that an assembly is expected to use in one substep, and the space that it then used. */
typedef struct envelope {
    vec3 origin, travel; /* the straight line that its root is expected along */
    vec3 centre;         /* of its box at the start, whose axes these are */
    mat3 axes;
    double margin; /* m: how far any point of it may stray from that line */
    bounds box;    /* holds all of that; after the substep, all that it really swept */
    double strayed, turned;
    uint32_t leader;    /* toward the lowest assembly of its island */
    bool stray;         /* it has left its margin */
    bool widened;       /* it is expected to, in its next run */
    bool due;           /* on a leader: its island has yet to run */
    uint64_t relief;    /* work that it adds to its island's allowance, out of what the others have left */
    uint64_t last_work; /* on a leader: of its island's last run, whereas the counts have that of all its runs */
    step_counts counts; /* on a leader */
} envelope;

/* At the start of a substep, as an island of its own. */
void chi_open_envelope(step_context *step, uint32_t assembly);

bool chi_envelopes_may_touch(const step_context *step, uint32_t first, uint32_t second);

#endif
