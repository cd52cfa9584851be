#include "report.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* `text` is UTF-8. */
static void print_quoted(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const char *end = text + strlen(text); text < end;) {
        utf8_character next = chi_utf8_decode(text, (size_t)(end - text));
        if (next.code == '"' || next.code == '\\') {
            fprintf(stream, "\\%c", *text);
        } else if (is_control_code(next.code)) {
            fprintf(stream, "\\u%04" PRIx32, next.code);
        } else {
            fwrite(text, 1, next.size, stream);
        }
        text += next.size;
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
    if (text && chi_is_utf8(text)) {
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
