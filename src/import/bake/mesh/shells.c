/* Edges, and the closed shells that the faces of each node form. */
#include "base/sort.h"
#include "import/bake/mesh/soup.h"

static uint32_t side_node(const soup *mesh, uint32_t side) { return mesh->faces.items[side / 3].node; }

static uint32_t lower_point(const void *mesh, uint32_t side) { return (uint32_t)(side_key(mesh, side) >> 32); }

static bool side_precedes(const void *mesh, uint32_t a, uint32_t b) {
    uint64_t key_a = side_key(mesh, a);
    uint64_t key_b = side_key(mesh, b);
    return key_a != key_b ? key_a < key_b : side_node(mesh, a) < side_node(mesh, b);
}

size_t chi_soup_edge_end(const soup *mesh, size_t first) {
    uint64_t key = side_key(mesh, mesh->sides[first]);
    size_t end = first + 1;
    while (end < 3 * mesh->faces.count && side_key(mesh, mesh->sides[end]) == key) {
        end++;
    }
    return end;
}

static uint32_t find_root(uint32_t *parents, uint32_t face) {
    while (parents[face] != face) {
        face = parents[face] = parents[parents[face]];
    }
    return face;
}

/* Joins one node's faces at one edge, under the lowest of them. The edge is an opening unless as many faces run along
 * it as against it. Returns where the node's sides end. */
static size_t join_at_edge(const soup *mesh, size_t first, size_t edge_end, uint32_t *parents, bool *open) {
    uint32_t node = side_node(mesh, mesh->sides[first]);
    uint32_t root = find_root(parents, mesh->sides[first] / 3);
    int balance = 0;
    size_t next = first;
    for (; next < edge_end && side_node(mesh, mesh->sides[next]) == node; next++) {
        uint32_t side = mesh->sides[next];
        uint32_t other = find_root(parents, side / 3);
        bool either_open = open[root] || open[other];
        uint32_t lowest = other < root ? other : root;
        parents[root] = parents[other] = lowest;
        root = lowest;
        open[root] = either_open;
        balance += side_start(mesh, side) < side_end(mesh, side) ? 1 : -1;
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
        vec3 span = triangle_span(corners);
        shell->box = bounds_union(shell->box, triangle_bounds(corners));
        shell->last_face = face;
        shell->area += norm(span) / 2;
        shell->volume += dot(sub(corners.a, face_triangle(mesh, shell->first_face).a), span) / 6;
    }
}

chi_status chi_soup_find_shells(soup *mesh, arena *scratch) {
    size_t count = mesh->faces.count;
    mesh->sides = chi_bucketed_order(&mesh->topology, 3 * count, mesh->points.count, lower_point, side_precedes, mesh);
    uint32_t *parents = mesh->shell_of = ARENA_RESERVE(&mesh->topology, uint32_t, count);
    bool *open = ARENA_NEW(scratch, bool, count);
    if (!mesh->sides || !parents || !open) {
        return chi_out_of_memory(mesh->bake->error);
    }
    for (uint32_t face = 0; face < count; face++) {
        parents[face] = face;
    }
    for (size_t next = 0; next < 3 * count;) {
        for (size_t end = chi_soup_edge_end(mesh, next); next < end;) {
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
