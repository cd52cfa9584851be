/* Islands are found anew for every substep, on the guess that each assembly keeps close to a straight line. One that
 * does not may have met another island; the two are then joined and run again.
 *
 * Reads the state. Writes the records below, wakes sleepers, and puts back the state and the events of what has to run
 * again. */
#ifndef CHI_STEP_ISLANDS_H
#define CHI_STEP_ISLANDS_H

#include "geometry/box_index.h"
#include "step/context.h"
#include "step/envelope.h"

/* The islands that are due to run. */
typedef struct island_list {
    box_index envelopes; /* by place in the list of those awake */
    uint32_t count;
    range *ranges; /* in the next */
    uint32_t *members;
    uint32_t *pending;  /* those that have yet to wake their neighbours */
    uint32_t *index_of; /* by leader */
} island_list;

/* Lists the islands of the assemblies that are awake, and of the sleepers that they may reach, which it wakes. */
void chi_form_islands(step_context *step);

/* After they have run this many times: lists those that have to run again, put back as they began. False if none. */
bool chi_merge_strays(step_context *step, uint32_t runs);

/* After that: the same for islands that went coarse for want of work, if the others have left enough unspent. Those
 * that had to hold a body still come first. `earlier` is the work of the frame's earlier substeps. */
bool chi_relieve_islands(step_context *step, uint64_t earlier);

#endif
