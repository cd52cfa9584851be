#include "base/error.h"
#include "model/compile/compilation.h"
#include "model/compile/shapes.h"

/* Relative: shapes that come from files in floats are symmetric to about this. */
#define SYMMETRIC 1e-4
/* Relative: a link that is this nearly balanced rolls as a wheel does. */
#define WHEEL_LIKE 0.25
/* Of its tree's mass: a lighter rotor hardly rocks the rest as it turns. */
#define ROTOR_SHARE 0.2
/* Substeps a frame. A wheel with corners lands on each one, and loses half the speed it should with fewer. */
#define CORNERED_WHEEL_SUBSTEPS 32
/* The same for a tree whose mass matrix changes as its hinges turn. */
#define SWINGING_TREE_SUBSTEPS 4

/* Slots for each assembly, and for each collider in it. A ball can touch twelve of its size. */
enum { BASE_CONTACTS = 12, PART_CONTACTS = 4, BASE_OVERLAPS = 8, PART_OVERLAPS = 4, BASE_EVENTS = 32, PART_EVENTS = 8 };

typedef enum part_kind { PART_SOLID, PART_SENSOR, PART_MASS, PART_KINDS } part_kind;

static part_kind kind_of(const model_collider *collider) {
    if (collider->mass_only) {
        return PART_MASS;
    }
    return collider->sensor ? PART_SENSOR : PART_SOLID;
}

static transform in_link(const compilation *work, uint32_t collider) {
    const builder_collider *source = &work->builder->colliders.items[collider];
    return transform_from_pose(pose_mul(work->model->bodies[source->body].pose, source->pose));
}

/* The inertia with the same moment about the axis and the same trace that is symmetric about it. */
static mat3 symmetric_inertia(const mat3 *inertia, vec3 axis) {
    double along = dot(axis, mat3_apply(inertia, axis));
    double across = 0.5 * (inertia->x.x + inertia->y.y + inertia->z.z - along);
    return mat3_add(mat3_diagonal(splat(across)), mat3_outer(mul(axis, along - across), axis));
}

static bool is_centred(const model_link *link, vec3 axis, double tolerance) {
    double moment = dot(axis, mat3_apply(&link->inertia, axis));
    return link->mass * norm_squared(reject(link->centre, axis)) <= square(tolerance) * moment;
}

static bool is_balanced(const model_link *link, vec3 axis, double tolerance) {
    mat3 ideal = symmetric_inertia(&link->inertia, axis);
    mat3 off = mat3_add(link->inertia, mat3_scale(ideal, -1));
    double moment = dot(axis, mat3_apply(&ideal, axis));
    return norm(off.x) + norm(off.y) + norm(off.z) <= tolerance * moment && is_centred(link, axis, tolerance);
}

static bool is_round(const compilation *work, const model_link *link, vec3 axis) {
    bool round = true;
    EACH_IN_CHAIN(i, work->colliders, link->body) {
        const convex *shape = &work->builder->colliders.items[i].shape;
        transform at = in_link(work, i);
        bool coaxial = (shape->type == CHI_SHAPE_CAPSULE || shape->type == CHI_SHAPE_CYLINDER) &&
                       norm(cross(at.axes.y, axis)) <= SYMMETRIC;
        bool centred = norm(reject(at.origin, axis)) <= SYMMETRIC * shape->circumradius;
        round &= work->model->colliders[i].mass_only || (centred && (coaxial || shape->type == CHI_SHAPE_SPHERE));
    }
    return round;
}

static void classify_hinged_link(const compilation *work, model_assembly *assembly, model_link *link) {
    bool leaf = work->hinges.first[link->body] == CHI_NONE;
    link->balanced = leaf && is_balanced(link, link->axis, SYMMETRIC);
    link->rotor = leaf && is_centred(link, link->axis, WHEEL_LIKE) && link->mass <= ROTOR_SHARE * assembly->mass;
    link->round = link->balanced && is_round(work, link, link->axis);
    if (assembly->base == CHI_NONE && leaf && !link->round && is_balanced(link, link->axis, WHEEL_LIKE)) {
        assembly->least_substeps = CORNERED_WHEEL_SUBSTEPS;
    } else if (!link->balanced && assembly->least_substeps < SWINGING_TREE_SUBSTEPS) {
        assembly->least_substeps = SWINGING_TREE_SUBSTEPS;
    }
    assembly->constant &= link->balanced;
    assembly->one_outline &= link->round;
    if (link->balanced) {
        link->inertia = symmetric_inertia(&link->inertia, link->axis);
        link->centre = mul(link->axis, dot(link->centre, link->axis));
    }
    EACH_IN_CHAIN(i, work->colliders, link->body) {
        link->radius = most(link->radius, norm(reject(in_link(work, i).origin, link->axis)) +
                                              work->builder->colliders.items[i].shape.circumradius);
    }
}

static void classify_lone_body(const compilation *work, model_assembly *assembly, const model_link *link) {
    vec3 axis = in_link(work, work->colliders.first[link->body]).axes.y;
    if (is_balanced(link, axis, SYMMETRIC) && is_round(work, link, axis)) {
        vec3 across = perpendicular(axis);
        assembly->symmetry =
            is_balanced(link, across, SYMMETRIC) && is_round(work, link, across) ? SYMMETRY_SPHERICAL : SYMMETRY_AXIAL;
        assembly->symmetry_axis = axis;
    }
}

