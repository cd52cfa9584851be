/* An allocator that counts, and fails when told to. */
#ifndef CHI_TESTS_LEDGER_H
#define CHI_TESTS_LEDGER_H

#include "chicane/base.h"

typedef struct ledger {
    size_t requests, live;
    size_t failing_request; /* counted from 1; 0 for none */
} ledger;

chi_allocator ledger_allocator(ledger *book);

/* Runs `work` with its first allocation failing, then its second, and so on until it succeeds. Each
 * failure must come back as CHI_ERROR_MEMORY, and nothing may leak. Returns the number of failures. */
size_t fail_each_allocation(chi_status (*work)(const chi_allocator *allocator, chi_error *error));

#endif
