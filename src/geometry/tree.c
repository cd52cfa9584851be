#include "geometry/tree.h"

#include "base/ranking.h"

/* Within a twig, triangles whose normals differ by this much along an axis go to different leaves. */
#define UNLIKE_FACING 0.7

/* Ties are broken by this much of an item's mark, and not by its number. The tree, and with it every result, is then
 * the same in whatever order the triangles came, and however they were cut into pieces. */
#define MARK_WEIGHT 1e-8
#define MARK_DIRECTION ((vec3){1, 0.618034, 0.414214})

/* What items are sorted by: the centre, and then the size of each component of a triangle's normal. */
typedef struct centre {
    float at[6];
    float mark; /* of its corners, along a direction that no grid follows */
} centre;

typedef struct span {
    uint32_t first, count;
} span;

static double widest_of_three(const ranked *items, uint32_t count, const centre *centres, int first, int *key) {
    bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        const float *at = centres[items[i].index].at + first;
        box = bounds_include(box, (vec3){at[0], at[1], at[2]});
    }
    vec3 size = sub(box.high, box.low);
    int axis = widest_axis(size);
    *key = first + axis;
    return component(size, axis);
}

/* A leaf of only floor, or only wall, has a thin slab. */
static int splitting_key(const ranked *items, uint32_t count, const centre *centres) {
    int key = 0;
    if (count > TWIG_ITEMS || widest_of_three(items, count, centres, 3, &key) < UNLIKE_FACING) {
        widest_of_three(items, count, centres, 0, &key);
    }
    return key;
}

/* Halves each span across its longest side. */
static void arrange(ranked *items, uint32_t count, const centre *centres) {
    span waiting[4 * TREE_MAX_LEVELS] = {{0, count}};
    for (uint32_t depth = 1; depth > 0;) {
        span part = waiting[--depth];
        ranked *first = items + part.first;
        int axis = splitting_key(first, part.count, centres);
        for (uint32_t i = 0; i < part.count; i++) {
            const centre *item = &centres[first[i].index];
            first[i].key = item->at[axis] + MARK_WEIGHT * item->mark;
        }
        if (part.count <= LANE_COUNT) {
            chi_rank(first, part.count);
            continue;
        }
        uint32_t front = tree_front_half(part.count);
        chi_rank_front(first, part.count, front);
        waiting[depth++] = (span){part.first + front, part.count - front};
        waiting[depth++] = (span){part.first, front};
    }
}

static bool order_items(const tree_source *source, const chi_allocator *allocator, tree *result, uint32_t *order) {
    arena scratch = chi_arena(allocator);
    ranked *items = ARENA_RESERVE(&scratch, ranked, source->count);
    centre *centres = ARENA_RESERVE(&scratch, centre, source->count);
    bool allocated = items && centres;
    if (allocated) {
        bounds all = BOUNDS_EMPTY;
        for (uint32_t i = 0; i < source->count; i++) {
            vec3 points[3];
            source->points(source->context, i, points);
            vec3 at =
                bounds_centre(bounds_include(bounds_include((bounds){points[0], points[0]}, points[1]), points[2]));
            vec3 facing = source->triangles ? vec3_abs(triangle_normal(points)) : ZERO;
            all = bounds_include(all, at);
            centres[i] =
                (centre){{(float)at.x, (float)at.y, (float)at.z, (float)facing.x, (float)facing.y, (float)facing.z},
                         (float)dot(add(add(points[0], points[1]), points[2]), MARK_DIRECTION)};
            items[i].index = i;
        }
        result->origin = bounds_centre(all);
        arrange(items, source->count, centres);
        for (uint32_t i = 0; i < source->count; i++) {
            order[i] = items[i].index;
        }
    }
    chi_arena_release(&scratch);
    return allocated;
}

bounds chi_tree_node_bounds(const tree_node *node) {
    bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < LANE_COUNT; i++) {
        vec3 low = {node->low[0].at[i], node->low[1].at[i], node->low[2].at[i]};
        vec3 high = {node->high[0].at[i], node->high[1].at[i], node->high[2].at[i]};
        box = bounds_union(box, (bounds){low, high});
    }
    return box;
}

