#include "base/float_mode.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
/* Every exception masked, round to nearest, denormals kept. The low bits only record exceptions. */
enum { STANDARD_MODE = 0x1F80, STATUS_BITS = 0x3F };
static uint64_t read_mode(void) { return _mm_getcsr() & ~(unsigned)STATUS_BITS; }
static void write_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { STANDARD_MODE = 0 };
static uint64_t read_mode(void) {
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static void write_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
/* WebAssembly and s390x cannot flush to zero. */
enum { STANDARD_MODE = 0 };
static uint64_t read_mode(void) { return STANDARD_MODE; }
static void write_mode(uint64_t mode) { (void)mode; }
#endif

uint64_t chi_enter_float_mode(void) {
    uint64_t host_mode = read_mode();
    if (host_mode != STANDARD_MODE) {
        write_mode(STANDARD_MODE);
    }
    return host_mode;
}

void chi_leave_float_mode(uint64_t host_mode) {
    if (host_mode != STANDARD_MODE) {
        write_mode(host_mode);
    }
}
