/* What a step works with. None of it is state: see state.h. */
#ifndef CHI_DYNAMICS_STEPPER_H
#define CHI_DYNAMICS_STEPPER_H

#include "base/ranking.h"
#include "dynamics/glide.h"
#include "dynamics/kinematics.h"
#include "dynamics/solver.h"
#include "dynamics/tolerances.h"
#include "dynamics/world.h"
#include "geometry/patch.h"

#include <stdatomic.h>

enum { NEAR_CAPACITY = 12, CONFIRMED_CAPACITY = 6 };

/* One convex thing that a part can meet. */
typedef struct target {
    uint32_t obstacle; /* CHI_NONE for another part */
    uint32_t item;     /* that part, or a mesh's triangle; 0 for a convex obstacle */
} target;

/* Several items of one obstacle: `first` plus the number of each bit. */
typedef struct targets {
    uint32_t obstacle, first, bits;
} targets;

static inline bool same_target(target a, target b) { return a.obstacle == b.obstacle && a.item == b.item; }

typedef enum swept_shapes { SWEPT_FULL, SWEPT_OWN_CORE, SWEPT_TARGET_CORE } swept_shapes;

/* What a sweep has found. The contact that it confirms is always solved. */
typedef struct hit {
    double time; /* into the move */
    uint32_t part;
    target target;
    swept_shapes shapes;
    vec3 normal;
    double reach; /* m: how far apart the two may be, and still get that contact */
    double lift;  /* m: how far apart the push should take them */
} hit;

/* Where a part and a surface touch, or lie within the prediction distance. */
typedef struct manifold {
    patch patch;
    uint32_t part, other; /* the other is a collider */
    uint32_t next;        /* the part's next manifold */
    uint32_t material;    /* the other's */
    bool on_face, confirmed;
    bool leaves_face; /* at its present velocity, the part passes an edge of its triangle in this substep */
    double lift;      /* of the hit that confirmed it */
    bool remembered;  /* `memory` came from the state */
    bool armed;       /* it goes to the solver; otherwise it only makes the pair persistent */
    bool loaded;      /* the last solve pushed on it */
    contact_state memory;
    uint32_t next_in_group;
    double lowest; /* m: the least that the part's underside is along the normal, in the move being swept */
    /* Of the last solve. */
    vec3 anchor, tangent, bitangent;
    double length;
    double approach[PATCH_POINTS]; /* m/s, before it */
    bool bounces;
    vec3 centre; /* of pressure */
    double impulse, speed, energy;
} manifold;

/* Poses come in twos: [now] is the present one, and the other the end of the move being tried. */
typedef struct part_run {
    transform at[2];
    bounds box[2];
    bounds swept;
    double bend;  /* m/s^2: the most that a point of its outline accelerates in this move */
    double swing; /* m/s: and the most that one moves relative to the root's origin */
    uint32_t first_manifold;
    uint32_t near_count; /* CHI_NONE if the obstacles near its present pose are not known */
    targets near[NEAR_CAPACITY];
} part_run;

typedef struct link_run {
    double rate;        /* rad/s: how the hinge moves, which includes the push */
    double push;        /* rad/s */
    double motor_speed; /* rad/s: what its motor asks for in this substep */
    double motor_spent; /* N m s */
    bool touched;       /* the last collision gave it a manifold */
    bool motor_placed;  /* its motor has a row in the present solve */
} link_run;

/* For assemblies that report hinge loads. */
typedef struct link_ledger {
    spatial momentum;       /* at the start of the substep, plus all that has acted on the link from outside */
    spatial substep, frame; /* the impulse through its hinge, about the anchor */
} link_ledger;

typedef struct assembly_run {
    uint32_t now;
    bool placed;       /* its frames and parts are where the state has them */
    bool by_moving;    /* its last sweep had a moving obstacle near */
    bool unsolved;     /* its velocities have yet to agree with its contacts */
    bool falling;      /* nothing has held it in this substep, though it may have bounced */
    bool struck;       /* the last solve had an impact on it */
    root_state path;   /* its move: the present pose, and the velocities with the push */
    chi_pose end;      /* of that */
    spatial push;      /* in world axes */
    vec3 acceleration; /* that this substep's forces give the root */
    double turn_rate;  /* rad/s: of its outline by the root alone */
    bounds box[2], swept;
    root_factor factor; /* unless it is constant */
    uint32_t group, next_in_group, first_manifold, first_freedom;
    hit earliest;
    uint32_t confirmed_count;
    hit confirmed[CONFIRMED_CAPACITY];
} assembly_run;

/* The counts of chi_step_output. */
typedef struct tally {
    uint32_t caps, hits, stops, solves, iterations;
    double lost_time, deepest_sink;
} tally;

/* The space that an assembly has claimed for one substep, and the space that it then used. */
typedef struct claim {
    vec3 origin, travel; /* the straight line that its root is expected along */
    vec3 centre;         /* of its box at the start, whose axes these are */
    mat3 axes;
    double margin; /* m: how far any point of it may stray from that line */
    bounds box;    /* holds all of that; after the substep, all that it really swept */
    double strayed, turned;
    uint32_t leader; /* toward the lowest assembly of its island */
    uint32_t events_before, event_count;
    bool stray;  /* it has left its margin */
    bool due;    /* on a leader: its island has yet to run */
    tally tally; /* on a leader */
} claim;

