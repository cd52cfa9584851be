#ifndef CHI_TESTS_FLOAT_MODE_H
#define CHI_TESTS_FLOAT_MODE_H

#include <fenv.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

/* Sets the worst mode that a host could leave behind, and returns the one before. */
static inline fenv_t upset_float_mode(void) {
    fenv_t before;
    fegetenv(&before);
    fesetround(FE_UPWARD);
#ifdef __SSE2__
    _mm_setcsr(_mm_getcsr() | 0x8040U); /* flush to zero, and read denormals as zero */
#endif
    return before;
}

#endif
