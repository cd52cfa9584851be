#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

struct arena_block {
    struct arena_block *next;
};

static void *system_allocate(void *context, size_t size) {
    (void)context;
    return malloc(size);
}

static void system_release(void *context, void *memory) {
    (void)context;
    free(memory);
}

chi_allocator chi_allocator_or_default(const chi_allocator *allocator) {
    return allocator ? *allocator : (chi_allocator){system_allocate, system_release, NULL};
}

static void *allocate_raw(const chi_allocator *allocator, size_t count, size_t size, size_t extra) {
    if (size && count > (SIZE_MAX / 2 - extra) / size) {
        return NULL;
    }
    chi_allocator source = chi_allocator_or_default(allocator);
    size_t total = count * size + extra;
    return source.allocate(source.context, total ? total : 1);
}

void *chi_allocate(const chi_allocator *allocator, size_t count, size_t size) {
    void *memory = allocate_raw(allocator, count, size, 0);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void chi_release(const chi_allocator *allocator, void *memory) {
    if (memory) {
        chi_allocator source = chi_allocator_or_default(allocator);
        source.release(source.context, memory);
    }
}

arena chi_arena(const chi_allocator *allocator) { return (arena){.allocator = chi_allocator_or_default(allocator)}; }

void *chi_arena_reserve(arena *memory, size_t count, size_t size) {
    struct arena_block *block = allocate_raw(&memory->allocator, count, size, sizeof *block + CACHE_LINE);
    if (!block) {
        memory->failed = true;
        return NULL;
    }
    block->next = memory->blocks;
    memory->blocks = block;
    char *start = (char *)(block + 1);
    return start + (CACHE_LINE - (uintptr_t)start % CACHE_LINE) % CACHE_LINE;
}

void *chi_arena_allocate(arena *memory, size_t count, size_t size) {
    void *items = chi_arena_reserve(memory, count, size);
    return items ? memset(items, 0, count * size) : NULL;
}

void chi_arena_release(arena *memory) {
    arena held = *memory;
    memory->blocks = NULL;
    while (held.blocks) {
        struct arena_block *block = held.blocks;
        held.blocks = block->next;
        chi_release(&held.allocator, block);
    }
}

bool chi_grow(const chi_allocator *allocator, void *items, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) {
        return true;
    }
    size_t roomy = *capacity + *capacity / 2 + 8;
    size_t count = needed > roomy ? needed : roomy;
    void *grown = allocate_raw(allocator, count, size, 0);
    if (!grown) {
        return false;
    }
    void *old = NULL;
    memcpy((void *)&old, items, sizeof old);
    if (old) {
        memcpy(grown, old, *capacity * size);
        chi_release(allocator, old);
    }
    memcpy(items, (const void *)&grown, sizeof grown);
    *capacity = count;
    return true;
}
