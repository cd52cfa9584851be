#include "step/coarse/slide.h"

#include "geometry/half_spaces.h"
#include "step/ccd/restraint.h"
#include "step/coarse/hit_sweep.h"
#include "step/collide/manifold.h"
#include "step/move.h"

enum { MOST_PLANES = 32, WEIGHED_ROUNDS = 6, EVEN_ROUNDS = 16, PROJECTION_WORK = 1, PLANE_WORK = 40 };
/* An obstacle that turns may come nearest before the end, so the plane is tried there and ever nearer to the hit. */
enum { PLANE_TIMES = 4 };

/* m: the path ends this much clearer than it has to, which covers what the projections leave undone. */
#define SLIDE_CLEARANCE 2e-5
/* A wedge that closes throws a body out at up to this many times its own speed, which is that of one of 6 degrees. The
 * way out of a narrower one may be any distance off, and friction would not let the body take it. */
#define WEDGE_GAIN 10.0

/* How much faster the part has to go along the hit's normal, to be no nearer at `time` than it may. */
static slide_plane plane_at(const sweep *moving, const hit *found, double level, double time) {
    transform hit_frame = chi_mover_at(&moving->b, found->time, moving->duration);
    transform a = chi_mover_at(&moving->a, time, moving->duration);
    transform b = chi_mover_at(&moving->b, time, moving->duration);
    vec3 normal =
        moving->in_frame_of_b ? mat3_apply(&b.axes, mat3_unapply(&hit_frame.axes, found->normal)) : found->normal;
    double separation = separation_along((solid){moving->a.shape, &a}, (solid){moving->b.shape, &b}, normal);
    return (slide_plane){normal, (level - separation) / time, moving->max_acceleration == 0, SLIDE_CLEARANCE / time,
                         CHI_NONE};
}

static slide_plane strictest_plane(const sweep *moving, const hit *found) {
    transform a = chi_mover_at(&moving->a, found->time, moving->duration);
    transform b = chi_mover_at(&moving->b, found->time, moving->duration);
    double at_hit = separation_along((solid){moving->a.shape, &a}, (solid){moving->b.shape, &b}, found->normal);
    double at_start = separation_along((solid){moving->a.shape, moving->a.start},
                                       (solid){moving->b.shape, moving->b.start}, found->normal);
    double level = least(most(at_hit, at_start), 0);
    double after = moving->duration - found->time;
    slide_plane strictest = plane_at(moving, found, level, moving->duration);
    for (int i = 1; i < PLANE_TIMES && moving->max_acceleration > 0; i++) {
        after /= 2;
        slide_plane plane = plane_at(moving, found, level, found->time + after);
        strictest = plane.least_speed > strictest.least_speed ? plane : strictest;
    }
    return strictest;
}

static vec3 path_velocity(const step_island *island, uint32_t assembly) {
    return assembly == CHI_NONE ? ZERO : island->step->moves[assembly].path.velocity;
}

bool chi_add_slide_plane(step_island *island, uint32_t assembly, const hit *found) {
    assembly_restraint *own = &island->step->restraints[assembly];
    island->work += PLANE_WORK;
    uint32_t first = island->model->parts[found->part].assembly;
    hit_sweep again;
    chi_open_hit_sweep(island, found, &again);
    slide_plane plane = strictest_plane(&again.moving, found);
    plane.other = other_side(island->model, found, first);
    plane.least_speed += dot(plane.normal, sub(path_velocity(island, first), path_velocity(island, plane.other)));
    if (!plane.exact && plane.least_speed > PUSH_SPEED && own->level < RESTRAINT_SLIDING) {
        return false;
    }
    if (first != assembly) {
        plane.normal = neg(plane.normal);
        plane.other = first;
    }
    own->planes[own->plane_count++ % PLANE_CAPACITY] = plane;
    return true;
}

/* Between a heavy body and a wall, a light one passes on so little that projections would never settle. What is left of
 * the paths' errors is therefore shared without regard to mass; the next solve sees to the velocities. */
typedef enum projection { ON_STATE, ON_PATHS, ON_PATHS_EVENLY } projection;

static double mobility(const step_island *island, uint32_t assembly, projection kind) {
    restraint level = assembly == CHI_NONE ? RESTRAINT_PINNED : island->step->restraints[assembly].level;
    if (level != RESTRAINT_DEFLECTED && level != RESTRAINT_SLIDING) {
        return 0;
    }
    return kind == ON_PATHS_EVENLY ? 1 : 1 / island->step->restraints[assembly].mass;
}

/* A zone slides as one, with the velocity of its lowest assembly. */
static uint32_t mover_of(const step_island *island, uint32_t assembly) {
    assembly_restraint *restraints = island->step->restraints;
    return assembly != CHI_NONE && restraints[assembly].level == RESTRAINT_SLIDING ? zone_of(restraints, assembly)
                                                                                   : assembly;
}

static vec3 *velocity_of(const step_island *island, uint32_t assembly, bool path) {
    return path ? &island->step->moves[assembly].path.velocity : &island->state->roots[assembly].velocity;
}

static double plane_bound(const slide_plane *plane, bool path) {
    if (path) {
        return plane->least_speed + plane->lift_speed;
    }
    return plane->exact ? plane->least_speed : least(plane->least_speed, 0);
}

/* No solve would see to a load like that. If its path gave way, it would keep its velocity and gather more as it stood.
 * It goes on hitting instead, until it is one zone with what bears it. */
static bool overwhelms(const step_island *island, const uint32_t sides[2]) {
    double a = mobility(island, sides[0], ON_STATE);
    double b = mobility(island, sides[1], ON_STATE);
    return most(a, b) > CRUSHING_RATIO * least(a, b);
}

