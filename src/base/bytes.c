#include "base/bytes.h"

void chi_write_vec3(byte_writer *writer, chi_vec3 value) {
    write_double(writer, value.x);
    write_double(writer, value.y);
    write_double(writer, value.z);
}

void chi_write_quat(byte_writer *writer, chi_quat value) {
    chi_write_vec3(writer, (chi_vec3){value.x, value.y, value.z});
    write_double(writer, value.w);
}

void chi_write_varint(byte_writer *writer, uint64_t value) {
    for (; value >= 0x80; value >>= 7U) {
        write_u8(writer, (uint8_t)(value | 0x80U));
    }
    write_u8(writer, (uint8_t)value);
}

/* One statement to a read: C leaves the order within an initialiser open. */
chi_vec3 chi_read_vec3(byte_reader *reader) {
    chi_vec3 value;
    value.x = read_double(reader);
    value.y = read_double(reader);
    value.z = read_double(reader);
    return value;
}

chi_quat chi_read_quat(byte_reader *reader) {
    chi_vec3 vector = chi_read_vec3(reader);
    return (chi_quat){vector.x, vector.y, vector.z, read_double(reader)};
}

uint64_t chi_read_varint(byte_reader *reader) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = read_u8(reader);
        bool padded = shift > 0 && byte == 0;
        bool overflows = shift == 63 && byte > 1;
        if (padded || overflows) {
            break;
        }
        value |= (uint64_t)(byte & 0x7fU) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    reader->failed = true;
    return 0;
}
