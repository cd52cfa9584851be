/* Decides which of the triangles and convex pieces near a part it can really touch.
 *
 * No triangle knows its neighbours. What makes a seam smooth is one rule: the part lies wholly in front of the plane of
 * each contact, so what is on or behind that plane cannot be hit while that contact holds, and is hidden by it.
 *
 *          .-.
 *         (   )  ->        The ball is nearest to the face of A. The edge where B begins lies in A's plane,
 *     _____'-'_______      so it is dropped, and the ball rolls on with no bump.
 *         A     |  B
 *
 * That covers shared edges, T-junctions, hairline gaps and buried faces alike. Should a hidden edge matter after all,
 * the sweep hits it and confirms it. Reads and writes only the candidates. */
#ifndef CHI_STEP_COLLIDE_INTERNAL_EDGES_H
#define CHI_STEP_COLLIDE_INTERNAL_EDGES_H

#include "geometry/face.h"
#include "step/collide/footprint.h"
#include "step/collide/hit.h"
#include "step/context.h"

enum { CANDIDATE_CAPACITY = 96 };

typedef enum candidate_kind {
    UNCLASSIFIED,     /* a triangle that has not been looked at */
    ON_FACE,          /* the part is nearest to the inside of a face */
    FACE_OR_EDGE,     /* it has points over a face, but may be nearer to its edge */
    ON_INTERNAL_EDGE, /* it has not been measured, and is no nearer than its neighbours */
    MEASURED,         /* it has been measured: an edge, a corner or a convex obstacle */
    DROPPED
} candidate_kind;

/* A part and one triangle or convex obstacle, before these are gathered into manifolds. */
typedef struct candidate {
    candidate_kind kind;
    const hit *confirmed;
    uint32_t collider, material;
    const convex *shape; /* NULL for a triangle */
    vec3 corners[3];     /* a triangle's, in the world */
    face face;
    transform at; /* a convex obstacle's */
    gap plane;    /* from a triangle's plane */
    patch patch;
} candidate;

/* One part's candidates. */
typedef struct gathering {
    step_island *island;
    uint32_t part;
    solid shape;
    double reach, tolerance;
    uint32_t candidate_work; /* to classify one against this part */
    candidate *candidates;
    uint32_t count;
    uint32_t admitted;            /* the last collider that passed the filters */
    const model_obstacle *framed; /* the obstacle that `frame` is of */
    transform frame;
    const manifold *support; /* once there have been many candidates, one that has a footprint; or NULL */
    footprint supported;
} gathering;

#define EACH_CANDIDATE(found, work)                                                                                    \
    for (candidate *found = (work)->candidates, *found##_end = (found) + (work)->count; (found) < found##_end;         \
         (found)++)

/* Finds the gap from a candidate, with no regard to the others. */
void chi_measure_candidate(const gathering *work, candidate *found, solid other, vec3 hint);

/* The same for a triangle, by its face alone. */
void chi_classify_triangle(const gathering *work, candidate *found, double reach);

/* Gives every candidate its final kind, and a patch unless it is dropped. */
void chi_classify_candidates(const gathering *work);

void chi_drop_hidden_candidates(const gathering *work);

static inline const gap *nearest(const candidate *found) { return &found->patch.points[0]; }

static inline bool is_face(const candidate *found) { return found->kind != MEASURED || found->patch.count > 2; }

#endif
