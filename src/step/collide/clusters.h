/* Gathers a part's candidates into manifolds, one for each surface and direction.
 *
 * Reads the candidates. Writes the part's manifolds. */
#ifndef CHI_STEP_COLLIDE_CLUSTERS_H
#define CHI_STEP_COLLIDE_CLUSTERS_H

#include "step/collide/internal_edges.h"
#include "step/collide/manifold.h"

/* Whether the two move and feel the same, so that one manifold may stand for both. */
bool chi_is_alike(const chi_model *model, const manifold *contact, const candidate *found);

/* Joins a candidate to its manifold, which keeps four points. */
void chi_join_cluster(const gathering *work, const candidate *found);

#endif
