/* Accessors: interleaved, sparse and quantised. Elements are read in place, so that the work follows the triangles
 * that are drawn and not the sizes that a file claims. */
#include "base/bytes.h"
#include "import/gltf/storage.h"
#include "import/words.h"

static chi_status read_component_type(const gltf_item *item, uint32_t *type, uint32_t *size) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    CHI_TRY(chi_gltf_whole(item, "componentType", true, GLTF_FLOAT + 1, type));
    *size = *type < GLTF_BYTE ? 0 : sizes[*type - GLTF_BYTE];
    return *size ? CHI_OK : chi_gltf_refuse(item, "glTF has no component type %u", *type);
}

chi_status chi_gltf_read_layout(const gltf_item *item, gltf_accessor *accessor) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    static const uint8_t components[] = {1, 2, 3, 4, 4, 9, 16};
    const char *name = json_text(chi_json_get(item->json, "type"), "");
    uint32_t type = chi_word_index(name, types, COUNT_OF(types));
    if (type == CHI_NONE || strcmp(name, types[type]) != 0) {
        return chi_gltf_refuse(item, "glTF has no type \"%s\"", name);
    }
    CHI_TRY(read_component_type(item, &accessor->component_type, &accessor->component_size));
    CHI_TRY(chi_gltf_whole(item, "count", true, CHI_MAX_TRACK_BYTES, &accessor->count));
    const json_value *normalized = chi_json_get(item->json, "normalized");
    if (normalized && !json_is(normalized, JSON_BOOLEAN)) {
        return chi_gltf_refuse(item, "\"normalized\" is %s; it must be true or false", chi_json_type_name(normalized));
    }
    accessor->normalized = normalized && normalized->boolean;
    accessor->components = components[type];
    accessor->stride = accessor->components * accessor->component_size;
    return accessor->count ? CHI_OK : chi_gltf_refuse(item, "its count is 0");
}

/* Finds `count` elements of `size` bytes. If `stride` is not NULL, the view may set it. */
static chi_status locate(const gltf_item *item, uint32_t count, uint32_t size, uint32_t *stride,
                         const uint8_t **bytes) {
    const struct gltf_storage *storage = item->model->storage;
    uint32_t index = 0;
    uint32_t offset = 0;
    CHI_TRY(chi_gltf_whole(item, "bufferView", true, storage->views.count, &index));
    CHI_TRY(chi_gltf_whole(item, "byteOffset", false, UINT32_MAX, &offset));
    gltf_view *view = &storage->views.items[index];
    view->read = true;
    uint32_t step = stride && view->stride ? view->stride : size;
    if (step < size || offset + (uint64_t)step * (count - 1) + size > view->span.size) {
        return chi_gltf_refuse(item, "its %u elements do not fit buffer view %u", count, index);
    }
    if (stride) {
        *stride = step;
    }
    *bytes = view->span.bytes + offset;
    return CHI_OK;
}

static uint32_t load_whole(const uint8_t *bytes, uint32_t size) {
    if (size == 4) {
        return (uint32_t)load_little(bytes, 4);
    }
    return size == 2 ? (uint32_t)load_little(bytes, 2) : *bytes;
}

static uint32_t sparse_index(const gltf_accessor *accessor, size_t place) {
    return load_whole(accessor->sparse_indices + place * accessor->sparse_index_size, accessor->sparse_index_size);
}