/* True if the plane was not nearly met. */
static bool project(step_island *island, uint32_t assembly, const slide_plane *plane, projection kind) {
    bool path = kind != ON_STATE;
    const uint32_t sides[2] = {mover_of(island, assembly), mover_of(island, plane->other)};
    kind = kind == ON_PATHS_EVENLY && overwhelms(island, sides) ? ON_PATHS : kind;
    const double shares[2] = {mobility(island, sides[0], kind), -mobility(island, sides[1], kind)};
    vec3 others = shares[1] != 0 ? *velocity_of(island, sides[1], path) : path_velocity(island, sides[1]);
    double lack = plane_bound(plane, path) - dot(plane->normal, sub(*velocity_of(island, sides[0], path), others));
    island->work += PROJECTION_WORK;
    if (lack <= 0.5 * plane->lift_speed || shares[0] == shares[1] || sides[0] == sides[1]) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        if (shares[i] != 0) {
            vec3 *velocity = velocity_of(island, sides[i], path);
            *velocity = add_scaled(*velocity, plane->normal, lack * shares[i] / (shares[0] - shares[1]));
            island->step->restraints[sides[i]].changed |= path;
        }
    }
    return true;
}

/* An assembly's planes: those of its hits, and, since what is known to touch need not be found by a sweep, those of its
 * contacts in which neither side turns. */
static uint32_t list_planes(const step_island *island, uint32_t assembly, slide_plane *planes, uint32_t room) {
    const chi_model *model = island->model;
    const assembly_restraint *restraints = island->step->restraints;
    const model_assembly *plan = &model->assemblies[assembly];
    uint32_t count = 0;
    for (; count < restraints[assembly].plane_count && count < PLANE_CAPACITY && count < room; count++) {
        planes[count] = restraints[assembly].planes[count];
    }
    EACH_IN_RANGE(part, plan->parts.first, restraints[assembly].level == RESTRAINT_SLIDING ? plan->solid_count : 0) {
        EACH_MANIFOLD(contact, island, part) {
            uint32_t other = other_assembly(model, contact);
            bool steady = other == CHI_NONE
                              ? model->bodies[model->colliders[contact->other].body].type == CHI_BODY_FIXED
                              : restraints[other].level == RESTRAINT_SLIDING;
            if (contact->active && steady && count < room) {
                double gap_left = most(deepest(contact)->separation, 0) + SLIDE_CLEARANCE;
                planes[count++] = (slide_plane){deepest(contact)->normal, -gap_left / island->move, true,
                                                SLIDE_CLEARANCE / island->move, other};
            }
        }
    }
    return count;
}

/* True if the planes are still not met. */
static bool project_all(step_island *island, projection kind, int rounds) {
    bool unsettled = true;
    for (int round = 0; round < rounds && unsettled; round++) {
        unsettled = false;
        EACH_MEMBER(assembly, island) {
            slide_plane planes[MOST_PLANES];
            EACH_IN_RANGE(i, 0, list_planes(island, assembly, planes, MOST_PLANES)) {
                unsettled |= project(island, assembly, &planes[i], kind);
            }
        }
    }
    return unsettled;
}

/* Projections creep along a narrow wedge. So what cannot give way is met exactly, whatever that leaves of the other
 * planes. */
static void meet_obstacles(step_island *island, uint32_t zone, bool path) {
    assembly_restraint *restraints = island->step->restraints;
    half_space spaces[MOST_PLANES];
    uint32_t count = 0;
    double closing = 0;
    for (uint32_t assembly = zone; assembly != CHI_NONE; assembly = restraints[assembly].next_in_zone) {
        slide_plane planes[MOST_PLANES];
        EACH_IN_RANGE(i, 0, list_planes(island, assembly, planes, MOST_PLANES - count)) {
            uint32_t other = mover_of(island, planes[i].other);
            if (mobility(island, other, ON_STATE) == 0) {
                double offset = plane_bound(&planes[i], path) + dot(planes[i].normal, path_velocity(island, other));
                spaces[count++] = (half_space){planes[i].normal, offset};
                closing = most(closing, offset);
            }
        }
    }
    island->work += (uint64_t)PROJECTION_WORK * count;
    vec3 *velocity = velocity_of(island, zone, path);
    vec3 nearest = *velocity;
    if (chi_nearest_in_half_spaces(spaces, count, &nearest) &&
        norm(nearest) <= norm(*velocity) + most(WEDGE_GAIN * closing, PUSH_SPEED)) {
        restraints[zone].changed |= path && !vec3_is_zero(sub(nearest, *velocity));
        *velocity = nearest;
    }
}

static void finish_zone(step_island *island, uint32_t zone) {
    assembly_restraint *restraints = island->step->restraints;
    meet_obstacles(island, zone, false);
    meet_obstacles(island, zone, true);
    for (uint32_t member = restraints[zone].next_in_zone; member != CHI_NONE;
         member = restraints[member].next_in_zone) {
        *velocity_of(island, member, false) = *velocity_of(island, zone, false);
        *velocity_of(island, member, true) = *velocity_of(island, zone, true);
        restraints[member].changed |= restraints[zone].changed;
    }
}

void chi_slide(step_island *island) {
    (void)project_all(island, ON_STATE, WEIGHED_ROUNDS);
    if (project_all(island, ON_PATHS, WEIGHED_ROUNDS)) {
        (void)project_all(island, ON_PATHS_EVENLY, EVEN_ROUNDS);
    }
    EACH_MEMBER(assembly, island) {
        if (mover_of(island, assembly) == assembly && mobility(island, assembly, ON_STATE) != 0) {
            finish_zone(island, assembly);
        }
    }
}
