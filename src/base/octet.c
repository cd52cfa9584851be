#include "base/octet.h"

#ifdef CHI_HAVE_AVX2_KERNELS
#include <cpuid.h>

bool chi_can_use_avx2(void) {
    unsigned a = 0;
    unsigned b = 0;
    unsigned c = 0;
    unsigned d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_AVX)) {
        return false;
    }
    /* Bits 1 and 2 say that the system saves the wide registers. */
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & 6U) == 6U && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}
#else
bool chi_can_use_avx2(void) { return false; }
#endif
