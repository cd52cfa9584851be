#include "import/bake/mesh/weld.h"

#include "base/sort.h"

/* 21 bits of 5 mm cells cover the 10 km that a track may span. The offset puts round numbers in mid-cell. */
#define GRID_CELL 0.005
#define GRID_OFFSET 5200.0023

static uint32_t grid_index(double coordinate) { return (uint32_t)((coordinate + GRID_OFFSET) * (1 / GRID_CELL)); }

static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 32) & 0x1f00000000ffffU;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2) & 0x1249249249249249U;
}

/* Morton's order keeps neighbours in space near each other in memory, which the box trees rely on. */
static uint64_t morton_code(uint32_t x, uint32_t y, uint32_t z) {
    return spread_bits(x) | spread_bits(z) << 1 | spread_bits(y) << 2;
}

typedef struct keyed_points {
    vec3 *points;
    uint64_t *keys;
    size_t count;
} keyed_points;

static bool point_precedes(const void *context, uint32_t a, uint32_t b) {
    const keyed_points *set = context;
    if (set->keys[a] != set->keys[b]) {
        return set->keys[a] < set->keys[b];
    }
    vec3 p = set->points[a];
    vec3 q = set->points[b];
    if (p.x != q.x) {
        return p.x < q.x;
    }
    return p.y != q.y ? p.y < q.y : p.z < q.z;
}

/* The first point that is in this cell and not left of `x`, or else in a later cell. */
static size_t find_start(const keyed_points *kept, uint64_t key, double x) {
    size_t low = 0;
    for (size_t high = kept->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (kept->keys[middle] < key || (kept->keys[middle] == key && kept->points[middle].x < x)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static uint32_t nearest_kept(const keyed_points *kept, vec3 point) {
    bounds reach = bounds_around(point, splat(WELD_DISTANCE));
    uint32_t low[3] = {grid_index(reach.low.x), grid_index(reach.low.y), grid_index(reach.low.z)};
    uint32_t high[3] = {grid_index(reach.high.x), grid_index(reach.high.y), grid_index(reach.high.z)};
    uint32_t straddled = (high[0] - low[0]) | (high[1] - low[1]) << 1 | (high[2] - low[2]) << 2;
    uint32_t nearest = CHI_NONE;
    double best = square(WELD_DISTANCE);
    for (uint32_t cell = 0; cell <= straddled && kept->count; cell++) {
        uint64_t key = morton_code(low[0] + (cell & 1), low[1] + (cell >> 1 & 1), low[2] + (cell >> 2));
        if (cell & ~straddled || key > kept->keys[kept->count - 1]) {
            continue;
        }
        size_t i = find_start(kept, key, reach.low.x);
        for (; i < kept->count && kept->keys[i] == key && kept->points[i].x <= reach.high.x; i++) {
            double squared = norm_squared(sub(kept->points[i], point));
            if (squared < best) {
                best = squared;
                nearest = (uint32_t)i;
            }
        }
    }
    return nearest;
}

/* A point joins one that was kept, never one that joined, so that no point moves further than the weld distance. */
static chi_status weld_points(soup *mesh, arena *scratch) {
    size_t count = mesh->points.count;
    keyed_points all = {mesh->points.items, ARENA_RESERVE(scratch, uint64_t, count), count};
    for (size_t i = 0; all.keys && i < count; i++) {
        all.keys[i] =
            morton_code(grid_index(all.points[i].x), grid_index(all.points[i].y), grid_index(all.points[i].z));
    }
    const uint32_t *order = all.keys ? chi_sorted_order(scratch, count, point_precedes, &all) : NULL;
    uint32_t *remap = ARENA_RESERVE(scratch, uint32_t, count);
    keyed_points kept = {NULL, ARENA_RESERVE(scratch, uint64_t, count), 0};
    size_t capacity = 0;
    if (!order || !remap || !kept.keys ||
        !chi_grow(mesh->allocator, (void *)&kept.points, &capacity, count + 1, sizeof(vec3))) {
        return chi_out_of_memory(mesh->bake->error);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t point = order[i];
        bool repeated = i && !point_precedes(&all, order[i - 1], point);
        remap[point] = repeated ? remap[order[i - 1]] : nearest_kept(&kept, all.points[point]);
        if (remap[point] == CHI_NONE) {
            remap[point] = (uint32_t)kept.count;
            kept.points[kept.count] = all.points[point];
            kept.keys[kept.count++] = all.keys[point];
        }
    }
    chi_release(mesh->allocator, mesh->points.items);
    mesh->points.items = kept.points;
    mesh->points.count = kept.count;
    mesh->points.capacity = capacity;
    for (size_t i = 0; i < 3 * mesh->faces.count; i++) {
        uint32_t *corner = &mesh->faces.items[i / 3].corners[i % 3];
        *corner = remap[*corner];
    }
    return CHI_OK;
}

static void start_at_lowest(uint32_t corners[3]) {
    while (corners[0] > corners[1] || corners[0] > corners[2]) {
        uint32_t first = corners[0];
        corners[0] = corners[1];
        corners[1] = corners[2];
        corners[2] = first;
    }
}

static uint32_t lowest_corner(const void *faces, uint32_t face) { return ((const soup_face *)faces)[face].corners[0]; }

static bool face_precedes(const void *faces, uint32_t first, uint32_t second) {
    const soup_face *a = (const soup_face *)faces + first;
    const soup_face *b = (const soup_face *)faces + second;
    uint64_t key_a = edge_key(a->corners[1], a->corners[2]);
    uint64_t key_b = edge_key(b->corners[1], b->corners[2]);
    if (key_a != key_b) {
        return key_a < key_b;
    }
    return a->node != b->node ? a->node < b->node : a->corners[1] < b->corners[1];
}

/* In place, cycle by cycle, to keep the peak of memory low. */
static void reorder(soup_face *faces, uint32_t *order, size_t count) {
    for (uint32_t start = 0; start < count; start++) {
        soup_face held = faces[start];
        for (uint32_t at = start; order[at] != at;) {
            uint32_t from = order[at];
            faces[at] = from == start ? held : faces[from];
            order[at] = at;
            at = from;
        }
    }
}

static bool repeats(const soup_face *a, const soup_face *b) {
    return a->node == b->node && a->corners[0] == b->corners[0] && a->corners[1] == b->corners[1] &&
           a->corners[2] == b->corners[2];
}

chi_status chi_soup_weld(soup *mesh, arena *scratch) {
    CHI_TRY(weld_points(mesh, scratch));
    chi_arena_release(scratch);
    soup_face *faces = mesh->faces.items;
    size_t count = mesh->faces.count;
    for (size_t i = 0; i < count; i++) {
        start_at_lowest(faces[i].corners);
    }
    uint32_t *order = chi_bucketed_order(scratch, count, mesh->points.count, lowest_corner, face_precedes, faces);
    if (!order) {
        return chi_out_of_memory(mesh->bake->error);
    }
    reorder(faces, order, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = faces[i].corners;
        bool collapsed = corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0];
        if (!collapsed && !(kept && repeats(&faces[kept - 1], &faces[i]))) {
            faces[kept++] = faces[i];
        }
    }
    mesh->faces.count = kept;
    return CHI_OK;
}
