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
    uint32_t next;
} box_search;

static inline box_search search_near(box_tree *tree, bounds box, double reach) {
    return (box_search){tree, box, reach * reach, 0};
}

bool chi_box_search_next(box_search *search, uint32_t *item);

#endif
