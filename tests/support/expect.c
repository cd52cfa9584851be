#include "support/expect.h"

#include <stdlib.h>

_Noreturn void fail_at(source_place place) {
    print_error("failed: %s\n", place.expression);
    _fail(place.file, place.line);
    abort();
}

void expect_between_at(double value, double low, double high, source_place place) {
    if (!(value >= low && value <= high)) {
        print_error("%.12g is not from %.12g to %.12g\n", value, low, high);
        fail_at(place);
    }
}

void expect_near_at(double value, double expected, double tolerance, source_place place) {
    expect_between_at(value, expected - tolerance, expected + tolerance, place);
}

void expect_vector_at(vec3 value, vec3 expected, double tolerance, source_place place) {
    if (!(norm(sub(value, expected)) <= tolerance)) {
        print_error("(%.12g, %.12g, %.12g) is not within %g of (%.12g, %.12g, %.12g)\n", value.x, value.y, value.z,
                    tolerance, expected.x, expected.y, expected.z);
        fail_at(place);
    }
}

void expect_refusal_at(const chi_error *error, chi_status status, const char *words, source_place place) {
    if (error->status != status || !strstr(error->message, words)) {
        print_error("wanted status %d and \"%s\", got %d and \"%s\"\n", status, words, error->status, error->message);
        fail_at(place);
    }
}
