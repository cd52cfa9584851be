#include "geometry/tree.h"

#include "base/lanes.h"

enum { ALL_LANES = 0xFF };

static inline uint32_t overlapping(const tree_node *node, const float low[3], const float high[3]) {
    lanes apart[3];
    for (int axis = 0; axis < 3; axis++) {
        apart[axis] = lanes_most(lanes_sub(lanes_load(&node->low[axis]), lanes_splat(high[axis])),
                                 lanes_sub(lanes_splat(low[axis]), lanes_load(&node->high[axis])));
    }
    return lanes_below(lanes_zero(), lanes_most(lanes_most(apart[0], apart[1]), apart[2])) ^ ALL_LANES;
}

uint32_t KERNEL(chi_tree_walk_kernel)(tree_walk *walk, uint32_t *found, uint32_t capacity) {
    const tree *searched = walk->tree;
    uint32_t count = 0;
    uint32_t level = walk->level;
    while (count < capacity && level <= searched->level_count) {
        if (!walk->lanes[level]) {
            level++;
            continue;
        }
        uint32_t child = walk->nodes[level] * LANE_COUNT + take_lowest_bit(&walk->lanes[level]);
        if (level == walk->lowest_level) {
            found[count++] = child;
        } else {
            level--;
            walk->nodes[level] = child;
            walk->lanes[level] = overlapping(&searched->levels[level][child], walk->low, walk->high);
        }
    }
    walk->level = level;
    return count;
}

/* A placed shape in floats. A hull stands in as its box. */
typedef struct placed_shape {
    float centre[3];
    float axes[3][3]; /* a box's are scaled by its half sizes; others have only the unit axis [0] */
} placed_shape;

typedef struct float_probe {
    chi_shape_type type;
    float radius, half_height;
    placed_shape start, end;
    float swept_low[3], swept_high[3], final_low[3], final_high[3];
    float reach, crossing; /* the separations below which a triangle is near, and crossed */
    bool still;
} float_probe;

static inline void narrow(vec3 v, float result[3]) {
    result[0] = (float)v.x;
    result[1] = (float)v.y;
    result[2] = (float)v.z;
}

static inline void place(const convex *shape, const transform *at, vec3 origin, placed_shape *result) {
    narrow(sub(at->origin, origin), result->centre);
    if (shape->type == CHI_SHAPE_BOX || shape->type == CHI_SHAPE_HULL) {
        narrow(mul(at->axes.x, shape->half.x), result->axes[0]);
        narrow(mul(at->axes.y, shape->half.y), result->axes[1]);
        narrow(mul(at->axes.z, shape->half.z), result->axes[2]);
    } else {
        narrow(at->axes.y, result->axes[0]);
    }
}

static inline lanes extents(const float_probe *probe, const placed_shape *at, const lanes normal[3]) {
    lanes along = lanes_abs(lanes_dot3(normal, at->axes[0]));
    if (probe->type == CHI_SHAPE_CYLINDER) {
        /* A little over 1, so that rounding cannot shrink a cylinder that stands on its cap. */
        lanes across = lanes_sqrt(lanes_sub(lanes_splat(1.000001F), lanes_mul(along, along)));
        return lanes_add_scaled(lanes_scale(along, probe->half_height), across, probe->radius);
    }
    if (probe->type <= CHI_SHAPE_CAPSULE) {
        return lanes_add_scaled(lanes_splat(probe->radius), along, probe->half_height);
    }
    return lanes_add(lanes_add(along, lanes_abs(lanes_dot3(normal, at->axes[1]))),
                     lanes_abs(lanes_dot3(normal, at->axes[2])));
}

typedef struct lane_finds {
    uint32_t near, crossed;
} lane_finds;

static inline lane_finds test_slabs(const tree_node *node, const float_probe *probe, uint32_t candidates) {
    const lanes normal[3] = {lanes_load(&node->normal[0]), lanes_load(&node->normal[1]), lanes_load(&node->normal[2])};
    lanes offset = lanes_load(&node->offset);
    lanes thickness = lanes_load(&node->thickness);
    lanes end_height = lanes_sub(lanes_dot3(normal, probe->end.centre), offset);
    lanes end_extent = lanes_add(extents(probe, &probe->end, normal), thickness);
    lane_finds finds = {
        candidates & lanes_below(lanes_sub(lanes_abs(end_height), end_extent), lanes_splat(probe->reach)), 0};
    if (!probe->still) {
        lanes start_height = lanes_sub(lanes_dot3(normal, probe->start.centre), offset);
        lanes start_extent = lanes_add(extents(probe, &probe->start, normal), thickness);
        lanes lowest = lanes_least(lanes_sub(lanes_abs(start_height), start_extent),
                                   lanes_sub(lanes_flip(end_height, start_height), end_extent));
        finds.crossed = candidates & lanes_below(lowest, lanes_splat(probe->crossing));
    }
    return finds;
}

static inline void narrow_probe(const tree *searched, const tree_probe *probe, float_probe *result) {
    const convex *shape = probe->shape;
    vec3 origin = searched->origin;
    result->type = shape->type;
    result->radius = (float)shape->radius;
    result->half_height = shape->type == CHI_SHAPE_SPHERE ? 0 : (float)shape->half_height;
    result->still = probe->start == probe->end;
    place(shape, probe->start, origin, &result->start);
    place(shape, probe->end, origin, &result->end);
    vec3 low = sub(sub(probe->swept->low, origin), splat(probe->reach));
    vec3 high = add(sub(probe->swept->high, origin), splat(probe->reach));
    narrow(low, result->swept_low);
    narrow(high, result->swept_high);
    narrow(sub(sub(probe->final->low, origin), splat(probe->reach)), result->final_low);
    narrow(add(sub(probe->final->high, origin), splat(probe->reach)), result->final_high);
    double rounded = tree_rounding(vec3_most(vec3_abs(low), vec3_abs(high)));
    result->reach = (float)(probe->reach + rounded);
    result->crossing = (float)(probe->sag + rounded - probe->depth);
}

uint32_t KERNEL(chi_tree_probe_kernel)(const tree *searched, const tree_probe *probe, const uint32_t *twigs,
                                       uint32_t twig_count, twig_finds *finds) {
    float_probe narrowed = {0};
    narrow_probe(searched, probe, &narrowed);
    uint32_t count = 0;
    for (uint32_t i = 0; i < twig_count; i++) {
        const tree_node *twig = &searched->levels[1][twigs[i]];
        uint32_t leaves = overlapping(twig, narrowed.swept_low, narrowed.swept_high);
        if (!leaves) {
            continue;
        }
        lane_finds in_twig = test_slabs(twig, &narrowed, leaves);
        twig_finds *found = &finds[count];
        found->twig = twigs[i];
        found->leaves = 0;
        for (leaves = in_twig.near | in_twig.crossed; leaves;) {
            uint32_t lane = take_lowest_bit(&leaves);
            const tree_node *leaf = &searched->levels[0][twigs[i] * LANE_COUNT + lane];
            lane_finds in_leaf =
                test_slabs(leaf, &narrowed, overlapping(leaf, narrowed.swept_low, narrowed.swept_high));
            in_leaf.near &= overlapping(leaf, narrowed.final_low, narrowed.final_high);
            found->near[lane] = (uint8_t)in_leaf.near;
            found->crossed[lane] = (uint8_t)in_leaf.crossed;
            found->leaves |= (uint32_t)((in_leaf.near | in_leaf.crossed) != 0) << lane;
        }
        count += found->leaves != 0;
    }
    return count;
}
