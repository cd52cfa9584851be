/* Finds which of many moving boxes overlap a region: a bounding volume hierarchy in the layout of tree.h, which is
 * refitted as the boxes move and arranged anew when that has made it loose.
 *
 * The tree only culls. What a search finds, and in what order, depends on the present boxes alone. */
#ifndef CHI_GEOMETRY_BOX_INDEX_H
#define CHI_GEOMETRY_BOX_INDEX_H

#include "base/ranking.h"
#include "geometry/tree.h"

/* So few are searched one by one, and have no tree. */
enum { FEW_BOXES = 16 };

typedef struct box_index {
    bounds *boxes; /* by item; the owner writes them, and then updates the index */
    uint32_t count;
    tree tree;
    ranked *order;      /* the item at each place of the tree */
    uint32_t *places;   /* by item */
    double least_girth; /* m: the least that the nodes' sizes have summed to in this arrangement */
    uint32_t set;       /* see index_adopt */
    uint32_t moves;     /* of single items since the last update */
} box_index;

/* The caller checks `memory->failed`. */
void chi_index_reserve(box_index *index, arena *memory, uint32_t capacity, bool avx2);

/* For an index that serves several sets in turn: an arrangement is of use only to the set that it was made for. */
static inline void index_adopt(box_index *index, uint32_t set, uint32_t count) {
    if (count > FEW_BOXES && set != index->set) {
        index->set = set;
        index->tree.item_count = 0;
    }
}

/* Takes in the first `count` boxes, of which any may be empty. */
void chi_index_update(box_index *index, uint32_t count);

/* Changes one box, in logarithmic time. */
void chi_index_move(box_index *index, uint32_t item, bounds box);

uint32_t chi_index_search_tree(const box_index *index, const bounds *region, uint32_t from, uint32_t *found);

/* Lists in rising order the items from `from` on that overlap the region, and returns how many there are.
 * `found` has room for all items. */
static inline uint32_t index_search(const box_index *index, const bounds *region, uint32_t from, uint32_t *found) {
    if (index->count > from + FEW_BOXES) {
        return chi_index_search_tree(index, region, from, found);
    }
    uint32_t count = 0;
    for (uint32_t item = from; item < index->count; item++) {
        if (bounds_overlap(region, &index->boxes[item])) {
            found[count++] = item;
        }
    }
    return count;
}

#endif
