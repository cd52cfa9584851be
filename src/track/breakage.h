/* Fatigue, breaking and the pool of physical debris. */
#ifndef CHI_TRACK_BREAKAGE_H
#define CHI_TRACK_BREAKAGE_H

#include "chicane/world.h"
#include "track/flight.h"
#include "track/scenery.h"

enum { MAX_ACTIVE_FRAGMENTS = 64 };

/* All that changes of one breakable. The queue of active fragments is not stored, as it is these
 * in order of (break frame, entity, fragment). */
typedef struct damage {
    double fatigue;       /* 1 exactly when it is broken */
    uint64_t break_frame; /* the first frame in which it is broken */
    /* Physical fragments leave in order of index: how many have, and at what age in frames. */
    uint32_t departed;
    uint32_t lives[TRACK_MAX_FRAGMENTS];
} damage;

/* A track in play: `damages` has one for each breakable. */
typedef struct live_scenery {
    const scenery *plan;
    chi_world *world;
    damage *damages;
    uint32_t *caps; /* gathers the chi_cap bits that bite */
} live_scenery;

static inline bool is_broken(const damage *state) { return state->fatigue >= 1; }

/* Adds energy in joules to an entity's fatigue, and returns whether that broke it. */
bool chi_strain_entity(live_scenery scene, uint32_t entity, double energy);

/* After a step and its breaks: takes out the fragments that are too old or too many. */
void chi_retire_fragments(live_scenery scene);

uint32_t chi_count_active_fragments(const scenery *plan, const damage *damages);

/* Enables a pooled root at this pose and motion. Returns CHI_CAP_SPEED if it had to be slowed, or else 0. */
uint32_t chi_launch_from_pool(chi_world *world, chi_body_id root, chi_pose pose, vec3 velocity, vec3 spin);

/* Disables a pooled root and puts it back as it was built, which takes no room in a snapshot. */
void chi_return_to_pool(chi_world *world, chi_body_id root);

#endif
