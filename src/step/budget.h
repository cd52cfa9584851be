/* The bound on a frame's work. Each stage adds what it does to its island's `work`, in units of roughly 100
 * instructions. The counts come from the state alone, and never from a clock or from what a cache happens to hold. */
#ifndef CHI_STEP_BUDGET_H
#define CHI_STEP_BUDGET_H

#include "step/context.h"

static inline uint64_t work_left(const step_island *island) {
    return island->allowance > island->work ? island->allowance - island->work : 0;
}

#endif
