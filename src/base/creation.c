#include "base/creation.h"

void *chi_keep_if_whole(void *object, arena *memory, chi_error *error) {
    if (!memory->failed) {
        return object;
    }
    chi_arena_release(memory);
    (void)chi_out_of_memory(error);
    return NULL;
}

void *chi_begin_object(const char *name, const void *source, size_t size, const chi_allocator *allocator, arena *memory,
                       chi_error *error) {
    if (check_present(name, source, error) != CHI_OK || chi_check_allocator(allocator, error) != CHI_OK) {
        return NULL;
    }
    *memory = chi_arena(allocator);
    return chi_keep_if_whole(chi_arena_allocate(memory, 1, size), memory, error);
}
