#include "import/bake/box_tree.h"

enum { LEAF_BITS = 3, LEAF_SIZE = 1 << LEAF_BITS };

bool chi_box_tree_build(arena *memory, size_t count, bounds (*bounds_of)(const void *context, uint32_t item),
                        const void *context, int64_t steps, box_tree *tree) {
    *tree = (box_tree){.count = (uint32_t)count, .steps_left = steps};
    size_t width = (count + LEAF_SIZE - 1) / LEAF_SIZE;
    bounds *level = tree->levels[0] = ARENA_RESERVE(memory, bounds, 2 * width + BOX_TREE_LEVELS);
    if (!level) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        level[i / LEAF_SIZE] = bounds_union(i % LEAF_SIZE ? level[i / LEAF_SIZE] : BOUNDS_EMPTY, bounds_of(context, i));
    }
    for (; width > 1; level += width, width = (width + 1) / 2) {
        bounds *above = tree->levels[++tree->top] = level + width;
        for (size_t i = 0; i < width; i += 2) {
            above[i / 2] = i + 1 < width ? bounds_union(level[i], level[i + 1]) : level[i];
        }
    }
    return true;
}

static bool within_reach(const box_search *search, const bounds *box) {
    vec3 gap = vec3_most(vec3_most(sub(box->low, search->box.high), sub(search->box.low, box->high)), ZERO);
    return norm_squared(gap) <= search->reach_squared;
}

/* The next item needs no stack: the boxes that start at it are those whose size divides its index. */
bool chi_box_search_next(box_search *search, uint32_t *item) {
    box_tree *tree = search->tree;
    while (search->next % LEAF_SIZE == 0 && search->next < search->end && tree->steps_left > 0) {
        uint32_t leaf = search->next / LEAF_SIZE;
        int level = 0;
        while (level < (int)tree->top && !(leaf >> level & 1)) {
            level++;
        }
        for (; level >= 0 && within_reach(search, &tree->levels[level][leaf >> level]); level--) {
            tree->steps_left--;
        }
        if (level < 0) {
            break;
        }
        tree->steps_left--;
        search->next += (uint32_t)LEAF_SIZE << level;
    }
    if (search->next >= search->end || tree->steps_left <= 0) {
        return false;
    }
    tree->steps_left--;
    *item = search->next++;
    return true;
}

typedef struct pair_walk {
    box_tree *tree;
    double reach;
    leaf_visitor visit;
    void *context;
} pair_walk;

static box_leaf leaf_at(const box_tree *tree, uint32_t index) {
    uint32_t first = index * LEAF_SIZE;
    return (box_leaf){&tree->levels[0][index], first,
                      tree->count - first < LEAF_SIZE ? tree->count : first + LEAF_SIZE};
}

/* Two boxes of one level, with `a` not after `b`. */
static bool walk_pair(const pair_walk *walk, uint32_t level, uint32_t a, uint32_t b) {
    box_tree *tree = walk->tree;
    if (((uint64_t)b << level) * LEAF_SIZE >= tree->count || tree->steps_left-- <= 0) {
        return true;
    }
    bounds grown = bounds_grow(tree->levels[level][a], walk->reach);
    if (!bounds_overlap(&grown, &tree->levels[level][b])) {
        return true;
    }
    if (level == 0) {
        return walk->visit(walk->context, leaf_at(tree, a), leaf_at(tree, b)) &&
               (a == b || walk->visit(walk->context, leaf_at(tree, b), leaf_at(tree, a)));
    }
    return walk_pair(walk, level - 1, 2 * a, 2 * b) && walk_pair(walk, level - 1, 2 * a, 2 * b + 1) &&
           (a == b || walk_pair(walk, level - 1, 2 * a + 1, 2 * b)) && walk_pair(walk, level - 1, 2 * a + 1, 2 * b + 1);
}

bool chi_box_tree_visit_neighbours(box_tree *tree, double reach, leaf_visitor visit, void *context) {
    return walk_pair(&(pair_walk){tree, reach, visit, context}, tree->top, 0, 0);
}
