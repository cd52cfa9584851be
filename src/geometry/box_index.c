#include "geometry/box_index.h"

/* The items are arranged anew when the nodes have grown to this many times their least size. */
#define MOST_LOOSENESS 1.5

static uint32_t nodes_over(uint32_t count) { return (count + LANE_COUNT - 1) / LANE_COUNT; }

void chi_index_reserve(box_index *index, arena *memory, uint32_t capacity, bool avx2) {
    *index = (box_index){.boxes = ARENA_RESERVE(memory, bounds, capacity), .tree.avx2 = avx2};
    if (capacity <= FEW_BOXES) {
        return;
    }
    index->order = ARENA_RESERVE(memory, ranked, capacity);
    index->places = ARENA_RESERVE(memory, uint32_t, capacity);
    for (uint32_t level = 0, count = capacity; count > 1; level++) {
        count = nodes_over(count);
        index->tree.levels[level] = ARENA_RESERVE(memory, tree_node, count);
    }
}

static int longest_axis(const bounds *boxes, const ranked *items, uint32_t count) {
    bounds centres = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        centres = bounds_include(centres, bounds_centre(boxes[items[i].index]));
    }
    return widest_axis(sub(centres.high, centres.low));
}

/* Halves the items across their longest side, down to single leaves. */
static void split(const bounds *boxes, ranked *items, uint32_t count) {
    while (count > LANE_COUNT) {
        int axis = longest_axis(boxes, items, count);
        for (uint32_t i = 0; i < count; i++) {
            items[i].key = component(bounds_centre(boxes[items[i].index]), axis);
        }
        uint32_t front = tree_front_half(count);
        chi_rank_front(items, count, front);
        split(boxes, items, front);
        items += front;
        count -= front;
    }
}

static void arrange(box_index *index) {
    for (uint32_t i = 0; i < index->count; i++) {
        index->order[i].index = i;
    }
    split(index->boxes, index->order, index->count);
    for (uint32_t i = 0; i < index->count; i++) {
        index->places[index->order[i].index] = i;
    }
    index->tree.item_count = index->count;
    /* A middle item's, so that one which has flown far away costs the others no precision. */
    index->tree.origin = bounds_centre(index->boxes[index->order[index->count / 2].index]);
}

static void set_lane(tree *fitted, uint32_t level, uint32_t place, bounds box) {
    tree_set_box(&fitted->levels[level][place / LANE_COUNT], place % LANE_COUNT, box);
}

/* Returns the sum of the nodes' lengths, widths and heights. */
static double refit(box_index *index) {
    tree *fitted = &index->tree;
    vec3 shift = neg(fitted->origin);
    double girth = 0;
    fitted->level_count = 0;
    for (uint32_t count = index->count; count > 1; count = nodes_over(count)) {
        uint32_t level = fitted->level_count++;
        for (uint32_t place = 0; place < count; place++) {
            if (level == 0) {
                set_lane(fitted, 0, place, bounds_shift(index->boxes[index->order[place].index], shift));
                continue;
            }
            bounds box = chi_tree_node_bounds(&fitted->levels[level - 1][place]);
            vec3 size = sub(box.high, box.low);
            girth += most(size.x + size.y + size.z, 0);
            set_lane(fitted, level, place, box);
        }
        for (uint32_t place = count; place % LANE_COUNT; place++) {
            set_lane(fitted, level, place, BOUNDS_EMPTY);
        }
    }
    return girth;
}

void chi_index_update(box_index *index, uint32_t count) {
    index->count = count;
    index->moves = 0;
    if (count <= FEW_BOXES) {
        return;
    }
    if (index->tree.item_count == count) {
        double girth = refit(index);
        index->least_girth = least(index->least_girth, girth);
        if (girth <= MOST_LOOSENESS * index->least_girth) {
            return;
        }
    }
    arrange(index);
    index->least_girth = refit(index);
}

void chi_index_move(box_index *index, uint32_t item, bounds box) {
    index->boxes[item] = box;
    /* Now and then the looseness has to be looked at. */
    if (index->count <= FEW_BOXES || ++index->moves > index->count / LANE_COUNT) {
        chi_index_update(index, index->count);
        return;
    }
    tree *fitted = &index->tree;
    uint32_t place = index->places[item];
    set_lane(fitted, 0, place, bounds_shift(box, neg(fitted->origin)));
    for (uint32_t level = 1; level < fitted->level_count; level++) {
        place /= LANE_COUNT;
        set_lane(fitted, level, place, chi_tree_node_bounds(&fitted->levels[level - 1][place]));
    }
}

/* Shell's method. Most lists are so short that its last pass is the only one. */
static void sort_items(uint32_t *items, uint32_t count) {
    for (uint32_t stride = count / 5 | 1U; stride; stride = stride > 1 ? stride / 3 | 1U : 0) {
        for (uint32_t i = stride; i < count; i++) {
            uint32_t item = items[i];
            uint32_t place = i;
            for (; place >= stride && item < items[place - stride]; place -= stride) {
                items[place] = items[place - stride];
            }
            items[place] = item;
        }
    }
}

uint32_t chi_index_search_tree(const box_index *index, const bounds *region, uint32_t from, uint32_t *found) {
    tree_walk walk;
    chi_tree_walk_start(&walk, &index->tree, region, TREE_ITEMS);
    uint32_t candidates = tree_walk_next(&walk, found, index->count);
    /* Which are early cannot be predicted, so that is no branch. Hardly any then fail the exact test. */
    uint32_t late = 0;
    for (uint32_t i = 0; i < candidates; i++) {
        found[late] = index->order[found[i]].index;
        late += found[late] >= from;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < late; i++) {
        found[count] = found[i];
        count += bounds_overlap(region, &index->boxes[found[i]]);
    }
    sort_items(found, count);
    return count;
}
