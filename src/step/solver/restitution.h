/* The energy of a bounce.
 *
 * Each point that approaches asks to leave at its restitution times that speed (Newton's law), and points that are
 * leaving take no part (Smith and others 2012). Without friction that never adds energy. With it, a slip that reverses
 * can (Kane 1984), so the law has a second clause, as Stronge's does: no more is given back than was taken.
 *
 * Reads a solved impact, and writes nothing. */
#ifndef CHI_STEP_SOLVER_RESTITUTION_H
#define CHI_STEP_SOLVER_RESTITUTION_H

#include "step/solver/rows.h"

/* 1 if the impact adds no kinetic energy, apart from the work of motors and moving surfaces. Otherwise an estimate of
 * the share of its rebounds that would add none. */
double chi_passive_rebound(const row_set *set, const problem *solved);

#endif
