/* A frame's events. Each assembly writes to its own slots, and they are merged in a fixed order, so it does not matter
 * which thread ran which island. */
#ifndef CHI_STEP_EVENTS_H
#define CHI_STEP_EVENTS_H

#include "base/ranking.h"
#include "step/context.h"

typedef struct event_log {
    chi_event *slots;            /* by model_assembly.events */
    uint32_t *counts, *restarts; /* by assembly: the slots in use, now and when its island began the substep */
    chi_event *merged;
    ranked *ranks;
} event_log;

/* Adds an event at `time` into the present move. NULL, and reported, if there is no room. */
chi_event *chi_add_event(step_island *island, chi_event_type type, uint32_t collider, uint32_t other, double time);

/* Once a frame for an assembly. It is never dropped: it takes the last slot if it has to. */
void chi_report_crush(step_island *island, uint32_t collider, uint32_t other);

/* Fills `merged` in order of time, and then of assembly. Returns how many there are. */
uint32_t chi_merge_events(const chi_model *model, event_log *log);

#endif
