#include "fuzz.h"

#include "base/bytes.h"
#include "base/memory.h"

#include <math.h>

enum { OVERWRITE, FLIP, INSERT, REMOVE, SET_DOUBLE, SET_FLOAT, EDIT_KINDS };

static const double ODD_VALUES[] = {0,   -0.0, 1,    -1,   1e-310, 1e-42, 1e-20, 1e-4,     0.013,     3.2, 999,
                                    4e4, 9e5,  -9e5, 9e11, 1e30,   3e38,  1e300, HUGE_VAL, -HUGE_VAL, NAN};

static size_t edit_once(uint8_t *bytes, size_t size, size_t capacity, byte_reader *script) {
    size_t at = read_u16(script) % size;
    unsigned kind = read_u8(script) % EDIT_KINDS;
    uint8_t operand = read_u8(script);
    size_t left = size - at;
    byte_writer writer = writer_over(bytes + at, left);
    if (kind == OVERWRITE) {
        bytes[at] = operand;
    } else if (kind == FLIP) {
        bytes[at] ^= (uint8_t)(1 << operand % 8);
    } else if (kind == INSERT && operand <= capacity - size && operand <= left) {
        memmove(bytes + at + operand, bytes + at, left);
        return size + operand;
    } else if (kind == REMOVE && operand < left) {
        memmove(bytes + at, bytes + at + operand, left - operand);
        return size - operand;
    } else if (kind == SET_DOUBLE) {
        write_double(&writer, ODD_VALUES[operand % COUNT_OF(ODD_VALUES)]);
    } else if (kind == SET_FLOAT) {
        write_float(&writer, (float)ODD_VALUES[operand % COUNT_OF(ODD_VALUES)]);
    }
    return size;
}

size_t fuzz_edit(uint8_t *bytes, size_t size, size_t capacity, const uint8_t *script, size_t script_size) {
    byte_reader reader = reader_over(script, script_size);
    while (reader_left(&reader) >= 4) {
        size = edit_once(bytes, size, capacity, &reader);
    }
    return size;
}
