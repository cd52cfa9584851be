#include "step/solver/direct/cholesky.h"

#include "base/vector.h"

/* Relative to the diagonal: a smaller pivot is all rounding. */
#define LEAST_PIVOT 1e-15

/* Each node's edges. An edge's two ends are numbered 2 x edge and 2 x edge + 1. */
typedef struct adjacency {
    edge *edges;
    uint32_t *first, *next; /* by node, and by end */
} adjacency;

static uint32_t far_node(const adjacency *graph, uint32_t end) { return graph->edges[end / 2].nodes[1 - end % 2]; }

static void list_edges(const adjacency *graph, uint32_t node_count, uint32_t edge_count) {
    for (uint32_t node = 0; node < node_count; node++) {
        graph->first[node] = CHI_NONE;
    }
    for (uint32_t end = 0; end < 2 * edge_count; end++) {
        const uint32_t *nodes = graph->edges[end / 2].nodes;
        if (nodes[1] != CHI_NONE) {
            graph->next[end] = graph->first[nodes[end % 2]];
            graph->first[nodes[end % 2]] = end;
        }
    }
}

/* Breadth first, filling the order from its end. False if some node was not reached. */
static bool order_from(const sparse_matrix *matrix, const adjacency *graph, uint32_t start) {
    for (uint32_t node = 0; node < matrix->node_count; node++) {
        matrix->rank[node] = CHI_NONE;
    }
    uint32_t unfilled = matrix->node_count - 1;
    matrix->rank[start] = unfilled;
    matrix->order[unfilled] = start;
    for (uint32_t i = matrix->node_count; i-- > unfilled;) {
        for (uint32_t end = graph->first[matrix->order[i]]; end != CHI_NONE; end = graph->next[end]) {
            uint32_t node = far_node(graph, end);
            if (matrix->rank[node] == CHI_NONE) {
                matrix->rank[node] = --unfilled;
                matrix->order[unfilled] = node;
            }
        }
    }
    return unfilled == 0;
}

/* A column of the factor, as it grows. */
typedef struct column_end {
    uint32_t last, count;
} column_end;

/* A row of the factor holds each earlier neighbour of its node, and all that is above those in the elimination tree.
 * A column's parent there is the row of its first entry. */
static bool fill_row(sparse_matrix *matrix, const adjacency *graph, column_end *ends, uint32_t row, size_t capacity) {
    for (uint32_t end = graph->first[row]; end != CHI_NONE; end = graph->next[end]) {
        uint32_t neighbour = far_node(graph, end);
        if (matrix->rank[neighbour] > matrix->rank[row]) {
            continue;
        }
        for (uint32_t node = neighbour; node != row; node = matrix->entries[matrix->first[node]].row) {
            column_end *column = &ends[node];
            if (column->count && matrix->entries[column->last].row == row) {
                break;
            }
            if (matrix->entry_count == capacity) {
                return false;
            }
            *(column->count ? &matrix->entries[column->last].next : &matrix->first[node]) = matrix->entry_count;
            column->last = matrix->entry_count++;
            matrix->entries[column->last] = (sparse_entry){row, CHI_NONE};
            matrix->products += ++column->count;
        }
        graph->edges[end / 2].entry = ends[neighbour].last;
    }
    return true;
}

bool chi_plan_cholesky(sparse_matrix *matrix, uint32_t node_count, edge *edges, uint32_t edge_count,
                       uint64_t most_products, room *memory) {
    *matrix = (sparse_matrix){.node_count = node_count, .products = node_count};
    matrix->order = TAKE_ROOM(memory, uint32_t, node_count);
    matrix->rank = TAKE_ROOM(memory, uint32_t, node_count);
    matrix->first = TAKE_ROOM(memory, uint32_t, node_count);
    matrix->diagonal = TAKE_ROOM(memory, tile, node_count);
    column_end *ends = TAKE_ROOM(memory, column_end, node_count);
    adjacency graph = {.edges = edges};
    graph.first = TAKE_ROOM(memory, uint32_t, node_count);
    graph.next = TAKE_ROOM(memory, uint32_t, 2 * (size_t)edge_count);
    if (!memory->next) {
        return false;
    }
    list_edges(&graph, node_count, edge_count);
    if (!order_from(matrix, &graph, 0) || !order_from(matrix, &graph, matrix->order[0])) {
        return false;
    }
    size_t capacity = memory->left / (sizeof(sparse_entry) + sizeof(tile));
    matrix->entries = TAKE_ROOM(memory, sparse_entry, 0);
    for (uint32_t i = 0; i < node_count; i++) {
        uint32_t node = matrix->order[i];
        matrix->first[node] = CHI_NONE;
        ends[node].count = 0;
        if (!fill_row(matrix, &graph, ends, node, capacity) || matrix->products > most_products) {
            return false;
        }
    }
    matrix->entries = TAKE_ROOM(memory, sparse_entry, matrix->entry_count);
    matrix->below = TAKE_ROOM(memory, tile, matrix->entry_count);
    return true;
}

