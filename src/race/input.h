/* The check of an input that is kept, to be compared or stored. */
#ifndef CHI_RACE_INPUT_H
#define CHI_RACE_INPUT_H

#include "base/bytes.h"
#include "base/check.h"
#include "chicane/race.h"

static inline chi_status check_input(const chi_input *input, chi_error *error) {
    uint64_t reserved = load_little(input->reserved, sizeof input->reserved);
    return chi_check_reserved(&reserved, sizeof reserved, error);
}

#endif