/* Holds the part at any hinge angles, in the root's frame. */
static bounds part_range(const model_link *links, const model_part *part) {
    if (part->carrier == 0) {
        return solid_bounds((solid){&part->shape, &part->local});
    }
    const model_link *link = &links[part->carrier];
    double arm = part->arm;
    if (link->parent == 0) {
        /* One hinge sweeps out a cylinder. */
        solid shape = {&part->shape, &part->local};
        double top = solid_extent(shape, link->axis);
        double bottom = -solid_extent(shape, neg(link->axis));
        vec3 a = link->axis;
        vec3 across = {sqrt(most(1 - a.x * a.x, 0)), sqrt(most(1 - a.y * a.y, 0)), sqrt(most(1 - a.z * a.z, 0))};
        vec3 half = add_scaled(mul(vec3_abs(a), 0.5 * (top - bottom)), across,
                               norm(reject(part->local.origin, a)) + part->shape.circumradius);
        return bounds_around(add_scaled(link->anchor, a, 0.5 * (top + bottom)), half);
    }
    for (; link->parent != 0; link = &links[link->parent]) {
        arm += norm(link->anchor);
    }
    return bounds_around(link->anchor, splat(arm));
}

static bool are_twins(const model_part *a, const model_part *b) {
    const mat3 *p = &a->local.axes;
    const mat3 *q = &b->local.axes;
    return a->carrier == b->carrier && a->shape.circumradius == b->shape.circumradius &&
           vec3_is_zero(sub(a->shape.half, b->shape.half)) && vec3_is_zero(sub(p->x, q->x)) &&
           vec3_is_zero(sub(p->y, q->y)) && vec3_is_zero(sub(p->z, q->z));
}

static bool add_part(compilation *work, uint32_t index, uint32_t link, uint32_t collider) {
    chi_model *model = work->model;
    model_assembly *assembly = &model->assemblies[index];
    const model_link *links = model->links + assembly->links.first;
    const builder_collider *source = &work->builder->colliders.items[collider];
    model->colliders[collider].part = model->part_count;
    model_part *part = &model->parts[model->part_count++];
    *part = (model_part){collider, index, link, link, in_link(work, collider), false, false, source->shape, 0};
    if (links[link].round) {
        part->carrier = links[link].parent;
        part->local.origin = add(part->local.origin, links[link].anchor);
    }
    const mat3 *axes = &part->local.axes;
    part->aligned = vec3_is_zero(sub(axes->x, (vec3){1, 0, 0})) && vec3_is_zero(sub(axes->y, (vec3){0, 1, 0}));
    part->twin = model->part_count > assembly->parts.first + 1 && are_twins(part - 1, part);
    part->arm = norm(part->local.origin) + part->shape.circumradius;
    assembly->susceptible |= source->def.material.susceptibility > 0;
    if (!source->def.mass_only) {
        bounds covered = part_range(links, part);
        assembly->box = bounds_union(assembly->box, covered);
        double furthest = part->carrier ? norm(vec3_most(vec3_abs(covered.low), vec3_abs(covered.high))) : part->arm;
        assembly->radius = most(assembly->radius, furthest);
    }
    return chi_compile_shape(model, &source->shape, &part->shape);
}

static range take_slots(uint32_t *capacity, uint32_t count) {
    *capacity += count;
    return (range){*capacity - count, count};
}

chi_status chi_compile_parts(compilation *work, uint32_t assembly) {
    chi_model *model = work->model;
    model_assembly *plan = &model->assemblies[assembly];
    model_link *links = model->links + plan->links.first;
    plan->constant = true;
    plan->one_outline = plan->base == CHI_NONE;
    for (uint32_t i = 1; i < plan->links.count; i++) {
        classify_hinged_link(work, plan, &links[i]);
    }
    if (plan->links.count == 1) {
        classify_lone_body(work, plan, links);
    }
    plan->box = BOUNDS_EMPTY;
    plan->parts.first = model->part_count;
    uint32_t counts[PART_KINDS] = {0};
    for (part_kind kind = PART_SOLID; kind < PART_KINDS; kind++) {
        for (uint32_t link = plan->base != CHI_NONE; link < plan->links.count; link++) {
            EACH_IN_CHAIN(i, work->colliders, links[link].body) {
                if (kind_of(&model->colliders[i]) == kind && (counts[kind]++, !add_part(work, assembly, link, i))) {
                    return chi_out_of_memory(work->error);
                }
            }
        }
    }
    plan->parts.count = model->part_count - plan->parts.first;
    plan->solid_count = counts[PART_SOLID];
    plan->sensor_count = counts[PART_SENSOR];
    plan->box = plan->radius > 0 ? plan->box : (bounds){ZERO, ZERO};
    plan->contacts = take_slots(&model->contact_capacity, BASE_CONTACTS + PART_CONTACTS * plan->solid_count);
    plan->overlaps = take_slots(&model->overlap_capacity,
                                model->has_sensors ? BASE_OVERLAPS + PART_OVERLAPS * plan->solid_count : 0);
    plan->events = take_slots(&model->event_capacity, BASE_EVENTS + PART_EVENTS * plan->solid_count);
    return CHI_OK;
}
