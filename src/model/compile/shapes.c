#include "model/compile/shapes.h"

#include <string.h>

static void *copy_array(arena *memory, const void *items, size_t count, size_t size) {
    void *copy = chi_arena_reserve(memory, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

bool chi_compile_shape(chi_model *model, const convex *shape, convex *copy) {
    *copy = *shape;
    if (shape->type == CHI_SHAPE_HULL) {
        const hull *source = &shape->hull;
        size_t corner_count = 0;
        for (uint32_t i = 0; i < source->face_count; i++) {
            corner_count += source->faces[i].corner_count;
        }
        copy->hull.vertices = copy_array(&model->memory, source->vertices, source->vertex_count, sizeof(vec3));
        copy->hull.faces = copy_array(&model->memory, source->faces, source->face_count, sizeof(hull_face));
        copy->hull.corners = copy_array(&model->memory, source->corners, corner_count, sizeof(uint16_t));
    }
    return !model->memory.failed;
}
