/* Where the solid parts and the roaming obstacles are between steps, for the queries. It is brought up to date by the
 * first query after a change, so a world that is never asked pays nothing. It only culls, and no step reads it. */
#ifndef CHI_WORLD_QUERY_INDEX_H
#define CHI_WORLD_QUERY_INDEX_H

#include "geometry/box_index.h"
#include "model/model.h"

#include "chicane/world.h"

#include <stdatomic.h>

/* The items are all of the model's parts, and then its roaming obstacles. What no query sees has an empty box. */
typedef struct query_index {
    atomic_uint status;
    uint32_t moved; /* the assembly that moved last: its boxes wait, since its other hinges may be set next */
    box_index index;
    bool *known;     /* by assembly: it has one outline, and its boxes are those of the pose below */
    chi_pose *poses; /* by assembly */
} query_index;

/* NULL if memory runs out. */
query_index *chi_query_index_create(const chi_model *model, arena *memory);

/* After anything may have moved, or been enabled or disabled. */
void chi_outdate_queries(chi_world *world);

/* After only this body, and what hangs from it, has moved. */
void chi_note_moved_body(chi_world *world, uint32_t body);

/* Up to date. Threads that only make queries may call it together. */
const box_index *chi_query_boxes(const chi_world *world);

#endif
