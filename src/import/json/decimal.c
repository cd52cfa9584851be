/* Both directions are one exact operation on a long integer: multiply by powers of 5 and 2, and keep the whole part. */
#include "import/json/decimal.h"

#include "base/error.h"
#include "base/vector.h"

#include <string.h>

enum {
    KEPT_DIGITS = 780, /* a point halfway between two doubles has at most 768; later ones only break a tie */
    LIMB_COUNT = 96,   /* holds 10^780, and 2^64 x 5^1110 for the smallest number with that many digits */
    FRACTION_BITS = 52,
    LEAST_EXPONENT = -1074, /* of the last bit of a double */
    EXPONENT_CAP = 1 << 28  /* more than the digits of any text can make up for */
};

typedef struct long_integer {
    uint32_t limbs[LIMB_COUNT]; /* lowest first */
    int count;
    bool inexact; /* something other than zero was dropped after the point */
} long_integer;

static void multiply_add(long_integer *number, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (int i = 0; i < number->count; i++) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry) {
        number->limbs[number->count++] = (uint32_t)carry;
    }
}

static void divide(long_integer *number, uint32_t divisor) {
    uint64_t rest = 0;
    for (int i = number->count - 1; i >= 0; i--) {
        rest = rest << 32 | number->limbs[i];
        number->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    number->inexact |= rest != 0;
    if (number->count && !number->limbs[number->count - 1]) {
        number->count--;
    }
}

static void assign(long_integer *number, uint64_t value) {
    number->limbs[0] = (uint32_t)value;
    number->limbs[1] = (uint32_t)(value >> 32);
    number->count = value >> 32 ? 2 : value != 0;
    number->inexact = false;
}

static uint32_t power_of_five(int exponent) {
    static const uint32_t powers[] = {1,     5,      25,      125,     625,      3125,      15625,
                                      78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};
    return powers[exponent < 13 ? exponent : 13];
}

static uint32_t power_of_two(int exponent) { return 1U << (exponent < 31 ? exponent : 31); }

/* The whole part of number x 5^fives x 2^twos, which must fit 64 bits. */
static uint64_t scaled(long_integer *number, int fives, int twos) {
    for (int left = fives; left > 0; left -= 13) {
        multiply_add(number, power_of_five(left), 0);
    }
    for (int left = twos; left > 0; left -= 31) {
        multiply_add(number, power_of_two(left), 0);
    }
    for (int left = -fives; left > 0; left -= 13) {
        divide(number, power_of_five(left));
    }
    for (int left = -twos; left > 0; left -= 31) {
        divide(number, power_of_two(left));
    }
    return (number->count > 1 ? (uint64_t)number->limbs[1] << 32 : 0) | (number->count ? number->limbs[0] : 0);
}

static int bit_length(uint64_t value) {
    int bits = 0;
    for (int step = 32; step; step /= 2) {
        if (value >> step) {
            value >>= step;
            bits += step;
        }
    }
    return bits + (int)value;
}

/* The double nearest to digits x 10^exponent, for digits other than zero. It may be infinite. */
static double nearest_double(long_integer *digits, int exponent) {
    int length = 32 * (digits->count - 1) + bit_length(digits->limbs[digits->count - 1]);
    int twos = 60 - length - exponent * 2378 / 1024; /* 2378 / 1024 is log2(5), to half a bit at these exponents */
    uint64_t whole = scaled(digits, exponent, twos);
    int last_bit = exponent - twos;

    int dropped = bit_length(whole) - (FRACTION_BITS + 1);
    if (last_bit + dropped < LEAST_EXPONENT) {
        dropped = LEAST_EXPONENT - last_bit;
    }
    if (dropped < 1 || dropped > 63) {
        return 0;
    }
    uint64_t half = (uint64_t)1 << (dropped - 1);
    uint64_t rest = whole & (2 * half - 1);
    uint64_t kept = whole >> dropped;
    kept += rest > half || (rest == half && (digits->inexact || kept & 1));

    /* Adding lets the leading bit, and a carry out of it, raise the exponent. */
    uint64_t bits = kept + ((uint64_t)(last_bit + dropped - LEAST_EXPONENT) << FRACTION_BITS);
    uint64_t infinity = (uint64_t)0x7ff << FRACTION_BITS;
    double result = 0;
    memcpy(&result, bits < infinity ? &bits : &infinity, sizeof result);
    return result;
}

static double to_double(long_integer *digits, int digit_count, int exponent) {
    static const double exact_tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (!digits->count || digit_count + exponent < -326) {
        return 0;
    }
    if (digit_count + exponent > 310) {
        return INFINITY;
    }
    if (digit_count <= 15 && exponent >= -22 && exponent <= 22) {
        /* Both operands are exact, so the one rounding is the right one. */
        double whole = (double)scaled(digits, 0, 0);
        return exponent < 0 ? whole / exact_tens[-exponent] : whole * exact_tens[exponent];
    }
    return nearest_double(digits, exponent);
}

static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/* Adds the exponent at `at`, if there is one, and returns its end. */
static const char *read_exponent(const char *at, const char *end, int *exponent) {
    if (end - at < 2 || (*at != 'e' && *at != 'E')) {
        return at;
    }
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (digit == end || !is_digit(*digit)) {
        return at;
    }
    int value = 0;
    for (; digit < end && is_digit(*digit); digit++) {
        value = value < EXPONENT_CAP / 10 ? value * 10 + (*digit - '0') : EXPONENT_CAP;
    }
    *exponent += at[1] == '-' ? -value : value;
    return digit;
}

size_t chi_decimal_parse(const char *text, size_t length, double *number) {
    const char *end = text + (length < EXPONENT_CAP ? length : EXPONENT_CAP);
    const char *start = text + (length && (*text == '-' || *text == '+'));
    long_integer digits;
    assign(&digits, 0);
    int digit_count = 0;
    int exponent = 0;
    bool after_point = false;
    const char *at = start;
    for (; at < end && (is_digit(*at) || (*at == '.' && !after_point)); at++) {
        if (*at == '.') {
            after_point = true;
        } else if (digit_count < KEPT_DIGITS) {
            multiply_add(&digits, 10, (uint32_t)(*at - '0'));
            digit_count += digits.count > 0;
            exponent -= after_point;
        } else {
            digits.inexact |= *at != '0';
            exponent += !after_point;
        }
    }
    if (at - start == after_point) {
        return 0;
    }
    at = read_exponent(at, end, &exponent);
    double size = to_double(&digits, digit_count, exponent);
    if (!is_finite(size)) {
        return 0;
    }
    *number = *text == '-' ? -size : size;
    return (size_t)(at - text);
}

/* The first 18 digits of a positive number, and the power of ten of the last of them. */
static uint64_t leading_digits(double number, int *exponent) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    uint64_t one = (uint64_t)1 << FRACTION_BITS;
    uint64_t whole = bits < one ? bits : (bits & (one - 1)) | one;
    int last_bit = LEAST_EXPONENT + (bits < one ? 0 : (int)(bits >> FRACTION_BITS) - 1);

    /* 78913 / 2^18 is log10(2). Flooring it for the leading bit leaves 18 or 19 digits. */
    int product = (bit_length(whole) - 1 + last_bit) * 78913;
    *exponent = (product - (product < 0 ? (1 << 18) - 1 : 0)) / (1 << 18) - 17;
    long_integer exact;
    assign(&exact, whole);
    uint64_t digits = scaled(&exact, -*exponent, last_bit - *exponent);
    if (digits >= 1000000000000000000U) {
        digits /= 10;
        ++*exponent;
    }
    return digits;
}