/* The slab is fitted to the rounded normal, so that it holds the triangles however large they are. */
static void set_slab(tree_node *node, uint32_t lane, const vec3 *corners, uint32_t corner_count) {
    vec3 sum = ZERO;
    for (const vec3 *p = corners; p < corners + corner_count; p += 3) {
        vec3 area = cross(sub(p[1], p[0]), sub(p[2], p[0]));
        sum = dot(sum, area) < 0 ? sub(sum, area) : add(sum, area);
    }
    sum = unit(sum);
    for (int axis = 0; axis < 3; axis++) {
        node->normal[axis].at[lane] = (float)component(sum, axis);
    }
    vec3 normal = {node->normal[0].at[lane], node->normal[1].at[lane], node->normal[2].at[lane]};
    double low = HUGE_VALUE;
    double high = -HUGE_VALUE;
    for (uint32_t i = 0; i < corner_count; i++) {
        low = least(low, dot(normal, corners[i]));
        high = most(high, dot(normal, corners[i]));
    }
    node->offset.at[lane] = (float)(0.5 * (low + high));
    double offset = node->offset.at[lane];
    node->thickness.at[lane] = (float)(1.000001 * most(high - offset, offset - low));
}

static void fill_leaf(const tree_source *source, const uint32_t *order, tree *result, uint32_t leaf) {
    tree_node *node = &result->levels[0][leaf];
    vec3 corners[3 * LANE_COUNT];
    uint32_t filled = 0;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        bounds box = BOUNDS_EMPTY;
        if (leaf * LANE_COUNT + lane < source->count) {
            vec3 *points = corners + filled;
            source->points(source->context, order[leaf * LANE_COUNT + lane], points);
            for (int i = 0; i < 3; i++) {
                points[i] = sub(points[i], result->origin);
                box = bounds_include(box, points[i]);
            }
            filled += 3;
            if (source->triangles) {
                set_slab(node, lane, points, 3);
            }
        }
        tree_set_box(node, lane, box);
    }
    if (source->triangles && filled) {
        set_slab(&result->levels[1][leaf / LANE_COUNT], leaf % LANE_COUNT, corners, filled);
    }
}

bool chi_tree_build(const tree_source *source, arena *memory, tree *result, uint32_t *order) {
    *result = (tree){.item_count = source->count, .avx2 = source->avx2};
    if (!order_items(source, &memory->allocator, result, order)) {
        return false;
    }
    uint32_t sizes[TREE_MAX_LEVELS] = {0};
    for (uint32_t below = source->count; below > 1 || result->level_count < 2; result->level_count++) {
        below = below ? (below - 1) / LANE_COUNT + 1 : 1;
        sizes[result->level_count] = below;
        result->levels[result->level_count] = ARENA_NEW(memory, tree_node, below);
        if (!result->levels[result->level_count]) {
            return false;
        }
    }
    result->twig_count = sizes[1];
    for (uint32_t leaf = 0; leaf < sizes[0]; leaf++) {
        fill_leaf(source, order, result, leaf);
    }
    for (uint32_t level = 1; level < result->level_count; level++) {
        for (uint32_t child = 0; child < sizes[level] * LANE_COUNT; child++) {
            bounds box =
                child < sizes[level - 1] ? chi_tree_node_bounds(&result->levels[level - 1][child]) : BOUNDS_EMPTY;
            tree_set_box(&result->levels[level][child / LANE_COUNT], child % LANE_COUNT, box);
        }
    }
    return true;
}

/* Rounding to nearest keeps order, so boxes that overlap as doubles still do as floats. */
void chi_tree_walk_start(tree_walk *walk, const tree *searched, const bounds *region, tree_yield yield) {
    vec3 low = vec3_most(sub(region->low, searched->origin), splat(-0.5 * TREE_FAR_AWAY));
    vec3 high = vec3_least(sub(region->high, searched->origin), splat(0.5 * TREE_FAR_AWAY));
    walk->tree = searched;
    walk->low[0] = (float)low.x;
    walk->low[1] = (float)low.y;
    walk->low[2] = (float)low.z;
    walk->high[0] = (float)high.x;
    walk->high[1] = (float)high.y;
    walk->high[2] = (float)high.z;
    walk->lowest_level = (uint32_t)yield;
    /* It starts one level above the root, at a node whose only lane is the root. */
    walk->level = searched->level_count;
    walk->nodes[walk->level] = 0;
    walk->lanes[walk->level] = searched->item_count ? 1 : 0;
}
