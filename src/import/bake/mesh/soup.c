#include "import/bake/mesh/soup.h"

void chi_soup_release(soup *mesh) {
    chi_arena_release(&mesh->topology);
    chi_release(mesh->allocator, mesh->points.items);
    chi_release(mesh->allocator, mesh->faces.items);
}

chi_status chi_soup_extract(const soup *mesh, const uint32_t *faces, size_t count, const chi_pose *frame,
                            uint32_t *remap, chi_shape *shape) {
    arena *memory = &mesh->bake->track->memory;
    uint32_t *indices = ARENA_RESERVE(memory, uint32_t, 3 * count);
    uint32_t point_count = 0;
    for (size_t i = 0; indices && i < 3 * count; i++) {
        uint32_t *number = &remap[mesh->faces.items[faces[i / 3]].corners[i % 3]];
        *number = *number ? *number : ++point_count;
        indices[i] = *number - 1;
    }
    vec3 *points = ARENA_RESERVE(memory, vec3, point_count);
    if (!indices || !points) {
        return chi_out_of_memory(mesh->bake->error);
    }
    for (size_t i = 0; i < 3 * count; i++) {
        uint32_t corner = mesh->faces.items[faces[i / 3]].corners[i % 3];
        points[indices[i]] = frame ? pose_unapply(*frame, mesh->points.items[corner]) : mesh->points.items[corner];
        remap[corner] = 0;
    }
    *shape = (chi_shape){.type = CHI_SHAPE_MESH,
                         .points = points,
                         .point_count = point_count,
                         .indices = indices,
                         .triangle_count = (uint32_t)count};
    return CHI_OK;
}

size_t chi_soup_next_edge(const soup *mesh, size_t first) {
    uint64_t key = half_edge_key(mesh, mesh->half_edges[first]);
    size_t end = first + 1;
    while (end < 3 * mesh->faces.count && half_edge_key(mesh, mesh->half_edges[end]) == key) {
        end++;
    }
    return end;
}
