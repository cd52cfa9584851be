#include "step/coarse/slide.h"

#include "step/ccd/restraint.h"
#include "step/coarse/hit_sweep.h"
#include "step/collide/manifold.h"
#include "step/move.h"

enum { WEIGHED_ROUNDS = 8, EVEN_ROUNDS = 32, PROJECTION_WORK = 1, CONTACTS_PER_WORK = 8, PLANE_WORK = 40 };
/* An obstacle that turns may come nearest before the end, so the plane is tried there and ever nearer to the hit. */
enum { PLANE_TIMES = 4 };

/* m: the path ends this much clearer than it has to, which covers what the projections leave undone. */
#define SLIDE_CLEARANCE 2e-5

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
    double level =
        least(separation_along((solid){moving->a.shape, &a}, (solid){moving->b.shape, &b}, found->normal), 0);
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

void chi_add_slide_plane(step_island *island, uint32_t assembly, const hit *found) {
    assembly_restraint *own = &island->step->restraints[assembly];

    island->work += PLANE_WORK;
    uint32_t first = island->model->parts[found->part].assembly;
    hit_sweep again;
    chi_open_hit_sweep(island, found, &again);
    slide_plane plane = strictest_plane(&again.moving, found);
    plane.other = other_side(island->model, found, first);
    plane.least_speed += dot(plane.normal, sub(path_velocity(island, first), path_velocity(island, plane.other)));
    if (first != assembly) {
        plane.normal = neg(plane.normal);
        plane.other = first;
    }
    own->planes[own->plane_count++ % PLANE_CAPACITY] = plane;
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

/* True if the plane was not nearly met. */
static bool project(step_island *island, uint32_t assembly, const slide_plane *plane, projection kind) {
    bool path = kind != ON_STATE;
    const uint32_t sides[2] = {mover_of(island, assembly), mover_of(island, plane->other)};
    const double shares[2] = {mobility(island, sides[0], kind), -mobility(island, sides[1], kind)};
    vec3 others = shares[1] != 0 ? *velocity_of(island, sides[1], path) : path_velocity(island, sides[1]);
    double bound = path || plane->exact ? plane->least_speed : least(plane->least_speed, 0);
    double lack =
        bound + (path ? plane->lift_speed : 0) - dot(plane->normal, sub(*velocity_of(island, sides[0], path), others));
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

/* What is known to touch need not be found by a sweep, as long as neither side turns. */
static bool project_contacts(step_island *island, projection kind) {
    const chi_model *model = island->model;
    const assembly_restraint *restraints = island->step->restraints;
    bool unsettled = false;
    island->work += island->manifold_count / CONTACTS_PER_WORK;
    EACH_IN_RANGE(i, 0, island->manifold_count) {
        const manifold *contact = manifold_at(island, i);
        uint32_t own = model->parts[contact->part].assembly;
        if (restraints[own].level < RESTRAINT_SLIDING || !contact->active) {
            continue;
        }
        uint32_t other = other_assembly(model, contact);
        if (other == CHI_NONE ? model->bodies[model->colliders[contact->other].body].type == CHI_BODY_FIXED
                              : other != own && restraints[other].level == RESTRAINT_SLIDING) {
            double room = most(deepest(contact)->separation, 0) + SLIDE_CLEARANCE;
            slide_plane plane = {deepest(contact)->normal, -room / island->move, true, SLIDE_CLEARANCE / island->move,
                                 other};
            unsettled |= project(island, own, &plane, kind);
        }
    }
    return unsettled;
}

/* True if the planes are still not met. */
static bool project_all(step_island *island, projection kind, int rounds) {
    bool unsettled = true;
    for (int round = 0; round < rounds && unsettled; round++) {
        unsettled = project_contacts(island, kind);
        EACH_MEMBER(assembly, island) {
            const assembly_restraint *own = &island->step->restraints[assembly];
            EACH_IN_RANGE(i, 0, own->plane_count < PLANE_CAPACITY ? own->plane_count : PLANE_CAPACITY) {
                unsettled |= project(island, assembly, &own->planes[i], kind);
            }
        }
    }
    return unsettled;
}

void chi_slide(step_island *island) {
    (void)project_all(island, ON_STATE, WEIGHED_ROUNDS);
    if (project_all(island, ON_PATHS, WEIGHED_ROUNDS)) {
        (void)project_all(island, ON_PATHS_EVENLY, EVEN_ROUNDS);
    }
    EACH_MEMBER(assembly, island) {
        uint32_t zone = mover_of(island, assembly);
        if (zone != assembly && island->step->restraints[zone].level == RESTRAINT_SLIDING) {
            *velocity_of(island, assembly, false) = *velocity_of(island, zone, false);
            *velocity_of(island, assembly, true) = *velocity_of(island, zone, true);
            island->step->restraints[assembly].changed |= island->step->restraints[zone].changed;
        }
    }
}