#define EACH_IN_COLUMN(entry, matrix, from)                                                                            \
    for (uint32_t entry = from; (entry) != CHI_NONE; (entry) = (matrix)->entries[entry].next)

static inline double dot6(const double a[TILE_SIZE], const double b[TILE_SIZE]) {
    return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) + (a[3] * b[3] + a[4] * b[4] + a[5] * b[5]);
}

/* Solves the first `count` rows of a factored tile, whose diagonal holds reciprocals. */
static inline void substitute(const tile *lower, int count, double values[TILE_SIZE]) {
    for (int row = 0; row < count; row++) {
        double rest = values[row];
        for (int k = 0; k < row; k++) {
            rest -= lower->at[row][k] * values[k];
        }
        values[row] = rest * lower->at[row][row];
    }
}

static void factor_tile(tile *pivot) {
    for (int row = 0; row < TILE_SIZE; row++) {
        double *values = pivot->at[row];
        substitute(pivot, row, values);
        double rest = values[row];
        for (int k = 0; k < row; k++) {
            rest -= square(values[k]);
        }
        values[row] = 1 / sqrt(most(rest, LEAST_PIVOT * fabs(values[row])));
    }
}

/* from -= a b^T */
static inline void subtract_product(tile *restrict from, const tile *a, const tile *b, bool lower_only) {
    for (int row = 0; row < TILE_SIZE; row++) {
        for (int column = 0; column < (lower_only ? row + 1 : TILE_SIZE); column++) {
            from->at[row][column] -= dot6(a->at[row], b->at[column]);
        }
    }
}

static void eliminate(const sparse_matrix *matrix, uint32_t node) {
    const sparse_entry *entries = matrix->entries;
    tile *below = matrix->below;
    factor_tile(&matrix->diagonal[node]);
    EACH_IN_COLUMN(entry, matrix, matrix->first[node]) {
        for (int row = 0; row < TILE_SIZE; row++) {
            substitute(&matrix->diagonal[node], TILE_SIZE, below[entry].at[row]);
        }
    }
    EACH_IN_COLUMN(upper, matrix, matrix->first[node]) {
        subtract_product(&matrix->diagonal[entries[upper].row], &below[upper], &below[upper], true);
        uint32_t target = matrix->first[entries[upper].row];
        EACH_IN_COLUMN(lower, matrix, entries[upper].next) {
            while (entries[target].row != entries[lower].row) {
                target = entries[target].next;
            }
            subtract_product(&below[target], &below[lower], &below[upper], false);
        }
    }
}

void chi_factor_cholesky(const sparse_matrix *matrix) {
    for (uint32_t i = 0; i < matrix->node_count; i++) {
        eliminate(matrix, matrix->order[i]);
    }
}

void chi_solve_cholesky(const sparse_matrix *factor, double (*values)[TILE_SIZE]) {
    for (uint32_t i = 0; i < factor->node_count; i++) {
        uint32_t node = factor->order[i];
        substitute(&factor->diagonal[node], TILE_SIZE, values[node]);
        EACH_IN_COLUMN(entry, factor, factor->first[node]) {
            for (int row = 0; row < TILE_SIZE; row++) {
                values[factor->entries[entry].row][row] -= dot6(factor->below[entry].at[row], values[node]);
            }
        }
    }
    for (uint32_t i = factor->node_count; i-- > 0;) {
        uint32_t node = factor->order[i];
        double *restrict own = values[node];
        EACH_IN_COLUMN(entry, factor, factor->first[node]) {
            for (int row = 0; row < TILE_SIZE; row++) {
                double known = values[factor->entries[entry].row][row];
                for (int k = 0; k < TILE_SIZE; k++) {
                    own[k] -= factor->below[entry].at[row][k] * known;
                }
            }
        }
        for (int row = TILE_SIZE; row-- > 0;) {
            own[row] *= factor->diagonal[node].at[row][row];
            for (int k = 0; k < row; k++) {
                own[k] -= factor->diagonal[node].at[row][k] * own[row];
            }
        }
    }
}
