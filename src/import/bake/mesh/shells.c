#include "import/bake/mesh/shells.h"

#include "base/sort.h"

static uint32_t half_edge_node(const soup *mesh, uint32_t half_edge) {
    return mesh->faces.items[half_edge_face(half_edge)].node;
}

static uint32_t lower_point(const void *mesh, uint32_t half_edge) {
    return edge_lower_point(half_edge_key(mesh, half_edge));
}

static bool half_edge_precedes(const void *mesh, uint32_t a, uint32_t b) {
    uint64_t key_a = half_edge_key(mesh, a);
    uint64_t key_b = half_edge_key(mesh, b);
    return key_a != key_b ? key_a < key_b : half_edge_node(mesh, a) < half_edge_node(mesh, b);
}

static uint32_t find_root(uint32_t *parents, uint32_t face) {
    while (parents[face] != face) {
        face = parents[face] = parents[parents[face]];
    }
    return face;
}

/* Joins one node's faces at one edge, under the lowest of them. The edge is an opening unless as many faces run along
 * it as against it. Returns where the node's half-edges end. */
static size_t join_at_edge(const soup *mesh, size_t first, size_t edge_end, uint32_t *parents, bool *open) {
    uint32_t node = half_edge_node(mesh, mesh->half_edges[first]);
    uint32_t root = find_root(parents, half_edge_face(mesh->half_edges[first]));
    int balance = 0;
    size_t next = first;
    for (; next < edge_end && half_edge_node(mesh, mesh->half_edges[next]) == node; next++) {
        uint32_t half_edge = mesh->half_edges[next];
        uint32_t other = find_root(parents, half_edge_face(half_edge));
        bool either_open = open[root] || open[other];
        uint32_t lowest = other < root ? other : root;
        parents[root] = parents[other] = lowest;
        root = lowest;
        open[root] = either_open;
        balance += half_edge_start(mesh, half_edge) < half_edge_end(mesh, half_edge) ? 1 : -1;
    }
    open[root] = open[root] || balance;
    return next;
}

static void measure_shells(soup *mesh) {
    for (uint32_t face = 0, seen = 0; face < mesh->faces.count; face++) {
        if (mesh->shell_of[face] == CHI_NONE) {
            continue;
        }
        soup_shell *shell = &mesh->shells[mesh->shell_of[face]];
        if (mesh->shell_of[face] == seen) {
            *shell = (soup_shell){.box = BOUNDS_EMPTY, .first_face = face};
            seen++;
        }
        triangle corners = face_triangle(mesh, face);
        vec3 area_normal = triangle_area_normal(corners);
        shell->box = bounds_union(shell->box, triangle_bounds(corners));
        shell->last_face = face;
        shell->area += triangle_area(corners);
        shell->volume += dot(sub(corners.a, face_triangle(mesh, shell->first_face).a), area_normal) / 6;
    }
}

chi_status chi_soup_find_shells(soup *mesh, arena *scratch) {
    size_t count = mesh->faces.count;
    mesh->half_edges =
        chi_bucketed_order(&mesh->topology, 3 * count, mesh->points.count, lower_point, half_edge_precedes, mesh);
    uint32_t *parents = mesh->shell_of = ARENA_RESERVE(&mesh->topology, uint32_t, count);
    bool *open = ARENA_NEW(scratch, bool, count);
    if (!mesh->half_edges || !parents || !open) {
        return chi_out_of_memory(mesh->bake->error);
    }
    for (uint32_t face = 0; face < count; face++) {
        parents[face] = face;
    }
    for (size_t next = 0; next < 3 * count;) {
        for (size_t end = chi_soup_next_edge(mesh, next); next < end;) {
            next = join_at_edge(mesh, next, end, parents, open);
        }
    }
    /* A parent comes before its children, so its entry has turned into its shell by the time they look. */
    for (uint32_t face = 0; face < count; face++) {
        if (parents[face] != face) {
            mesh->shell_of[face] = mesh->shell_of[parents[face]];
        } else {
            mesh->shell_of[face] = open[face] ? CHI_NONE : mesh->shell_count++;
        }
    }
    mesh->shells = ARENA_NEW(&mesh->topology, soup_shell, mesh->shell_count);
    if (!mesh->shells) {
        return chi_out_of_memory(mesh->bake->error);
    }
    measure_shells(mesh);
    return CHI_OK;
}
