#include "options.h"

#include "message.h"

#include <stdlib.h>
#include <string.h>

typedef struct parser {
    const command *owner;
    unsigned char *arguments;
    char *const *words;
    int count, next;
    bool given[MOST_OPTIONS];
} parser;

static bool read_number(const option *entry, const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    bool whole = entry->type == OPTION_COUNT;
    if (end != text && !*end && *number >= entry->least && *number <= entry->most &&
        (!whole || *number == (double)(uint32_t)*number)) {
        return true;
    }
    cli_say("%s takes a %s from %.10g to %.10g, not \"%s\"", entry->name, whole ? "whole number" : "number",
            entry->least, entry->most, text);
    return false;
}

static bool read_choice(const option *entry, const char *text, uint32_t *choice) {
    const char *word = entry->value;
    for (*choice = 0; *word; ++*choice) {
        size_t length = strcspn(word, "|");
        if (strlen(text) == length && !strncmp(text, word, length)) {
            return true;
        }
        word += length + (word[length] == '|');
    }
    cli_say("%s takes one of %s, not \"%s\"", entry->name, entry->value, text);
    return false;
}

static bool append_text(const option *entry, const char *text, text_list *list) {
    if (list->count == MOST_REPEATS) {
        cli_say("%s may be given at most %d times", entry->name, MOST_REPEATS);
        return false;
    }
    list->items[list->count++] = text;
    return true;
}

static bool store(parser *state, const option *entry, const char *text) {
    void *field = state->arguments + entry->offset;
    state->given[entry - state->owner->options] = true;
    double number = 0;
    switch (entry->type) {
    case OPTION_FLAG:
        *(bool *)field = true;
        return true;
    case OPTION_TEXT:
        *(const char **)field = text;
        return true;
    case OPTION_TEXTS:
        return append_text(entry, text, field);
    case OPTION_COUNT:
        if (!read_number(entry, text, &number)) {
            return false;
        }
        *(uint32_t *)field = (uint32_t)number;
        return true;
    case OPTION_NUMBER:
        return read_number(entry, text, field);
    case OPTION_CHOICE:
        return read_choice(entry, text, field);
    }
    return false;
}

static const option *find_named(const command *owner, const char *word, size_t length) {
    for (size_t i = 0; i < owner->option_count; i++) {
        const option *entry = &owner->options[i];
        bool is_short = length == 2 && entry->letter == word[1];
        if (is_short || (strlen(entry->name) == length && !strncmp(entry->name, word, length))) {
            return entry;
        }
    }
    return NULL;
}

/* --name, --name VALUE or --name=VALUE. */
static bool take_named(parser *state, const char *word) {
    size_t length = strcspn(word, "=");
    const char *attached = word[length] ? word + length + 1 : NULL;
    const option *entry = find_named(state->owner, word, length);
    if (!entry) {
        cli_say("%s has no option %.*s", state->owner->name, (int)length, word);
        return false;
    }
    if (entry->type == OPTION_FLAG) {
        if (attached) {
            cli_say("%s takes no value", entry->name);
            return false;
        }
        return store(state, entry, "");
    }
    if (!attached && state->next == state->count) {
        cli_say("%s needs a value: %s", entry->name, entry->value);
        return false;
    }
    return store(state, entry, attached ? attached : state->words[state->next++]);
}

static bool take_positional(parser *state, const char *word) {
    for (size_t i = 0; i < state->owner->option_count; i++) {
        const option *entry = &state->owner->options[i];
        if (is_positional(entry) && (!state->given[i] || entry->type == OPTION_TEXTS)) {
            return store(state, entry, word);
        }
    }
    cli_say("%s did not expect \"%s\"", state->owner->name, word);
    return false;
}

static bool has_required(const parser *state) {
    for (size_t i = 0; i < state->owner->option_count; i++) {
        const option *entry = &state->owner->options[i];
        if (entry->required && !state->given[i]) {
            cli_say("%s needs %s", state->owner->name, entry->name);
            return false;
        }
    }
    return true;
}

bool cli_parse_options(const command *owner, int count, char *const *words, void *arguments) {
    if (owner->option_count > MOST_OPTIONS) {
        abort();
    }
    parser state = {.owner = owner, .arguments = arguments, .words = words, .count = count};
    memcpy(arguments, owner->defaults, owner->arguments_size);
    bool options_ended = false;
    while (state.next < count) {
        const char *word = words[state.next++];
        if (options_ended || word[0] != '-' || !word[1]) {
            if (!take_positional(&state, word)) {
                return false;
            }
        } else if (!strcmp(word, "--")) {
            options_ended = true;
        } else if (!take_named(&state, word)) {
            return false;
        }
    }
    return has_required(&state);
}