/* An obstacle near an assembly. */
typedef struct neighbour {
    const model_obstacle *obstacle;
    uint32_t index; /* of that */
    bool moving;
    root_state glide;     /* at the present time, if it is moving */
    transform start, end; /* of the obstacle, if it is moving */
    bounds covered;       /* by its move, if it is moving */
    range twigs;          /* of a fixed mesh */
} neighbour;

/* One task's scratch, with room for an island of the whole world. */
typedef struct worker {
    manifold *manifolds;
    block *blocks;
    struct block_source *sources;
    segment *segments;
    uint32_t block_capacity, segment_capacity;
    float *change, *heading, *earlier;
    double *whitened;
    spatial *wrenches, *motions, *accelerations;
    spatial_inertia *inertias;
    double *speeds[3];
    neighbour *neighbours;
    uint32_t *twigs;
    leaf_finds *finds;
    bounds *boxes, *sorted_boxes;
    uint32_t *overlapped; /* of those */
    struct touch *touches;
    /* Its share of the islands. A task that has run out of its own takes from the others'. */
    atomic_uint next_island;
    uint32_t island_end;
} worker;

typedef struct stepper {
    chi_workers host;
    worker *workers;
    uint32_t substep;
    bool undisturbed; /* nothing has been moved, enabled or restored since the last step */
    assembly_run *assemblies;
    claim *claims;
    link_run *links;
    transform (*frames)[2]; /* by link, in the world; round links have none */
    link_posture *postures;
    hinge_factor *factors;
    link_ledger *ledgers;
    part_run *parts;
    uint32_t enabled_count;
    uint32_t *enabled; /* the assemblies that take part in this frame */
    ranked *along_x;   /* the same, kept nearly sorted */
    uint32_t island_count, task_count;
    range *islands; /* in the next two */
    uint32_t *members;
    ranked *members_along_x;
    uint32_t *island_of; /* by leader */
    chi_event *event_slots, *events;
    ranked *event_ranks;
} stepper;

/* Assemblies that may meet in this substep. They share one clock, and stop together for a hit. */
typedef struct island {
    const chi_model *model;
    world_state *state;
    stepper *stepper;
    worker *worker;
    const uint32_t *members;
    ranked *along_x; /* the same, kept nearly sorted */
    uint32_t member_count;
    uint32_t manifold_count, neighbour_count, twig_count;
    uint32_t obstacle_manifold_count; /* these come before the pairs of parts */
    double clock;                     /* s since the frame's substep began */
    double duration;                  /* s: of the island's own substep, which may be a part of the frame's */
    double left;                      /* s of that */
    double move;                      /* s: the length of the move being tried */
    double residual_share;
    uint32_t stalls; /* hits in this substep that gained no time at all */
    bool first_move;
    tally tally;
} island;

#define EACH_LISTED(index, list, count)                                                                                \
    for (uint32_t index##_at = 0, index = 0; index##_at < (count) && ((index) = (list)[index##_at], true); index##_at++)
#define EACH_MEMBER(index, place) EACH_LISTED(index, (place)->members, (place)->member_count)
#define EACH_ENABLED(index, work) EACH_LISTED(index, (work)->enabled, (work)->enabled_count)
#define EACH_IN_RANGE(index, first, count)                                                                             \
    for (uint32_t index = (first), index##_end = (index) + (count); (index) < index##_end; (index)++)

static inline double substep_time(const chi_model *model) { return FRAME_TIME / model->settings.substeps; }

static inline articulation factors_of(const island *place, uint32_t assembly) {
    const model_assembly *plan = &place->model->assemblies[assembly];
    const root_factor *root = plan->constant ? &plan->factor : &place->stepper->assemblies[assembly].factor;
    const hinge_factor *hinges = plan->constant ? place->model->factors : place->stepper->factors;
    return (articulation){plan->base == CHI_NONE ? root : NULL, hinges + plan->links.first, plan->links.count};
}

static inline const transform *link_frame(const island *place, uint32_t assembly, uint32_t link) {
    return &place->stepper->frames[place->model->assemblies[assembly].links.first + link]
                                  [place->stepper->assemblies[assembly].now];
}

/* The acceleration that a root's velocity already holds for the rest of the substep. */
static inline vec3 free_fall(const island *place, uint32_t assembly) {
    const assembly_run *run = &place->stepper->assemblies[assembly];
    return run->falling ? run->acceleration : ZERO;
}

static inline vec3 present_velocity(const island *place, uint32_t assembly) {
    return add_scaled(place->state->roots[assembly].velocity, free_fall(place, assembly), -place->left);
}

/* Which of a part's two poses is the present one. */
static inline uint32_t part_now(const island *place, uint32_t part) {
    return place->stepper->assemblies[place->model->parts[part].assembly].now;
}

static inline solid part_solid(const island *place, uint32_t part) {
    return (solid){&place->model->parts[part].shape, &place->stepper->parts[part].at[part_now(place, part)]};
}

/* Whether a dynamic body's collider and any other one pass the filters and the rule on trees. */
static inline bool may_meet(const chi_model *model, uint32_t collider, uint32_t other) {
    const model_collider *a = &model->colliders[collider];
    const model_collider *b = &model->colliders[other];
    if (!(a->filter.category & b->filter.mask) || !(b->filter.category & a->filter.mask)) {
        return false;
    }
    uint32_t root = model->bodies[a->body].tree;
    return root != model->bodies[b->body].tree ||
           (model->bodies[root].self_collision && chi_may_touch_in_tree(model, a->body, b->body));
}

#endif
