/* A full tree of eight-wide nodes over items that never move. It has no pointers: lane i of node n
 * stands for node 8 n + i of the level below, and in the lowest level for item 8 n + i. */
#ifndef CHI_GEOMETRY_TREE_H
#define CHI_GEOMETRY_TREE_H

#include "base/memory.h"
#include "base/octet.h"
#include "geometry/solid.h"

enum { TREE_MAX_LEVELS = 11, TWIG_ITEMS = LANE_COUNT * LANE_COUNT };

/* Each lane bounds what is below it by a box, and by a slab: |dot(normal, p) - offset| <= thickness.
 * The slab is what lets a car hover 4 mm over a slope without looking at its triangles. */
typedef struct tree_node {
    octet low[3], high[3];
    octet normal[3], offset, thickness;
} tree_node;

/* Level 0 holds the leaves, and level 1 the twigs. There are at least those two. */
typedef struct tree {
    tree_node *levels[TREE_MAX_LEVELS];
    uint32_t level_count, item_count, twig_count;
    vec3 origin; /* of the nodes' floats */
    bool avx2;
} tree;

/* m: finite as a float, and beyond any world. */
#define TREE_FAR_AWAY 1e18

/* These two take and give boxes relative to the tree's origin. */
static inline void tree_set_box(tree_node *node, uint32_t lane, bounds box) {
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis].at[lane] = (float)clamp(component(box.low, axis), -TREE_FAR_AWAY, TREE_FAR_AWAY);
        node->high[axis].at[lane] = (float)clamp(component(box.high, axis), -TREE_FAR_AWAY, TREE_FAR_AWAY);
    }
}

bounds chi_tree_node_bounds(const tree_node *node);

/* Where to halve more than one leaf of items: between whole nodes of the largest size that fits. */
static inline uint32_t tree_front_half(uint32_t count) {
    uint64_t node_size = LANE_COUNT;
    while (node_size * LANE_COUNT < count) {
        node_size *= LANE_COUNT;
    }
    return (uint32_t)((count + node_size - 1) / node_size / 2 * node_size);
}

static inline int widest_axis(vec3 size) { return size.z > most(size.x, size.y) ? 2 : size.y > size.x; }

/* An item lies within the box of these three points; in a tree of triangles, they are its corners. */
typedef struct tree_source {
    void (*points)(const void *context, uint32_t item, vec3 points[3]);
    const void *context;
    uint32_t count;
    bool triangles;
    bool avx2;
} tree_source;

/* The tree numbers its items anew: order[i] is the source's number for item i. False if memory runs out. */
bool chi_tree_build(const tree_source *source, arena *memory, tree *result, uint32_t *order);

/* A walk over the nodes of one level, or the items, that a box overlaps, in order. */
typedef struct tree_walk {
    const tree *tree;
    float low[3], high[3];
    uint32_t lowest_level, level;
    uint32_t nodes[TREE_MAX_LEVELS + 1], lanes[TREE_MAX_LEVELS + 1];
} tree_walk;

typedef enum tree_yield { TREE_ITEMS = 0, TREE_TWIGS = 2 } tree_yield;

void chi_tree_walk_start(tree_walk *walk, const tree *searched, const bounds *region, tree_yield yield);

DECLARE_KERNEL(uint32_t, chi_tree_walk_kernel, tree_walk *walk, uint32_t *found, uint32_t capacity);

/* Writes up to `capacity` more, and returns how many. Fewer than that means the walk is over. */
static inline uint32_t tree_walk_next(tree_walk *walk, uint32_t *found, uint32_t capacity) {
    return CALL_KERNEL(walk->tree->avx2, chi_tree_walk_kernel, walk, found, capacity);
}

/* A move of a convex shape through a tree of triangles, in the tree's frame. */
typedef struct tree_probe {
    const convex *shape;
    const transform *start, *end; /* the same pointer, for a shape that stands still */
    const bounds *swept, *final;  /* hold the shape on all its way, and at its end */
    double sag;                   /* m: how far its points stray from straight lines */
    double reach;                 /* m: a triangle may be `near` if this close at the end */
    double depth;                 /* m: and `crossed` if the shape gets this far behind its plane */
} tree_probe;

/* Two bits for each of a leaf's triangles. Both may be set in vain, but never clear in error. It is packed, as a
 * world keeps one for every leaf. */
typedef struct __attribute__((packed, aligned(2))) leaf_finds {
    uint32_t first; /* of its items */
    uint8_t near, crossed;
} leaf_finds;

/* Writes an entry for each leaf of those twigs that has a find, and returns how many. */
DECLARE_KERNEL(uint32_t, chi_tree_probe_kernel, const tree *searched, const tree_probe *probe, const uint32_t *twigs,
               uint32_t twig_count, leaf_finds *finds);

#endif
