#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The length of the UTF-8 character at `at`, or 0 if it is cut, overlong, a surrogate or too large. */
static int character_length(const unsigned char *at) {
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    if (at[0] < 0x80) {
        return 1;
    }
    if (at[0] < 0xC0 || at[0] > 0xF4) {
        return 0;
    }
    int length = 2 + (at[0] >= 0xE0) + (at[0] >= 0xF0);
    uint32_t code = at[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[i] & 0x3FU);
    }
    return code >= LEAST[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

static void print_quoted(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int length = character_length(at);
        if (length == 0) {
            fputs("\\ufffd", stream);
        } else if (*at == '"' || *at == '\\') {
            fprintf(stream, "\\%c", *at);
        } else if (*at < ' ' || *at == 0x7F) {
            fprintf(stream, "\\u%04x", *at);
        } else if (*at == 0xC2 && at[1] < 0xA0) {
            fprintf(stream, "\\u%04x", at[1]);
        } else {
            fwrite(at, 1, (size_t)length, stream);
        }
        at += length ? length : 1;
    }
    fputc('"', stream);
}

static void begin_value(report *out, const char *key) {
    if (out->follows) {
        fputs(", ", out->stream);
    }
    out->follows = true;
    if (key) {
        print_quoted(out->stream, key);
        fputs(": ", out->stream);
    }
}

static void open_level(report *out, const char *key, bool is_array) {
    begin_value(out, key);
    fputc(is_array ? '[' : '{', out->stream);
    out->arrays = out->arrays << 1 | is_array;
    out->depth++;
    out->follows = false;
}

void cli_report_object(report *out, const char *key) { open_level(out, key, false); }
void cli_report_array(report *out, const char *key) { open_level(out, key, true); }

void cli_report_close(report *out) {
    fputc(out->arrays & 1 ? ']' : '}', out->stream);
    out->arrays >>= 1;
    out->depth--;
    out->follows = true;
}

report cli_report_begin(FILE *stream) {
    report out = {.stream = stream};
    cli_report_object(&out, NULL);
    return out;
}

void cli_report_end(report *out) {
    while (out->depth > 0) {
        cli_report_close(out);
    }
    fputc('\n', out->stream);
}

void cli_report_text(report *out, const char *key, const char *text) {
    begin_value(out, key);
    if (text) {
        print_quoted(out->stream, text);
    } else {
        fputs("null", out->stream);
    }
}

void cli_report_number(report *out, const char *key, double number) {
    char text[32] = "null";
    for (int digits = 15; digits <= 17 && fabs(number) < HUGE_VAL; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number) {
            break;
        }
    }
    begin_value(out, key);
    fputs(text, out->stream);
}

void cli_report_count(report *out, const char *key, uint64_t count) {
    begin_value(out, key);
    fprintf(out->stream, "%" PRIu64, count);
}

void cli_report_flag(report *out, const char *key, bool flag) {
    begin_value(out, key);
    fputs(flag ? "true" : "false", out->stream);
}

void cli_report_vector(report *out, const char *key, chi_vec3 vector) {
    cli_report_array(out, key);
    cli_report_number(out, NULL, vector.x);
    cli_report_number(out, NULL, vector.y);
    cli_report_number(out, NULL, vector.z);
    cli_report_close(out);
}

void cli_report_hash(report *out, const char *key, uint64_t hash) {
    begin_value(out, key);
    fprintf(out->stream, "\"%016" PRIx64 "\"", hash);
}
