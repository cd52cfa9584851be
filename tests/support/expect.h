/* cmocka, and assertions about real numbers and refusals. */
#ifndef CHI_TESTS_EXPECT_H
#define CHI_TESTS_EXPECT_H

#include "base/error.h"
#include "base/memory.h"
#include "base/vector.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **unused __attribute__((unused)))
#define RUN_TESTS(...)                                                                                                 \
    int main(int count, char **arguments) {                                                                            \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                                               \
        if (count > 1) {                                                                                               \
            cmocka_set_test_filter(arguments[1]);                                                                      \
        }                                                                                                              \
        return cmocka_run_group_tests(tests, NULL, NULL);                                                              \
    }

typedef struct source_place {
    const char *expression, *file;
    int line;
} source_place;

#define PLACE(expression) ((source_place){#expression, __FILE__, __LINE__})

void expect_between_at(double value, double low, double high, source_place place);
void expect_near_at(double value, double expected, double tolerance, source_place place);
void expect_vector_at(vec3 value, vec3 expected, double tolerance, source_place place);
void expect_refusal_at(const chi_error *error, chi_status status, const char *words, source_place place);

/* NaN fails all of these. */
#define expect_between(value, low, high) expect_between_at(value, low, high, PLACE(value))
#define expect_at_most(value, limit) expect_between_at(value, -HUGE_VALUE, limit, PLACE(value))
#define expect_at_least(value, limit) expect_between_at(value, limit, HUGE_VALUE, PLACE(value))
#define expect_near(value, expected, tolerance) expect_near_at(value, expected, tolerance, PLACE(value))
#define expect_vector(value, expected, tolerance) expect_vector_at(value, expected, tolerance, PLACE(value))

/* The error has this status, and its message holds these words. */
#define expect_refusal(error, status, words) expect_refusal_at(error, status, words, PLACE(error))

/* Unlike cmocka's assertions, this tells the static analyser that a failure does not return. */
#define require(condition) ((condition) ? (void)0 : fail_at(PLACE(condition)))
#define expect_ok(call) require((call) == CHI_OK)
_Noreturn void fail_at(source_place place);

#endif
