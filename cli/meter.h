/* An allocator over malloc that counts the bytes in use, for one thread. */
#ifndef CHI_CLI_METER_H
#define CHI_CLI_METER_H

#include "chicane/base.h"

/* `in_use` must outlive all that is allocated. */
chi_allocator cli_metered_allocator(size_t *in_use);

#endif
