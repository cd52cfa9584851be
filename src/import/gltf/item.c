/* Reading the fields of a glTF item, and saying which item is at fault. */
#include "import/gltf/storage.h"
#include "import/words.h"

#include <string.h>

enum { LONGEST_NAME = 64 };

/* A place, then a message, in the space of an error's. */
#define FORMAT_AFTER(text, length, format)                                                                             \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        chi_format_list((text) + (length), sizeof(text) - (length), format, arguments);                                \
        va_end(arguments);                                                                                             \
    } while (0)

static size_t name_node(chi_error *message, const gltf_node *node) {
    char name[LONGEST_NAME];
    chi_format(name, sizeof name, "%s", node->name);
    return chi_format(message->message, sizeof message->message, "node \"%s\": ", name);
}

void chi_set_node_error(chi_error *error, chi_status status, const gltf_node *node, const char *format, ...) {
    if (error) {
        error->status = status;
        size_t length = name_node(error, node);
        FORMAT_AFTER(error->message, length, format);
    }
}

void chi_gltf_list_names(const gltf *model, char text[GLTF_NAMES_SIZE]) {
    size_t length = chi_format(text, GLTF_NAMES_SIZE, "the model has %u nodes", model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        const char *name = model->nodes[i].name;
        bool fits = length + strlen(name) + sizeof ", \"\", ..." <= GLTF_NAMES_SIZE;
        length +=
            chi_format(text + length, GLTF_NAMES_SIZE - length, fits ? "%s \"%s\"" : "%s ...", i ? "," : ":", name);
        if (!fits) {
            return;
        }
    }
}

void chi_gltf_warn(const gltf *model, const char *format, ...) {
    if (model->options.warn) {
        chi_error warning;
        FORMAT_AFTER(warning.message, 0, format);
        model->options.warn(model->options.context, warning.message);
    }
}

void chi_gltf_warn_at(const gltf *model, const gltf_node *node, const char *format, ...) {
    if (model->options.warn) {
        chi_error warning;
        size_t length = name_node(&warning, node);
        FORMAT_AFTER(warning.message, length, format);
        model->options.warn(model->options.context, warning.message);
    }
}

void chi_gltf_progress(const gltf *model, const char *stage, double fraction) {
    if (model->options.progress) {
        model->options.progress(model->options.context, stage, fraction);
    }
}

void chi_gltf_blame(const gltf_item *item, const char *format, ...) {
    if (!item->error) {
        return;
    }
    const struct gltf_storage *storage = item->model->storage;
    char line[32] = "";
    if (!storage->binary && item->json && item->json->offset) {
        chi_format(line, sizeof line, " at line %u", chi_json_locate(&storage->document, item->json).line);
    }
    char name[LONGEST_NAME];
    bool named = chi_format(name, sizeof name, "%s", json_text(chi_json_get(item->json, "name"), "")) > 0;
    item->error->status = CHI_ERROR_FORMAT;
    size_t length = chi_format(item->error->message, sizeof item->error->message, "%s %u%s%s%s%s: ", item->kind,
                               item->index, named ? " \"" : "", name, named ? "\"" : "", line);
    FORMAT_AFTER(item->error->message, length, format);
}

chi_status chi_gltf_index(const gltf_item *item, const json_value *json, const char *what, size_t limit,
                          uint32_t *value) {
    if (!json_is(json, JSON_NUMBER)) {
        return chi_gltf_refuse(item, "\"%s\" is %s; it must be a whole number", what, chi_json_type_name(json));
    }
    if (json->number < 0 || json->number >= (double)limit || json->number != (uint32_t)json->number) {
        return chi_gltf_refuse(item, "\"%s\" is %g; it must be a whole number below %zu", what, json->number, limit);
    }
    *value = (uint32_t)json->number;
    return CHI_OK;
}

chi_status chi_gltf_whole(const gltf_item *item, const char *key, bool required, size_t limit, uint32_t *value) {
    const json_value *json = chi_json_get(item->json, key);
    return json || required ? chi_gltf_index(item, json, key, limit, value) : CHI_OK;
}

chi_status chi_gltf_array(const gltf_item *item, const char *key, const json_value **array) {
    const json_value *json = chi_json_get(item->json, key);
    *array = json_is(json, JSON_NULL) ? NULL : json;
    return !*array || json_is(json, JSON_ARRAY)
               ? CHI_OK
               : chi_gltf_refuse(item, "\"%s\" is %s, not an array", key, chi_json_type_name(json));
}

chi_status chi_gltf_each(gltf *model, const char *key, const char *kind, gltf_reader read, void *context,
                         chi_error *error) {
    const json_value *list = gltf_list(model, key);
    for (uint32_t i = 0; i < json_length(list); i++) {
        gltf_item item = {model, kind, i, json_item(list, i), error};
        if (!json_is(item.json, JSON_OBJECT)) {
            return chi_gltf_refuse(&item, "it is %s, not an object", chi_json_type_name(item.json));
        }
        CHI_TRY(read(&item, context));
    }
    return model->memory.failed ? chi_out_of_memory(error) : CHI_OK;
}

chi_status chi_gltf_check_extensions(const gltf_item *item) {
    static const char *const known[] = {"EXT_meshopt_compression", "KHR_meshopt_compression",
                                        "KHR_draco_mesh_compression", "KHR_materials_variants"};
    const json_value *extensions = chi_json_get(item->json, "extensions");
    const json_value *required = extensions ? gltf_list(item->model, "extensionsRequired") : NULL;
    for (uint32_t i = 0; i < json_length(required); i++) {
        const char *name = json_text(json_item(required, i), "");
        if (chi_json_get(extensions, name) && chi_word_index(name, known, COUNT_OF(known)) == CHI_NONE) {
            return chi_gltf_refuse(item, "its geometry needs the unknown extension %s; export without it", name);
        }
    }
    return CHI_OK;
}

void chi_gltf_retire_extension(gltf *model, const char *name) {
    chi_json_remove_within(model->root, "extensionsUsed", name);
    chi_json_remove_within(model->root, "extensionsRequired", name);
}
