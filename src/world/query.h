/* Queries that only the library's own layers make. */
#ifndef CHI_WORLD_QUERY_H
#define CHI_WORLD_QUERY_H

#include "chicane/query.h"

/* Whether chi_world_overlap would find nothing. It ends at the first find. */
bool chi_is_clear(const chi_world *world, const chi_shape *shape, chi_pose pose, uint32_t mask);

#endif
