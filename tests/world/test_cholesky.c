/* The direct solver's sparse factor, against a plain product of the matrix with its answer. */
#include "step/solver/direct/cholesky.h"

#include "support/dice.h"
#include "support/expect.h"

enum { MOST_NODES = 40, MOST_EDGES = 3 * MOST_NODES, ROOM_DOUBLES = 40000 };

typedef struct graph {
    uint32_t node_count, edge_count;
    edge edges[MOST_EDGES];
    double springs[MOST_EDGES][2][TILE_SIZE]; /* each adds its outer product to the identity */
    double memory[ROOM_DOUBLES];
} graph;

/* A random tree, and then further edges, of which some are repeats and some lead to nothing. */
static void roll_graph(dice *random, uint32_t node_count, uint32_t further, graph *made) {
    made->node_count = node_count;
    made->edge_count = node_count - 1 + further;
    for (uint32_t i = 0; i < made->edge_count; i++) {
        uint32_t from = i + 1 < node_count ? i + 1 : roll_below(random, node_count);
        uint32_t to = roll_below(random, i + 1 < node_count ? from : node_count);
        made->edges[i] = (edge){{from, to == from ? CHI_NONE : to}, CHI_NONE};
        for (int k = 0; k < 2 * TILE_SIZE; k++) {
            made->springs[i][k % 2][k / 2] = roll(random, -10, 10);
        }
    }
}

static bool plan(graph *made, uint64_t most_products, size_t bytes, sparse_matrix *matrix) {
    room memory = {(unsigned char *)made->memory, bytes};
    return chi_plan_cholesky(matrix, made->node_count, made->edges, made->edge_count, most_products, &memory);
}

static void add_outer(tile *sum, const double *rows, const double *columns) {
    for (int k = 0; k < TILE_SIZE * TILE_SIZE; k++) {
        sum->at[k / TILE_SIZE][k % TILE_SIZE] += rows[k / TILE_SIZE] * columns[k % TILE_SIZE];
    }
}

static void fill(const graph *made, const sparse_matrix *matrix) {
    memset(matrix->below, 0, matrix->entry_count * sizeof(tile));
    memset(matrix->diagonal, 0, matrix->node_count * sizeof(tile));
    for (uint32_t k = 0; k < made->node_count * TILE_SIZE; k++) {
        matrix->diagonal[k / TILE_SIZE].at[k % TILE_SIZE][k % TILE_SIZE] = 1;
    }
    for (uint32_t i = 0; i < made->edge_count; i++) {
        const uint32_t *nodes = made->edges[i].nodes;
        add_outer(&matrix->diagonal[nodes[0]], made->springs[i][0], made->springs[i][0]);
        if (nodes[1] != CHI_NONE) {
            bool later = matrix->rank[nodes[1]] > matrix->rank[nodes[0]];
            add_outer(&matrix->diagonal[nodes[1]], made->springs[i][1], made->springs[i][1]);
            add_outer(&matrix->below[made->edges[i].entry], made->springs[i][later], made->springs[i][!later]);
        }
    }
}

static void multiply(const graph *made, double (*values)[TILE_SIZE], double (*result)[TILE_SIZE]) {
    memcpy(result, values, made->node_count * sizeof *values);
    for (uint32_t i = 0; i < made->edge_count; i++) {
        const uint32_t *nodes = made->edges[i].nodes;
        int count = nodes[1] == CHI_NONE ? TILE_SIZE : 2 * TILE_SIZE;
        double stretch = 0;
        for (int k = 0; k < count; k++) {
            stretch += made->springs[i][k / TILE_SIZE][k % TILE_SIZE] * values[nodes[k / TILE_SIZE]][k % TILE_SIZE];
        }
        for (int k = 0; k < count; k++) {
            result[nodes[k / TILE_SIZE]][k % TILE_SIZE] += made->springs[i][k / TILE_SIZE][k % TILE_SIZE] * stretch;
        }
    }
}

TEST(it_solves_random_graphs) {
    static graph made;
    dice random = {1};
    for (uint32_t round = 0; round < 200; round++) {
        uint32_t count = 1 + round % MOST_NODES;
        roll_graph(&random, count, roll_below(&random, 2 * count), &made);
        sparse_matrix matrix;
        require(plan(&made, UINT64_MAX, sizeof made.memory, &matrix));
        fill(&made, &matrix);
        double answer[MOST_NODES][TILE_SIZE];
        double found[MOST_NODES][TILE_SIZE];
        for (uint32_t k = 0; k < count * TILE_SIZE; k++) {
            answer[k / TILE_SIZE][k % TILE_SIZE] = roll(&random, -1, 1);
        }
        multiply(&made, answer, found);
        chi_factor_cholesky(&matrix);
        chi_solve_cholesky(&matrix, found);
        for (uint32_t k = 0; k < count * TILE_SIZE; k++) {
            expect_near(found[k / TILE_SIZE][k % TILE_SIZE], answer[k / TILE_SIZE][k % TILE_SIZE], 1e-9);
        }
    }
}

TEST(a_tree_fills_in_nothing_and_what_does_not_fit_is_refused) {
    static graph made;
    dice random = {2};
    for (uint32_t count = 2; count <= MOST_NODES; count++) {
        roll_graph(&random, count, 0, &made);
        sparse_matrix matrix;
        require(plan(&made, 2 * count - 1, sizeof made.memory, &matrix));
        assert_int_equal(matrix.entry_count, count - 1);
        require(!plan(&made, 2 * count - 2, sizeof made.memory, &matrix));
        require(!plan(&made, UINT64_MAX, (2 * count - 1) * sizeof(tile), &matrix));
    }
}

RUN_TESTS(cmocka_unit_test(it_solves_random_graphs),
          cmocka_unit_test(a_tree_fills_in_nothing_and_what_does_not_fit_is_refused))
