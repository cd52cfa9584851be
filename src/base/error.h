/* Refusals, and checks of our own invariants. */
#ifndef CHI_BASE_ERROR_H
#define CHI_BASE_ERROR_H

#include "base/format.h"
#include "chicane/base.h"

/* Control characters and malformed UTF-8 become question marks. An argument may be error->message. */
void chi_set_error(chi_error *error, chi_status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* Fills `error`, which may be NULL, and yields `status`: return chi_fail(error, ...). */
#define chi_fail(error, status, ...) (chi_set_error(error, status, __VA_ARGS__), (chi_status)(status))
#define chi_out_of_memory(error) chi_fail(error, CHI_ERROR_MEMORY, "out of memory")

/* Returns a failure to the caller. */
#define CHI_TRY(call)                                                                                                  \
    do {                                                                                                               \
        chi_status tried_ = (call);                                                                                    \
        if (tried_ != CHI_OK) {                                                                                        \
            return tried_;                                                                                             \
        }                                                                                                              \
    } while (0)

/* For our own invariants, never for input. It traps in the validation build. */
#ifdef CHI_VALIDATE
#define CHI_ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define CHI_ASSERT(condition) ((void)0)
#endif

#endif
