// Draco has only a C++ interface.
#include "files/codecs.h"

#include <draco/compression/decode.h>

#include <cstdio>
#include <cstring>
#include <exception>

namespace {

template <typename component> bool copy_indices(const draco::Mesh &mesh, const chi_draco_stream &stream) {
    if (stream.count != 3 * size_t{mesh.num_faces()} || stream.components != 1) {
        return false;
    }
    for (uint32_t i = 0; i < stream.count; i++) {
        const uint32_t index = mesh.face(draco::FaceIndex(i / 3))[i % 3].value();
        const auto narrowed = static_cast<component>(index);
        if (static_cast<double>(narrowed) != index) {
            return false;
        }
        std::memcpy(stream.output + i * stream.stride, &narrowed, sizeof narrowed);
    }
    return true;
}

template <typename component> bool copy_as(const draco::Mesh &mesh, const chi_draco_stream &stream) {
    if (stream.id == CHI_NONE) {
        return copy_indices<component>(mesh, stream);
    }
    const draco::PointAttribute *attribute = mesh.GetAttributeByUniqueId(stream.id);
    if (!attribute || stream.count != mesh.num_points() || stream.components > 4) {
        return false;
    }
    for (uint32_t i = 0; i < stream.count; i++) {
        component element[4] = {};
        if (!attribute->ConvertValue(attribute->mapped_index(draco::PointIndex(i)),
                                     static_cast<int8_t>(stream.components), element)) {
            return false;
        }
        std::memcpy(stream.output + i * stream.stride, element, stream.components * sizeof(component));
    }
    return true;
}

bool copy_stream(const draco::Mesh &mesh, const chi_draco_stream &stream) {
    switch (stream.component_type) {
    case 5120:
        return copy_as<int8_t>(mesh, stream);
    case 5121:
        return copy_as<uint8_t>(mesh, stream);
    case 5122:
        return copy_as<int16_t>(mesh, stream);
    case 5123:
        return copy_as<uint16_t>(mesh, stream);
    case 5125:
        return copy_as<uint32_t>(mesh, stream);
    default:
        return copy_as<float>(mesh, stream);
    }
}

chi_status refuse(chi_error *error, const char *cause) {
    error->status = CHI_ERROR_FORMAT;
    (void)std::snprintf(error->message, sizeof error->message, "its Draco data cannot be decoded: %s", cause);
    return error->status;
}

} // namespace

chi_status cli_decode_draco(void * /*context*/, const uint8_t *bytes, size_t size, const chi_draco_stream *streams,
                            size_t stream_count, chi_error *error) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        const auto mesh = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!mesh.ok()) {
            return refuse(error, mesh.status().error_msg());
        }
        for (size_t i = 0; i < stream_count; i++) {
            if (!copy_stream(*mesh.value(), streams[i])) {
                return refuse(error, "it does not fit its accessors");
            }
        }
        return CHI_OK;
    } catch (const std::exception &fault) {
        return refuse(error, fault.what());
    }
}
