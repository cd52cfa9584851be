/* Warnings about a track as a whole.
 *
 * Reads:  the finished track, `plans` and `cut_short`.
 * Writes: nothing but warnings. */
#ifndef CHI_IMPORT_BAKE_ADVICE_H
#define CHI_IMPORT_BAKE_ADVICE_H

#include "import/bake/baker.h"

void chi_bake_advise(const baker *bake);

#endif
