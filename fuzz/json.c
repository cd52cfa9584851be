/* Whatever parses is written, and what is written parses to the same text. */
#include "support/fuzz.h"

#include "import/json/json.h"

#include <string.h>

static json_writer written(const json_value *value) {
    json_writer writer = {.allocator = fuzz_allocator()};
    chi_json_write_value(&writer, value);
    FUZZ_REQUIRE(!writer.failed);
    return writer;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    arena memory = chi_arena(fuzz_allocator());
    json_document document;
    chi_error error = {0};
    if (chi_json_parse(bytes, size, &memory, &document, &error) == CHI_OK) {
        FUZZ_REQUIRE(chi_json_locate(&document, document.root).line >= 1);
        json_writer first = written(document.root);
        FUZZ_REQUIRE(chi_json_parse(first.text.items, first.text.count, &memory, &document, NULL) == CHI_OK);
        json_writer second = written(document.root);
        FUZZ_REQUIRE(first.text.count == second.text.count);
        FUZZ_REQUIRE(memcmp(first.text.items, second.text.items, first.text.count) == 0);
        chi_release(fuzz_allocator(), first.text.items);
        chi_release(fuzz_allocator(), second.text.items);
    } else {
        fuzz_require_refusal(&error);
    }
    chi_arena_release(&memory);
    return 0;
}
