#include "import/json/decimal.h"
#include "import/json/json.h"
#include "import/words.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static uint64_t next_bits(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return *seed ^ *seed >> 29;
}

/* The C library, in its default locale, is the oracle. */
static void assert_parses_as_libc(const char *text) {
    double expected = strtod(text, NULL);
    double got = 0;
    size_t used = chi_decimal_parse(text, strlen(text), &got);
    assert_int_equal(used, isinf(expected) ? 0 : strlen(text));
    if (used && (got != expected || !signbit(got) != !signbit(expected))) {
        fail_msg("%s gave %a, not %a", text, got, expected);
    }
}

static void numbers_round_correctly(void **state) {
    (void)state;
    const char *hard[] = {"0",
                          "-0",
                          "1e23",
                          "9007199254740993",
                          "2.2250738585072011e-308",
                          "4.9e-324",
                          "2.4703282292062327e-324",
                          "2.4703282292062328e-324",
                          "1.7976931348623158e308",
                          "1.7976931348623159e308",
                          "1e-400",
                          "1e99999999999",
                          "0e999",
                          ".5",
                          "5.",
                          "+1.5"};
    for (size_t i = 0; i < COUNT_OF(hard); i++) {
        assert_parses_as_libc(hard[i]);
    }
    uint64_t seed = 1;
    char text[1200];
    for (int i = 0; i < 20000; i++) {
        unsigned long long digits = next_bits(&seed);
        (void)snprintf(text, sizeof text, "%llue%d", digits >> i % 64, (int)(next_bits(&seed) % 680) - 350);
        assert_parses_as_libc(text);
    }
    for (int i = 0; i < 3000; i++) {
        double low = ldexp((double)(next_bits(&seed) >> 11), i % 2040 - 1120);
        (void)snprintf(text, sizeof text, "%.900Le", ((long double)low + nextafter(low, INFINITY)) / 2);
        assert_parses_as_libc(text);
        text[890] = '1';
        assert_parses_as_libc(text);
    }
}

static void numbers_read_back(void **state) {
    (void)state;
    const char *plain[] = {"0", "-0", "0.1", "-12.5", "100", "0.000001", "1e-7", "1e21", "0.30000000000000004"};
    char text[DECIMAL_CAPACITY];
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        chi_decimal_print(strtod(plain[i], NULL), text);
        assert_string_equal(text, plain[i]);
    }
    uint64_t seed = 2;
    for (int i = 0; i < 30000; i++) {
        double number = ldexp((double)(next_bits(&seed) >> 11), i % 2090 - 1120);
        chi_decimal_print(number, text);
        assert_true(strtod(text, NULL) == number);
    }
}

static void assert_rewritten(const void *bytes, size_t size, const char *expected) {
    arena memory = chi_arena(NULL);
    json_document document;
    assert_int_equal(chi_json_parse(bytes, size, &memory, &document, NULL), CHI_OK);
    json_writer writer = {0};
    chi_json_write_value(&writer, document.root);
    assert_int_equal(writer.text.count, strlen(expected));
    assert_memory_equal(writer.text.items, expected, strlen(expected));
    chi_release(NULL, writer.text.items);
    chi_arena_release(&memory);
}

static void trees_are_written_back(void **state) {
    (void)state;
    const char text[] =
        "\r\n{ \"a\" : [1, -2.50E1, [], {}, [[null]]],\t\"\\u00e9\\ud83c\\udfc1\\n\\/\\\"\": true, \"\":false}";
    assert_rewritten(text, sizeof text - 1, "{\"a\":[1,-25,[],{},[[null]]],\"é🏁\\u000a/\\\"\":true,\"\":false}");
}

static void every_encoding_reads_alike(void **state) {
    (void)state;
    const char little[] = "\xff\xfe\"\0\xe9\0\x3c\xd8\xc1\xdf\"\0";
    const char big[] = "\xfe\xff\0\"\0\xe9\xd8\x3c\xdf\xc1\0\"";
    assert_rewritten("\xef\xbb\xbf\"é🏁\"", 11, "\"é🏁\"");
    assert_rewritten(little, sizeof little - 1, "\"é🏁\"");
    assert_rewritten(big, sizeof big - 1, "\"é🏁\"");
}

static chi_error parse_error(const char *text, size_t size) {
    arena memory = chi_arena(NULL);
    json_document document;
    chi_error error = {0};
    chi_json_parse(text, size, &memory, &document, &error);
    chi_arena_release(&memory);
    return error;
}

