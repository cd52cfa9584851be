#include "base/format.h"

#include "base/utf8.h"
#include "base/vector.h"

enum { SIGNIFICANT_DIGITS = 6 };

typedef struct output {
    char *text;
    size_t room, length; /* the room leaves a byte for the terminator */
    bool cut;
} output;

typedef enum integer_size { SIZE_INT, SIZE_LONG, SIZE_LONG_LONG, SIZE_OF_SIZE } integer_size;

typedef struct directive {
    size_t width, precision;
    integer_size size;
    char conversion;
} directive;

static void put(output *out, char character) {
    if (out->length < out->room) {
        out->text[out->length++] = character;
    } else {
        out->cut = true;
    }
}

static void put_text(output *out, const char *text, size_t limit) {
    for (size_t i = 0; i < limit && text[i] && !out->cut; i++) {
        put(out, text[i]);
    }
}

static void put_whole(output *out, uint64_t value, unsigned base, size_t width) {
    char digits[20];
    size_t count = 0;
    do {
        digits[count++] = "0123456789abcdef"[value % base];
        value /= base;
    } while (value);
    for (size_t i = count; i < width && !out->cut; i++) {
        put(out, '0');
    }
    while (count) {
        put(out, digits[--count]);
    }
}

static void put_signed(output *out, int64_t value, size_t width) {
    if (value >= 0) {
        put_whole(out, (uint64_t)value, 10, width);
        return;
    }
    put(out, '-');
    put_whole(out, 0 - (uint64_t)value, 10, width ? width - 1 : 0);
}

/* Rounds a positive value to d.ddddd x 10^exponent, and returns the exponent. The scaling is off by
 * a few units in the last place, which can only move a value that lies that close to a tie. */
static int significant_digits(double value, char digits[SIGNIFICANT_DIGITS]) {
    int exponent = SIGNIFICANT_DIGITS - 1;
    while (value >= 999999.5) {
        value /= 10;
        exponent++;
    }
    while (value < 99999.95) {
        value *= 10;
        exponent--;
    }
    uint32_t whole = (uint32_t)least(value + 0.5, 999999);
    for (int i = SIGNIFICANT_DIGITS - 1; i >= 0; i--) {
        digits[i] = (char)('0' + whole % 10);
        whole /= 10;
    }
    return exponent;
}

/* `point` is how many of the digits stand before the decimal point; it may be negative. */
static void put_digits(output *out, const char digits[SIGNIFICANT_DIGITS], int point) {
    int count = SIGNIFICANT_DIGITS;
    while (count > point && digits[count - 1] == '0') {
        count--;
    }
    if (point <= 0) {
        put_text(out, "0.000", (size_t)(2 - point));
    }
    for (int i = 0; i < count; i++) {
        if (i == point && i > 0) {
            put(out, '.');
        }
        put(out, digits[i]);
    }
}

static void put_real(output *out, double value) {
    if (value < 0) {
        put(out, '-');
        value = -value;
    }
    if (value == 0) {
        put(out, '0');
        return;
    }
    if (!is_finite(value)) {
        put_text(out, value > 0 ? "inf" : "nan", SIZE_MAX);
        return;
    }
    char digits[SIGNIFICANT_DIGITS];
    int exponent = significant_digits(value, digits);
    if (exponent >= -4 && exponent < SIGNIFICANT_DIGITS) {
        put_digits(out, digits, exponent + 1);
        return;
    }
    put_digits(out, digits, 1);
    put_text(out, exponent < 0 ? "e-" : "e+", SIZE_MAX);
    put_whole(out, (uint64_t)(exponent < 0 ? -exponent : exponent), 10, 2);
}

/* NOLINTBEGIN(bugprone-branch-clone, clang-analyzer-valist.Uninitialized): the types differ by platform,
 * and the analyser cannot follow a va_list through a pointer. */
static int64_t next_signed(va_list *arguments, integer_size size) {
    switch (size) {
    case SIZE_INT:
        return va_arg(*arguments, int);
    case SIZE_LONG:
        return va_arg(*arguments, long);
    case SIZE_OF_SIZE:
        return va_arg(*arguments, ptrdiff_t);
    default:
        return va_arg(*arguments, long long);
    }
}

static uint64_t next_unsigned(va_list *arguments, integer_size size) {
    switch (size) {
    case SIZE_INT:
        return va_arg(*arguments, unsigned);
    case SIZE_LONG:
        return va_arg(*arguments, unsigned long);
    case SIZE_OF_SIZE:
        return va_arg(*arguments, size_t);
    default:
        return va_arg(*arguments, unsigned long long);
    }
}

/* Reads what follows a '%', and returns the place of its last character. */
static const char *read_directive(const char *at, va_list *arguments, directive *result) {
    *result = (directive){.precision = SIZE_MAX};
    for (; *at >= '0' && *at <= '9'; at++) {
        result->width = result->width * 10 + (size_t)(*at - '0');
    }
    if (at[0] == '.' && at[1] == '*') {
        int precision = va_arg(*arguments, int);
        result->precision = precision < 0 ? SIZE_MAX : (size_t)precision;
        at += 2;
    }
    if (*at == 'z') {
        result->size = SIZE_OF_SIZE;
        at++;
    } else if (*at == 'l') {
        result->size = at[1] == 'l' ? SIZE_LONG_LONG : SIZE_LONG;
        at += at[1] == 'l' ? 2 : 1;
    }
    result->conversion = *at;
    return at;
}

static bool put_argument(output *out, const directive *asked, va_list *arguments) {
    switch (asked->conversion) {
    case 's':
        put_text(out, va_arg(*arguments, const char *), asked->precision);
        return true;
    case 'c':
        put(out, (char)va_arg(*arguments, int));
        return true;
    case 'd':
        put_signed(out, next_signed(arguments, asked->size), asked->width);
        return true;
    case 'u':
        put_whole(out, next_unsigned(arguments, asked->size), 10, asked->width);
        return true;
    case 'x':
        put_whole(out, next_unsigned(arguments, asked->size), 16, asked->width);
        return true;
    case 'g':
        put_real(out, va_arg(*arguments, double));
        return true;
    case '%':
        put(out, '%');
        return true;
    default:
        return false;
    }
}
/* NOLINTEND(bugprone-branch-clone, clang-analyzer-valist.Uninitialized) */

static void drop_cut_character(output *out) {
    size_t last = out->length;
    while (last && is_continuation_byte(out->text[--last])) {
    }
    if (out->length && !chi_utf8_decode(out->text + last, out->length - last).size) {
        out->length = last;
    }
}

size_t chi_format_list(char *text, size_t capacity, const char *format, va_list arguments) {
    if (!capacity) {
        return 0;
    }
    output out = {.text = text, .room = capacity - 1};
    va_list rest;
    va_copy(rest, arguments);
    for (const char *at = format; *at && !out.cut; at++) {
        if (*at != '%') {
            put(&out, *at);
            continue;
        }
        directive asked;
        const char *start = at;
        at = read_directive(at + 1, &rest, &asked);
        if (!put_argument(&out, &asked, &rest)) {
            /* The arguments are out of step from here on, so none may be read. */
            put_text(&out, start, SIZE_MAX);
            break;
        }
    }
    va_end(rest);
    if (out.cut) {
        drop_cut_character(&out);
    }
    text[out.length] = '\0';
    return out.length;
}

size_t chi_format(char *text, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = chi_format_list(text, capacity, format, arguments);
    va_end(arguments);
    return length;
}