static size_t lay_out(bool negative, uint64_t digits, int exponent, char text[DECIMAL_CAPACITY]) {
    for (; digits % 10 == 0; digits /= 10) {
        exponent++;
    }
    char figures[DECIMAL_CAPACITY];
    int count = (int)chi_format(figures, sizeof figures, "%llu", (unsigned long long)digits);
    int point = count + exponent;
    const char *sign = negative ? "-" : "";
    const char *zeros = "000000000000000000000";
    if (point > 21 || point < -5) {
        return chi_format(text, DECIMAL_CAPACITY, "%s%c%s%se%d", sign, figures[0], count > 1 ? "." : "", figures + 1,
                          point - 1);
    }
    if (exponent >= 0) {
        return chi_format(text, DECIMAL_CAPACITY, "%s%s%.*s", sign, figures, exponent, zeros);
    }
    if (point > 0) {
        return chi_format(text, DECIMAL_CAPACITY, "%s%.*s.%s", sign, point, figures, figures + point);
    }
    return chi_format(text, DECIMAL_CAPACITY, "%s0.%.*s%s", sign, -point, zeros, figures);
}

size_t chi_decimal_print(double number, char text[DECIMAL_CAPACITY]) {
    if (number == 0) {
        return chi_format(text, DECIMAL_CAPACITY, "%s", __builtin_signbit(number) ? "-0" : "0");
    }
    int exponent = 0;
    uint64_t digits = leading_digits(fabs(number), &exponent);
    /* Fifteen digits, less their trailing zeros, cover every shorter form too; seventeen always read back. */
    for (uint64_t unit = 1000;; unit /= 10) {
        size_t length = lay_out(number < 0, (digits + unit / 2) / unit * unit, exponent, text);
        double read_back = 0;
        if (unit == 10 || (chi_decimal_parse(text, length, &read_back) && read_back == number)) {
            return length;
        }
    }
}
