/* Warnings about a track as a whole: likely slips, and what will be costly.
 *
 * Reads:  the finished track, `plans` and `cut_short`.
 * Writes: nothing but warnings. */
#ifndef CHI_IMPORT_BAKE_ADVICE_H
#define CHI_IMPORT_BAKE_ADVICE_H

#include "import/bake/baker.h"

/* It fails only for want of memory. */
chi_status chi_bake_advise(baker *bake);

#endif
