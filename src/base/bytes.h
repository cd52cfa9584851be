/* Little-endian bytes, with bounds checked. A failure is sticky, so a run of calls needs one check. */
#ifndef CHI_BASE_BYTES_H
#define CHI_BASE_BYTES_H

#include "chicane/base.h"

#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define HOST_IS_LITTLE_ENDIAN 0
#else
#define HOST_IS_LITTLE_ENDIAN 1
#endif

/* Unchecked: the low `size` bytes of a value, at most 8. A constant size makes each one move. */
static inline void store_little(uint8_t *bytes, uint64_t value, size_t size) {
#if HOST_IS_LITTLE_ENDIAN
    memcpy(bytes, &value, size);
#else
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
#endif
}

static inline uint64_t load_little(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
#if HOST_IS_LITTLE_ENDIAN
    memcpy(&value, bytes, size);
#else
    for (size_t i = 0; i < size; i++) {
        value |= (uint64_t)bytes[i] << (8 * i);
    }
#endif
    return value;
}

/* Once it has failed it writes nothing more, but `size` goes on counting what would be needed. So a
 * writer over NULL and 0 measures. */
typedef struct byte_writer {
    uint8_t *bytes;
    size_t capacity, size;
    bool failed;
} byte_writer;

static inline byte_writer writer_over(void *bytes, size_t capacity) {
    return (byte_writer){.bytes = (uint8_t *)bytes, .capacity = bytes ? capacity : 0};
}

/* The next `size` bytes, for the caller to fill; NULL on failure. */
static inline uint8_t *write_space(byte_writer *writer, size_t size) {
    size_t start = writer->size;
    if (writer->failed || size > writer->capacity - start) {
        writer->failed = true;
        writer->size = size > SIZE_MAX - start ? SIZE_MAX : start + size;
        return NULL;
    }
    writer->size = start + size;
    return writer->bytes ? writer->bytes + start : NULL;
}

static inline void write_raw(byte_writer *writer, const void *bytes, size_t size) {
    uint8_t *space = write_space(writer, size);
    if (space && size) {
        memcpy(space, bytes, size);
    }
}

static inline void write_little(byte_writer *writer, uint64_t value, size_t size) {
    uint8_t *space = write_space(writer, size);
    if (space) {
        store_little(space, value, size);
    }
}

static inline void write_u8(byte_writer *writer, uint8_t value) { write_little(writer, value, 1); }
static inline void write_u16(byte_writer *writer, uint16_t value) { write_little(writer, value, 2); }
static inline void write_u32(byte_writer *writer, uint32_t value) { write_little(writer, value, 4); }
static inline void write_u64(byte_writer *writer, uint64_t value) { write_little(writer, value, 8); }

static inline void write_float(byte_writer *writer, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    write_u32(writer, bits);
}

static inline void write_double(byte_writer *writer, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    write_u64(writer, bits);
}

void chi_write_vec3(byte_writer *writer, chi_vec3 value);
void chi_write_quat(byte_writer *writer, chi_quat value);

/* Seven bits to a byte, lowest first. */
void chi_write_varint(byte_writer *writer, uint64_t value);

/* Once it has failed, every read gives zero. */
typedef struct byte_reader {
    const uint8_t *bytes;
    size_t size, position;
    bool failed;
} byte_reader;

static inline byte_reader reader_over(const void *bytes, size_t size) {
    return (byte_reader){.bytes = (const uint8_t *)bytes, .size = bytes ? size : 0};
}

static inline size_t reader_left(const byte_reader *reader) {
    return reader->failed ? 0 : reader->size - reader->position;
}

/* Whether every read succeeded and no byte is left over. */
static inline bool reader_finished(const byte_reader *reader) {
    return !reader->failed && reader->position == reader->size;
}

/* The next `size` bytes, in place; NULL on failure. */
static inline const uint8_t *read_span(byte_reader *reader, size_t size) {
    size_t start = reader->position;
    if (reader->failed || size > reader->size - start) {
        reader->failed = true;
        return NULL;
    }
    reader->position = start + size;
    return reader->bytes ? reader->bytes + start : NULL;
}

static inline void read_raw(byte_reader *reader, void *bytes, size_t size) {
    const uint8_t *span = read_span(reader, size);
    if (span && size) {
        memcpy(bytes, span, size);
    } else if (size) {
        memset(bytes, 0, size);
    }
}

static inline uint64_t read_little(byte_reader *reader, size_t size) {
    const uint8_t *span = read_span(reader, size);
    return span ? load_little(span, size) : 0;
}

static inline uint8_t read_u8(byte_reader *reader) { return (uint8_t)read_little(reader, 1); }
static inline uint16_t read_u16(byte_reader *reader) { return (uint16_t)read_little(reader, 2); }
static inline uint32_t read_u32(byte_reader *reader) { return (uint32_t)read_little(reader, 4); }
static inline uint64_t read_u64(byte_reader *reader) { return read_little(reader, 8); }

/* These may give NaN or infinity: the caller checks the range. */
static inline float read_float(byte_reader *reader) {
    uint32_t bits = read_u32(reader);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double read_double(byte_reader *reader) {
    uint64_t bits = read_u64(reader);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

chi_vec3 chi_read_vec3(byte_reader *reader);
chi_quat chi_read_quat(byte_reader *reader);

/* Only the shortest form of a number is taken, so that equal values have equal bytes. */
uint64_t chi_read_varint(byte_reader *reader);

#endif
