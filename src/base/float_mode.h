/* A host may have turned on flush-to-zero or another rounding mode; loading any library built with
 * -ffast-math does. Calls that compute state set the standard mode and put the host's back. */
#ifndef CHI_BASE_FLOAT_MODE_H
#define CHI_BASE_FLOAT_MODE_H

#include <stdint.h>

/* Returns the host's mode. */
uint64_t chi_enter_float_mode(void);
void chi_leave_float_mode(uint64_t host_mode);

static inline void leave_float_mode_at(const uint64_t *host_mode) { chi_leave_float_mode(*host_mode); }

/* The standard mode from here to the end of the block, however that is left. */
#define USE_STANDARD_FLOAT_MODE()                                                                                      \
    __attribute__((cleanup(leave_float_mode_at), unused)) const uint64_t host_float_mode = chi_enter_float_mode()

#endif
