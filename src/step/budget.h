/* The bound on a frame's work.
 *
 * Each stage adds what it does to its island's `work`, in units of roughly 100 instructions. The counts come from the
 * state alone, and never from a clock or from what a cache happens to hold. A frame has
 *
 *     work_budget x (SPARE_WEIGHT + the weights of the assemblies that move)
 *
 * units, which its substeps share equally, and their islands by weight. An island that has used its share makes one
 * coarse move to the end of the substep. That takes a bounded number of passes, in each of which an assembly has its
 * ration. */
#ifndef CHI_STEP_BUDGET_H
#define CHI_STEP_BUDGET_H

#include "step/context.h"

enum {
    ASSEMBLY_WEIGHT = 8,   /* and 1 for each of its parts */
    SPARE_WEIGHT = 2000,   /* so that a small world can follow violent motion */
    RATION_PER_WEIGHT = 50 /* units: a car's ration is what it needs among about 100 triangles */
};

/* In units of work. */
enum {
    PART_WORK = 4,        /* to pose a part and bound its move */
    LINK_WORK = 3,        /* to integrate a link */
    TWIG_WORK = 3,        /* to probe a twig of a mesh's tree */
    MOVING_MESH_WORK = 8, /* to bring a part into the frame of a kinematic mesh */
    TARGET_WORK = 2,      /* to rule out a triangle or another part, or to prepare its sweep */
    CANDIDATE_WORK = 4,   /* to classify a triangle */
    PATCH_WORK = 20       /* to find the gap and the patch between two simple shapes */
};

static inline uint64_t assembly_weight(const model_assembly *plan) { return ASSEMBLY_WEIGHT + plan->parts.count; }

/* For one substep. */
static inline uint64_t island_allowance(const step_island *island) {
    const chi_settings *settings = &island->model->settings;
    uint64_t weight = 0;
    EACH_MEMBER(assembly, island) { weight += assembly_weight(&island->model->assemblies[assembly]); }
    return settings->work_budget * (weight + SPARE_WEIGHT * weight / island->step->weight) / settings->substeps;
}

static inline uint64_t work_left(const step_island *island) {
    return island->allowance > island->work ? island->allowance - island->work : 0;
}

static inline uint64_t ration(const step_island *island, uint32_t assembly) {
    return RATION_PER_WEIGHT * assembly_weight(&island->model->assemblies[assembly]);
}

/* A pass begins on an assembly's obstacles. It may use what the island has left, and never less than the ration. */
static inline void open_ration(step_island *island, uint32_t assembly) {
    uint64_t own = island->work + ration(island, assembly);
    island->ration_end = own > island->allowance ? own : island->allowance;
}

static inline bool ration_allows(const step_island *island, uint64_t work) {
    return island->work + work <= island->ration_end;
}

/* A pass begins on the island's pairs. A pair's work counts against both of its assemblies. */
static inline void open_pair_rations(const step_island *island) {
    EACH_MEMBER(assembly, island) { island->step->pair_work[assembly] = 0; }
}

static inline void charge_pair(const step_island *island, uint32_t a, uint32_t b, uint64_t work_before) {
    island->step->pair_work[a] += island->work - work_before;
    island->step->pair_work[b] += island->work - work_before;
}

/* Only when both are over their rations is a pair refused, so a costly body does not starve its neighbour. */
static inline bool can_afford_pair(const step_island *island, uint32_t a, uint32_t b) {
    const uint64_t *spent = island->step->pair_work;
    return work_left(island) || spent[a] <= ration(island, a) || spent[b] <= ration(island, b);
}

#endif
