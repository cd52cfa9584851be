#include "report.h"
#include "support/expect.h"

#include <stdlib.h>

TEST(any_bytes_and_numbers_make_valid_json) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    require(stream);
    report out = cli_report_begin(stream);
    cli_report_text(&out, "a\"b", "\\ \n \x1B \xC2\x9B \xC3\xA9");
    cli_report_text(&out, "latin", "caf\xE9");
    cli_report_vector(&out, "v", (chi_vec3){0.1, 0.1 + 0.2, HUGE_VAL});
    cli_report_array(&out, "list");
    cli_report_object(&out, NULL);
    cli_report_close(&out);
    cli_report_hash(&out, NULL, 255);
    cli_report_end(&out);
    fclose(stream);
    assert_string_equal(text, "{\"a\\\"b\": \"\\\\ \\u000a \\u001b \\u009b \xC3\xA9\", \"latin\": null, "
                              "\"v\": [0.1, 0.30000000000000004, null], \"list\": [{}, \"00000000000000ff\"]}\n");
    free(text);
}

RUN_TESTS(cmocka_unit_test(any_bytes_and_numbers_make_valid_json))
