#include "support/ledger.h"

#include "support/expect.h"

#include <stdlib.h>

static void *allocate(void *context, size_t size) {
    ledger *book = context;
    void *memory = ++book->requests == book->failing_request ? NULL : malloc(size);
    if (!memory) {
        return NULL;
    }
    book->live++;
    /* Nothing may count on fresh memory being zero. */
    return memset(memory, 0xa5, size);
}

static void release(void *context, void *memory) {
    ((ledger *)context)->live--;
    free(memory);
}

chi_allocator ledger_allocator(ledger *book) { return (chi_allocator){allocate, release, book}; }

size_t fail_each_allocation(chi_status (*work)(const chi_allocator *allocator, chi_error *error)) {
    for (size_t failing = 1;; failing++) {
        ledger book = {.failing_request = failing};
        chi_allocator allocator = ledger_allocator(&book);
        chi_error error = {0};
        chi_status status = work(&allocator, &error);
        assert_int_equal(book.live, 0);
        if (book.requests < failing) {
            assert_int_equal(status, CHI_OK);
            return failing - 1;
        }
        assert_int_equal(status, CHI_ERROR_MEMORY);
        expect_refusal(&error, CHI_ERROR_MEMORY, "out of memory");
    }
}
