/* A host may have turned on flush-to-zero or another rounding mode; loading any library built with
 * -ffast-math does. Calls that compute state set the standard mode and put the host's back. */
#ifndef CHI_BASE_FLOAT_MODE_H
#define CHI_BASE_FLOAT_MODE_H

#include <stdint.h>

/* Returns the host's mode. */
uint64_t chi_enter_float_mode(void);
void chi_leave_float_mode(uint64_t host_mode);

#endif
