#include "present/wire.h"

#include "base/hash.h"

void chi_history_start(wire_history *history, const chi_stage *stage, arena *memory) {
    size_t count = stage->layout.channels.count;
    history->stage = stage;
    history->older = ARENA_NEW(memory, int64_t, count);
    history->last = ARENA_NEW(memory, int64_t, count);
    history->next = ARENA_NEW(memory, int64_t, count);
}

int64_t chi_history_predict(const wire_history *history, uint32_t index) {
    int64_t last = history->last[index];
    return history->stage->layout.channels.items[index].trend == TREND_STEADY ? last : 2 * last - history->older[index];
}

void chi_history_commit(wire_history *history, uint64_t number, bool key) {
    int64_t *spare = history->older;
    history->older = history->last;
    history->last = history->next;
    history->next = spare;
    if (key) {
        /* Someone who joins here knows no earlier frame, so everything starts from rest. */
        memcpy(history->older, history->last, history->stage->layout.channels.count * sizeof *history->last);
    }
    history->started = true;
    history->number = number;
}

uint32_t chi_wire_checksum(const chi_stage *stage, const uint8_t *bytes, size_t size) {
    return (uint32_t)(chi_hash(bytes, size) ^ stage->digest);
}

bool chi_read_wire_header(byte_reader *reader, wire_header *header) {
    uint8_t version = read_u8(reader);
    uint8_t kind = read_u8(reader);
    uint64_t number = chi_read_varint(reader);
    *header = (wire_header){kind == WIRE_KEY, (uint32_t)number};
    return !reader->failed && version == WIRE_VERSION && kind <= WIRE_DELTA && number < UINT32_MAX;
}