static chi_status read_sparse(const gltf_item *sparse, gltf_accessor *accessor) {
    gltf_item indices = gltf_within(sparse, chi_json_get(sparse->json, "indices"));
    gltf_item values = gltf_within(sparse, chi_json_get(sparse->json, "values"));
    uint32_t count = 0;
    uint32_t type = 0;
    CHI_TRY(chi_gltf_whole(sparse, "count", true, (size_t)accessor->count + 1, &count));
    if (!count) {
        return CHI_OK;
    }
    CHI_TRY(read_component_type(&indices, &type, &accessor->sparse_index_size));
    CHI_TRY(locate(&indices, count, accessor->sparse_index_size, NULL, &accessor->sparse_indices));
    CHI_TRY(locate(&values, count, accessor->components * accessor->component_size, NULL, &accessor->sparse_values));
    /* Many accessors may share one long list. */
    sparse->model->storage->sparse_total += count;
    if (sparse->model->storage->sparse_total > CHI_MAX_TRACK_BYTES) {
        return chi_fail(sparse->error, CHI_ERROR_LIMIT, "the sparse accessors hold more than the limit of 80 MiB");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (sparse_index(accessor, i) >= (i + 1 < count ? sparse_index(accessor, i + 1) : accessor->count)) {
            return chi_gltf_refuse(sparse, "its sparse indices must rise, and stay below its count");
        }
    }
    accessor->sparse_count = count;
    return CHI_OK;
}

chi_status chi_gltf_read_accessor(const gltf_item *item, gltf_accessor *accessor) {
    CHI_TRY(chi_gltf_check_extensions(item));
    CHI_TRY(chi_gltf_read_layout(item, accessor));
    if (chi_json_get(item->json, "bufferView")) {
        CHI_TRY(locate(item, accessor->count, accessor->stride, &accessor->stride, &accessor->bytes));
    }
    gltf_item sparse = gltf_within(item, chi_json_get(item->json, "sparse"));
    return sparse.json ? read_sparse(&sparse, accessor) : CHI_OK;
}

static chi_status read_listed(const gltf_item *item, void *accessors) {
    return chi_gltf_read_accessor(item, (gltf_accessor *)accessors + item->index);
}

chi_status chi_gltf_read_accessors(gltf *model, chi_error *error) {
    struct gltf_storage *storage = model->storage;
    storage->accessor_count = json_length(gltf_list(model, "accessors"));
    storage->accessors = ARENA_NEW(&model->memory, gltf_accessor, storage->accessor_count);
    if (!storage->accessors) {
        return chi_out_of_memory(error);
    }
    return chi_gltf_each(model, "accessors", "accessor", read_listed, storage->accessors, error);
}

chi_status chi_gltf_find_accessor(const gltf_item *item, const char *key, uint32_t components,
                                  const gltf_accessor **accessor) {
    const struct gltf_storage *storage = item->model->storage;
    uint32_t index = CHI_NONE;
    CHI_TRY(chi_gltf_whole(item, key, false, storage->accessor_count, &index));
    *accessor = index == CHI_NONE ? NULL : &storage->accessors[index];
    if (*accessor && (*accessor)->components != components) {
        return chi_gltf_refuse(item, "\"%s\" needs %u numbers to an element, and accessor %u has %u", key, components,
                               index, (*accessor)->components);
    }
    return CHI_OK;
}

static const uint8_t *find_element(const gltf_accessor *accessor, uint32_t index) {
    size_t low = 0;
    for (size_t high = accessor->sparse_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sparse_index(accessor, middle) < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < accessor->sparse_count && sparse_index(accessor, low) == index) {
        return accessor->sparse_values + low * accessor->components * accessor->component_size;
    }
    return accessor->bytes ? accessor->bytes + (size_t)index * accessor->stride : NULL;
}

static double read_component(const gltf_accessor *accessor, const uint8_t *bytes) {
    uint32_t bits = load_whole(bytes, accessor->component_size);
    if (accessor->component_type == GLTF_FLOAT) {
        float number = 0;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    double range = (double)((uint64_t)1 << 8 * accessor->component_size);
    if (accessor->component_type == GLTF_BYTE || accessor->component_type == GLTF_SHORT) {
        double whole = bits < range / 2 ? bits : bits - range;
        return accessor->normalized ? most(whole / (range / 2 - 1), -1) : whole;
    }
    return accessor->normalized ? bits / (range - 1) : bits;
}

void chi_gltf_read_element(const gltf_accessor *accessor, uint32_t index, double element[4]) {
    const uint8_t *bytes = find_element(accessor, index);
    for (size_t i = 0; i < 4; i++) {
        bool stored = bytes && i < accessor->components;
        element[i] = stored ? read_component(accessor, bytes + i * accessor->component_size) : 0;
    }
}