static void faulty_utf16_is_refused(void **state) {
    (void)state;
    assert_non_null(strstr(parse_error("[\0]\0", 4).message, "save the text as UTF-8"));
    assert_non_null(strstr(parse_error("\0[\0]", 4).message, "save the text as UTF-8"));
    assert_non_null(strstr(parse_error("\xff\xfe[\0]\0 ", 7).message, "column 3"));
    assert_non_null(strstr(parse_error("\xff\xfe\"\0\x3c\xd8\"\0", 8).message, "not valid Unicode"));
}

static void faults_name_their_place(void **state) {
    (void)state;
    const char *cases[][2] = {{"", "the file is empty"},
                              {" ", "line 1, column 2: the text ends"},
                              {"[NaN]", "column 2: expected a value; JSON has no NaN"},
                              {"[1,,2]", "column 4: expected a value"},
                              {"[1,]", "no comma before"},
                              {"{\r\n\"é\" 1}", "line 2, column 5: expected ':'"},
                              {"[01]", "needless 0"},
                              {"[1.]", "a digit"},
                              {"-", "a digit"},
                              {"-.5", "a digit"},
                              {"1e", "a digit"},
                              {"1e999", "too large"},
                              {"[NaN]", "expected a value"},
                              {"{'a':1}", "double quotes"},
                              {"// note\n1", "no comments"},
                              {"\"a\nb\"", "closing quote"},
                              {"\"\\ud800\"", "escape"},
                              {"\"\\u0000\"", "escape"},
                              {"\"caf\xe9\"", "save it as UTF-8"},
                              {"\"\xc0\x80\"", "save it as UTF-8"},
                              {"{\"a\":1,\"b\":2,\"a\":3}", "column 14: the key \"a\" is given twice"},
                              {"1 2", "the end of the text"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        chi_error error = parse_error(cases[i][0], strlen(cases[i][0]));
        if (error.status != CHI_ERROR_FORMAT || !strstr(error.message, cases[i][1])) {
            fail_msg("%s gave: %s", cases[i][0], error.message);
        }
    }
}

static void nesting_and_size_are_limited(void **state) {
    (void)state;
    char text[2 * (JSON_MAX_DEPTH + 1)];
    memset(text, '[', sizeof text / 2);
    memset(text + sizeof text / 2, ']', sizeof text / 2);
    assert_int_equal(parse_error(text + 1, sizeof text - 2).status, CHI_OK);
    assert_int_equal(parse_error(text, sizeof text).status, CHI_ERROR_LIMIT);
    assert_int_equal(parse_error(text, JSON_MAX_BYTES + 1).status, CHI_ERROR_LIMIT);
}

static chi_status parse_repeated(const char *open, const char *item, uint32_t count, const char *last) {
    size_t capacity = (size_t)count * (strlen(item) + 8) + 32;
    char *text = malloc(capacity);
    assert_non_null(text);
    size_t length = chi_format(text, capacity, "%s", open);
    for (uint32_t i = 0; i < count; i++) {
        length += chi_format(text + length, capacity - length, item, i);
    }
    length += chi_format(text + length, capacity - length, "%s", last);
    chi_status status = parse_error(text, length).status;
    free(text);
    return status;
}

static void keys_and_values_are_limited(void **state) {
    (void)state;
    assert_int_equal(parse_repeated("{", "\"%u\":0,", JSON_MAX_KEYS - 1, "\"\":0}"), CHI_OK);
    assert_int_equal(parse_repeated("{", "\"%u\":0,", JSON_MAX_KEYS, "\"\":0}"), CHI_ERROR_LIMIT);
    assert_int_equal(parse_repeated("[", "0,0,0,0,0,0,0,0,", JSON_MAX_VALUES / 8, "0]"), CHI_ERROR_LIMIT);
    assert_int_equal(parse_repeated("[\"\\\"", ",,,,,,,,", JSON_MAX_VALUES / 8, "\"]"), CHI_OK);
}

static void typed_words_are_forgiven(void **state) {
    (void)state;
    const char *words[] = {"friction", "role", "phase"};
    bool near = false;
    assert_int_equal(chi_word_index(" Role ", words, 3), 1);
    assert_string_equal(chi_nearest_word("Fricton", words, 3, &near), "friction");
    assert_true(near);
    chi_nearest_word("author", words, 3, &near);
    assert_false(near);
    assert_true(chi_matches_pattern("tree*.0?1", "Tree.oak.0é1"));
    assert_false(chi_matches_pattern("tree*x", "tree.001"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_round_correctly),      cmocka_unit_test(numbers_read_back),
        cmocka_unit_test(trees_are_written_back),       cmocka_unit_test(every_encoding_reads_alike),
        cmocka_unit_test(faulty_utf16_is_refused),      cmocka_unit_test(faults_name_their_place),
        cmocka_unit_test(nesting_and_size_are_limited), cmocka_unit_test(keys_and_values_are_limited),
        cmocka_unit_test(typed_words_are_forgiven)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
