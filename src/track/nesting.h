/* Destructibles that are placed inside each other. Their fragments would be born in a tangle with no way out, so these
 * meet only the ground and the entities that are not nested. */
#ifndef CHI_TRACK_NESTING_H
#define CHI_TRACK_NESTING_H

#include "track/manifest.h"

/* Marks each entity for which the centre of a fragment of its own lies in one of another entity, or the other way
 * round. */
void chi_find_nested(const chi_track *track, bool nested[TRACK_MAX_ENTITIES]);

#endif
