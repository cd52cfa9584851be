/* Boxes around runs of items that already lie in a spatial order, so that building needs no sort. The world's mesh
 * tree is tuned freely; this one must keep giving the same manifest. */
#ifndef CHI_IMPORT_BAKE_BOX_TREE_H
#define CHI_IMPORT_BAKE_BOX_TREE_H

#include "base/memory.h"
#include "base/vector.h"

enum { BOX_TREE_LEVELS = 32 };

typedef struct box_tree {
    bounds *levels[BOX_TREE_LEVELS]; /* from the leaves up */
    uint32_t top, count;
    /* Searches find nothing once they have used this up, so that no file can make them take long. */
    int64_t steps_left;
} box_tree;

/* False if memory runs out. */
bool chi_box_tree_build(arena *memory, size_t count, bounds (*bounds_of)(const void *context, uint32_t item),
                        const void *context, int64_t steps, box_tree *tree);

/* Goes through the items that may be within `reach` of `box`, in order. The reach may shrink on the way. */
typedef struct box_search {
    box_tree *tree;
    bounds box;
    double reach_squared;
    uint32_t next, end;
} box_search;

static inline box_search search_near(box_tree *tree, bounds box, double reach) {
    return (box_search){tree, box, reach * reach, 0, tree->count};
}

/* Among the items from `first` to before `end`, which saves the way down from the root. */
static inline box_search search_among(box_tree *tree, bounds box, uint32_t first, uint32_t end) {
    return (box_search){tree, box, 0, first, end};
}

bool chi_box_search_next(box_search *search, uint32_t *item);

/* The items under one of the lowest boxes. */
typedef struct box_leaf {
    const bounds *box;
    uint32_t first, end;
} box_leaf;

/* Visits each leaf with each that may be within `reach` of it, itself included, in a time that grows only as their
 * number does. It stops at a visit that returns false, and returns that. */
typedef bool (*leaf_visitor)(void *context, box_leaf leaf, box_leaf neighbour);
bool chi_box_tree_visit_neighbours(box_tree *tree, double reach, leaf_visitor visit, void *context);

#endif
