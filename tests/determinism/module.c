/* The vectors as a WebAssembly module. module.mjs is its host. */
#include "determinism/vector.h"

#include <stdlib.h>

__attribute__((export_name("allocate"))) void *module_allocate(size_t size);
__attribute__((export_name("run"))) char *module_run(const vector_file *files, size_t count);

void *module_allocate(size_t size) { return malloc(size); }
char *module_run(const vector_file *files, size_t count) { return vector_run_all(files, count); }
