/* Images, which a baked file carries inside itself. */
#include "import/gltf/storage.h"

#include <string.h>

static const uint8_t white_pixel[] = {
    0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00, 0x00, 0x0d, 0x49, 0x48, 0x44, 0x52, 0x00, 0x00,
    0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x02, 0x00, 0x00, 0x00, 0x90, 0x77, 0x53, 0xde, 0x00, 0x00, 0x00,
    0x0c, 0x49, 0x44, 0x41, 0x54, 0x78, 0x9c, 0x63, 0xf8, 0xff, 0xff, 0x3f, 0x00, 0x05, 0xfe, 0x02, 0xfe, 0x0d,
    0xef, 0x46, 0xb8, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82};

static const char *media_type(gltf_span image) {
    static const struct {
        size_t offset;
        const char *magic, *type;
    } kinds[] = {{1, "PNG", "image/png"},
                 {0, "\xff\xd8\xff", "image/jpeg"},
                 {8, "WEBP", "image/webp"},
                 {1, "KTX 20", "image/ktx2"},
                 {4, "ftypavif", "image/avif"}};
    for (size_t i = 0; i < COUNT_OF(kinds) && image.size >= 12; i++) {
        if (memcmp(image.bytes + kinds[i].offset, kinds[i].magic, strlen(kinds[i].magic)) == 0) {
            return kinds[i].type;
        }
    }
    return NULL;
}

static chi_status embed_image(const gltf_item *item, void *missing) {
    if (!chi_json_get(item->json, "uri")) {
        return CHI_OK;
    }
    chi_error cause = {0};
    /* Finding a line means reading the text from its start, which is too much to do for each of many images. */
    json_value unplaced = *item->json;
    unplaced.offset = 0;
    gltf_item quiet = {item->model, item->kind, item->index, &unplaced, &cause};
    gltf_view view = {0};
    chi_status status = chi_gltf_load_uri(&quiet, &view.span);
    if (status == CHI_ERROR_MEMORY || status == CHI_ERROR_LIMIT) {
        return chi_fail(item->error, status, "%s", cause.message);
    }
    if (status == CHI_OK && !media_type(view.span)) {
        status = chi_fail(&cause, CHI_ERROR_FORMAT, "image %u is not PNG, JPEG, WebP, KTX2 or AVIF", item->index);
    }
    if (status != CHI_OK) {
        chi_gltf_warn(item->model, "%s; it is drawn white", cause.message);
        view.span = (gltf_span){white_pixel, sizeof white_pixel};
        ((bool *)missing)[item->index] = true;
    }
    uint32_t index = 0;
    CHI_TRY(chi_gltf_add_view(item, view, &index));
    chi_json_remove(item->json, "uri");
    chi_json_set(&item->model->memory, item->json, "bufferView", json_of_number(index));
    chi_json_set(&item->model->memory, item->json, "mimeType", chi_json_of_string(media_type(view.span)));
    return CHI_OK;
}

/* An extension for another image format cannot take the white pixel, which is a PNG. */
static chi_status repair_texture(const gltf_item *item, void *missing) {
    static const char *const formats[] = {"EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        gltf_item format = gltf_extension(item, formats[i]);
        uint32_t image = CHI_NONE;
        CHI_TRY(chi_gltf_whole(&format, "source", false, json_length(gltf_list(item->model, "images")), &image));
        if (image != CHI_NONE && ((const bool *)missing)[image]) {
            chi_json_remove_within(item->json, "extensions", formats[i]);
            if (!chi_json_get(item->json, "source")) {
                chi_json_set(&item->model->memory, item->json, "source", json_of_number(image));
            }
        }
    }
    return CHI_OK;
}

chi_status chi_gltf_embed_images(gltf *model, chi_error *error) {
    bool *missing = ARENA_NEW(&model->memory, bool, json_length(gltf_list(model, "images")));
    if (!missing) {
        return chi_out_of_memory(error);
    }
    CHI_TRY(chi_gltf_each(model, "images", "image", embed_image, missing, error));
    return chi_gltf_each(model, "textures", "texture", repair_texture, missing, error);
}
