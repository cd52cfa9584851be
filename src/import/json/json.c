/* Reading values from a parsed tree, and writing text. */
#include "import/json/json.h"

#include "base/vector.h"
#include "import/json/decimal.h"
#include "import/words.h"

#include <string.h>

const json_value *chi_json_get(const json_value *object, const char *key) {
    for (uint32_t i = 0; i < json_members(object); i++) {
        if (strcmp(json_key(object, i), key) == 0) {
            return json_member(object, i);
        }
    }
    return NULL;
}

const json_value *chi_json_find(const json_value *object, const char *key) {
    for (uint32_t i = 0; i < json_members(object); i++) {
        if (chi_same_word(json_key(object, i), key)) {
            return json_member(object, i);
        }
    }
    return NULL;
}

bool chi_json_to_number(const json_value *value, double *number) {
    if (json_is(value, JSON_NUMBER)) {
        *number = value->number;
        return true;
    }
    const char *text = json_text(value, "");
    text += strspn(text, " \t");
    double parsed = 0;
    size_t used = chi_decimal_parse(text, strlen(text), &parsed);
    if (!used || !chi_same_word(text + used, "")) {
        return false;
    }
    *number = parsed;
    return true;
}

bool chi_json_to_boolean(const json_value *value, bool *boolean) {
    double number = -1;
    if (json_is(value, JSON_BOOLEAN)) {
        number = value->boolean;
    } else if (!chi_json_to_number(value, &number)) {
        static const char *const words[] = {"false", "true"};
        number = chi_word_index(json_text(value, ""), words, COUNT_OF(words));
    }
    if (number != 0 && number != 1) {
        return false;
    }
    *boolean = number == 1;
    return true;
}

const char *chi_json_type_name(const json_value *value) {
    static const char *const names[] = {"null", "a boolean", "a number", "a string", "an array", "an object"};
    return value ? names[value->type] : "missing";
}

static void append(json_writer *writer, const char *text, size_t length) {
    writer->failed = writer->failed || !LIST_RESERVE(writer->allocator, &writer->text, writer->text.count + length);
    if (!writer->failed) {
        memcpy(writer->text.items + writer->text.count, text, length);
        writer->text.count += length;
    }
}

static void begin_value(json_writer *writer, const char *text) {
    if (writer->after_value) {
        append(writer, ",", 1);
    }
    append(writer, text, strlen(text));
    writer->after_value = true;
}

void chi_json_write_bracket(json_writer *writer, char bracket) {
    bool opens = bracket == '{' || bracket == '[';
    writer->after_value = writer->after_value && opens;
    begin_value(writer, (const char[]){bracket, '\0'});
    writer->after_value = !opens;
}

void chi_json_write_key(json_writer *writer, const char *key) {
    chi_json_write_string(writer, key);
    append(writer, ":", 1);
    writer->after_value = false;
}

void chi_json_write_string(json_writer *writer, const char *string) {
    begin_value(writer, "\"");
    for (; *string; string++) {
        char escape[sizeof "\\u0000"];
        if (*string == '"' || *string == '\\') {
            append(writer, (const char[]){'\\', *string}, 2);
        } else if ((uint8_t)*string < ' ' || *string == '\x7f') {
            append(writer, escape, chi_format(escape, sizeof escape, "\\u%04x", (unsigned)*string));
        } else {
            append(writer, string, 1);
        }
    }
    append(writer, "\"", 1);
}

void chi_json_write_number(json_writer *writer, double number) {
    char text[DECIMAL_CAPACITY] = "null";
    if (is_finite(number)) {
        chi_decimal_print(number, text);
    }
    begin_value(writer, text);
}

void chi_json_write_boolean(json_writer *writer, bool boolean) { begin_value(writer, boolean ? "true" : "false"); }

void chi_json_write_value(json_writer *writer, const json_value *value) {
    switch (value ? value->type : JSON_NULL) {
    case JSON_BOOLEAN:
        chi_json_write_boolean(writer, value->boolean);
        break;
    case JSON_NUMBER:
        chi_json_write_number(writer, value->number);
        break;
    case JSON_STRING:
        chi_json_write_string(writer, value->string);
        break;
    case JSON_ARRAY:
        chi_json_write_bracket(writer, '[');
        for (uint32_t i = 0; i < value->count; i++) {
            chi_json_write_value(writer, &value->items[i]);
        }
        chi_json_write_bracket(writer, ']');
        break;
    case JSON_OBJECT:
        chi_json_write_bracket(writer, '{');
        for (uint32_t i = 0; i < value->count; i++) {
            chi_json_write_key(writer, json_key(value, i));
            chi_json_write_value(writer, json_member(value, i));
        }
        chi_json_write_bracket(writer, '}');
        break;
    default:
        begin_value(writer, "null");
    }
}
