/* A sparse, symmetric, positive definite matrix of 6 x 6 tiles, and its Cholesky factor.
 *
 * The matrix has a tile for each node of a connected graph, and one for each edge. Nodes are eliminated in the reverse
 * of a breadth-first order from a far end (reverse Cuthill-McKee), so a tree fills in nothing, and a wall or a loop
 * only a band. The pattern comes first, and tells what a factorisation will cost before any number is touched. */
#ifndef CHI_STEP_SOLVER_DIRECT_CHOLESKY_H
#define CHI_STEP_SOLVER_DIRECT_CHOLESKY_H

#include "step/solver/direct/room.h"

#include "chicane/base.h"

enum { TILE_SIZE = 6 };

typedef struct tile {
    double at[TILE_SIZE][TILE_SIZE];
} tile;

typedef struct edge {
    uint32_t nodes[2]; /* the second is CHI_NONE for an edge to nothing */
    uint32_t entry;    /* set by the plan: its tile, whose rows are those of the node that is eliminated later */
} edge;

/* A tile below the diagonal. Those of one column are listed from the top down. */
typedef struct sparse_entry {
    uint32_t row, next;
} sparse_entry;

typedef struct sparse_matrix {
    uint32_t node_count, entry_count;
    uint64_t products; /* of two tiles, in one factorisation */
    uint32_t *order;   /* the nodes, as they are eliminated */
    uint32_t *rank;    /* by node: its place in that order */
    uint32_t *first;   /* by node: its column's first entry */
    sparse_entry *entries;
    tile *diagonal, *below; /* by node, and by entry */
} sparse_matrix;

/* False if the factor would take more than `most_products`, or more room than there is. */
bool chi_plan_cholesky(sparse_matrix *matrix, uint32_t node_count, edge *edges, uint32_t edge_count,
                       uint64_t most_products, room *memory);

/* In place. It reads only the lower triangle of each diagonal tile. */
void chi_factor_cholesky(const sparse_matrix *matrix);

/* In place, by node. */
void chi_solve_cholesky(const sparse_matrix *factor, double (*values)[TILE_SIZE]);

#endif
