/* One .glb with one buffer, in which the views follow each other. */
#include "base/bytes.h"
#include "import/gltf/storage.h"

/* Returns the size of the buffer. */
static uint64_t describe_views(gltf *model) {
    arena *memory = &model->memory;
    size_t count = model->storage->views.count;
    const json_value *list = chi_json_ensure(memory, model->root, "bufferViews", JSON_ARRAY);
    chi_json_extend(memory, list, count - json_length(list));
    uint64_t offset = 0;
    for (size_t i = 0; i < json_length(list); i++) {
        const gltf_view *view = &model->storage->views.items[i];
        const json_value *json = json_item(list, i);
        if (json_is(json, JSON_NULL)) {
            *json_editable(json) = json_empty(JSON_OBJECT);
        }
        chi_json_set(memory, json, "buffer", json_of_number(0));
        chi_json_set(memory, json, "byteOffset", json_of_number((double)offset));
        chi_json_set(memory, json, "byteLength", json_of_number((double)view->span.size));
        if (view->stride) {
            chi_json_set(memory, json, "byteStride", json_of_number(view->stride));
        }
        offset += gltf_padded(view->span.size);
    }
    json_value *buffer =
        chi_json_extend(memory, chi_json_set(memory, model->root, "buffers", json_empty(JSON_ARRAY)), 1);
    if (buffer) {
        *buffer = json_empty(JSON_OBJECT);
        chi_json_set(memory, buffer, "byteLength", json_of_number((double)offset));
    }
    return offset;
}

static chi_status assemble(const gltf *model, const json_writer *json, uint64_t buffer_size, uint8_t **bytes,
                           size_t *size, chi_error *error) {
    size_t text_size = (size_t)gltf_padded(json->text.count);
    uint64_t total = GLB_HEADER + 2 * GLB_CHUNK_HEADER + text_size + buffer_size;
    if (total > CHI_MAX_TRACK_BYTES) {
        return chi_fail(error, CHI_ERROR_LIMIT, "the baked file would have %llu bytes; the limit is 80 MiB",
                        (unsigned long long)total);
    }
    byte_writer file = writer_over(chi_allocate(&model->memory.allocator, (size_t)total, 1), (size_t)total);
    if (!file.bytes) {
        return chi_out_of_memory(error);
    }
    write_u32(&file, GLB_MAGIC);
    write_u32(&file, 2);
    write_u32(&file, (uint32_t)total);
    write_u32(&file, (uint32_t)text_size);
    write_u32(&file, GLB_JSON);
    write_raw(&file, json->text.items, json->text.count);
    write_raw(&file, "   ", text_size - json->text.count);
    write_u32(&file, (uint32_t)buffer_size);
    write_u32(&file, GLB_BINARY);
    for (size_t i = 0; i < model->storage->views.count; i++) {
        gltf_span span = model->storage->views.items[i].span;
        uint8_t *space = write_space(&file, (size_t)gltf_padded(span.size));
        if (space && span.bytes) {
            memcpy(space, span.bytes, span.size);
        }
    }
    *bytes = file.bytes;
    *size = file.size;
    return CHI_OK;
}

chi_status chi_gltf_write(gltf *model, uint8_t **bytes, size_t *size, chi_error *error) {
    uint64_t buffer_size = describe_views(model);
    json_writer json = {.allocator = &model->memory.allocator};
    chi_json_write_value(&json, model->root);
    chi_status status = json.failed || model->memory.failed ? chi_out_of_memory(error)
                                                            : assemble(model, &json, buffer_size, bytes, size, error);
    chi_release(json.allocator, json.text.items);
    return status;
}
