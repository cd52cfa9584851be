/* What --rollback checks. */
#ifndef CHI_CLI_SELF_TEST_H
#define CHI_CLI_SELF_TEST_H

#include "base/error.h"
#include "chicane/rollback.h"

/* Fails if resimulating has ever given another result. */
static inline chi_status cli_check_self_test(const chi_rollback *peer, chi_error *error) {
    chi_desync desync = chi_rollback_get_info(peer).desync;
    if (desync.found) {
        return chi_fail(error, CHI_ERROR_MISMATCH, "resimulating changed frame %llu: body %d, %s",
                        (unsigned long long)desync.frame, (int)desync.difference.body.index, desync.difference.field);
    }
    return CHI_OK;
}

#endif
