/* What holds after each stage. An audit reads everything and writes nothing; it returns the invariant that is broken,
 * or NULL. The validation build traps on a broken one, and the other builds never call them. */
#ifndef CHI_STEP_AUDIT_H
#define CHI_STEP_AUDIT_H

#include "base/error.h"
#include "step/context.h"

#define VALIDATE(audit, subject) CHI_ASSERT(audit(subject) == NULL)

const char *chi_audit_islands(const step_context *step);

const char *chi_audit_poses(const step_island *island);
const char *chi_audit_manifolds(const step_island *island);
const char *chi_audit_solution(const step_island *island);
const char *chi_audit_moves(const step_island *island);
const char *chi_audit_hits(const step_island *island);
const char *chi_audit_state(const step_island *island);

#endif
