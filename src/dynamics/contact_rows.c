#include "dynamics/impulses.h"
#include "dynamics/rows.h"

#include "dynamics/limits.h"

/* m/s: the excess of a row that is to have no effect. */
#define ROW_OFF 1e9F

chi_material chi_combine_materials(const chi_model *model, uint32_t part, uint32_t other_material) {
    const chi_material *a = &model->materials[model->colliders[model->parts[part].collider].material];
    const chi_material *b = &model->materials[other_material];
    return (chi_material){.friction = a->minimum_friction || b->minimum_friction ? least(a->friction, b->friction)
                                                                                 : 0.5 * (a->friction + b->friction),
                          .restitution = a->minimum_restitution || b->minimum_restitution
                                             ? least(a->restitution, b->restitution)
                                             : 0.5 * (a->restitution + b->restitution),
                          .rolling_resistance = most(a->rolling_resistance, b->rolling_resistance)};
}

/* A point of a turning body moves along a chord in a move. What rides on it has to as well, or it creeps outward. */
static spatial kinematic_velocity(const island *place, uint32_t body, vec3 point) {
    root_state glide = chi_glide_now(place, body);
    vec3 round = cross(glide.spin, sub(point, glide.position));
    double turn_squared = norm_squared(glide.spin) * square(place->move);
    vec3 chord = add_scaled(mul(round, 1 - turn_squared / 6), cross(glide.spin, round), 0.5 * place->move);
    return (spatial){glide.spin, add(glide.velocity, turn_squared <= square(MOVE_ROTATION) ? chord : round)};
}

/* A conveyor's, along the surface. */
static vec3 belt_velocity(const island *place, uint32_t collider, vec3 normal) {
    const model_collider *plan = &place->model->colliders[collider];
    const model_body *body = &place->model->bodies[plan->body];
    if (vec3_is_zero(plan->surface_velocity)) {
        return ZERO;
    }
    if (body->type != CHI_BODY_DYNAMIC) {
        return reject(rotate(chi_glide_now(place, plan->body).rotation, plan->surface_velocity), normal);
    }
    root_state link = chi_link_state(place->model, &place->state->roots[body->assembly], place->state->hinges,
                                     body->assembly, place->model->parts[plan->part].link);
    return reject(rotate(quat_mul(link.rotation, body->pose.rotation), plan->surface_velocity), normal);
}

/* How the part moves relative to the other, at the anchor. */
typedef struct relative_motion {
    spatial velocity;
    vec3 acceleration; /* that the velocity already holds for the rest of the substep */
} relative_motion;

static relative_motion set_sides(row_set *set, const manifold *contact, row_wrenches *rows) {
    const island *place = set->place;
    const chi_model *model = place->model;
    const model_part *part = &model->parts[contact->part];
    const model_collider *other = &model->colliders[contact->other];
    relative_motion motion = {chi_link_velocity(place, part->assembly, part->link, contact->anchor),
                              free_fall(place, part->assembly)};
    rows->sides[0] = chi_row_side(place, part->assembly, part->link, contact->anchor);
    rows->side_count = 1;
    if (other->part != CHI_NONE) {
        const model_part *second = &model->parts[other->part];
        motion.velocity = spatial_add_scaled(
            motion.velocity, chi_link_velocity(place, second->assembly, second->link, contact->anchor), -1);
        motion.acceleration = sub(motion.acceleration, free_fall(place, second->assembly));
        rows->sides[rows->side_count++] = chi_row_side(place, second->assembly, second->link, contact->anchor);
    }
    bool kinematic = model->bodies[other->body].type == CHI_BODY_KINEMATIC;
    if (kinematic || model->has_belts) {
        vec3 normal = deepest(contact)->normal;
        spatial surface = kinematic ? kinematic_velocity(place, other->body, contact->anchor) : (spatial){ZERO, ZERO};
        surface.linear = add(surface.linear, sub(belt_velocity(place, contact->other, normal),
                                                 belt_velocity(place, part->collider, normal)));
        motion.velocity = spatial_add_scaled(motion.velocity, surface, -1);
        if (!vec3_is_zero(surface.linear)) {
            set->riding_speed =
                least(set->riding_speed, norm(sub(present_velocity(place, part->assembly), surface.linear)));
        }
    }
    return motion;
}

static void set_lane(octet axes[3], uint32_t row, vec3 value) {
    axes[0].at[row] = (float)value.x;
    axes[1].at[row] = (float)value.y;
    axes[2].at[row] = (float)value.z;
}

static void set_frame(manifold *contact) {
    const patch *points = &contact->patch;
    vec3 sum = points->points[0].point;
    for (uint32_t i = 1; i < points->count; i++) {
        sum = add(sum, points->points[i].point);
    }
    contact->anchor = mul(sum, 1.0 / points->count);
    double squared = 0;
    for (uint32_t i = 0; i < points->count; i++) {
        squared = most(squared, norm_squared(sub(points->points[i].point, contact->anchor)));
    }
    contact->length = sqrt(squared);
    contact->tangent = perpendicular(deepest(contact)->normal);
    contact->bitangent = cross(deepest(contact)->normal, contact->tangent);
}

/* A bounce turns round the speed of this moment, and then falls for the rest of the substep. A
 * point that is not there yet is left for the sweep, because holding it back would spoil that. */
static void set_bounce(const island *place, manifold *contact, uint32_t row, double restitution, double fall,
                       block *rows) {
    double leaving = restitution * contact->approach[row] + fall;
    if (contact->approach[row] < IMPACT_SPEED || leaving <= 0) {
        return;
    }
    if (contact->patch.points[row].separation > place->model->settings.linear_error) {
        rows->excess.at[row] = ROW_OFF;
        return;
    }
    rows->excess.at[row] = (float)(fall - contact->approach[row] - leaving);
    rows->push[row] -= (float)leaving;
    rows->alarm[row] -= (float)leaving;
    contact->bounces = true;
}

static void set_points(row_set *set, manifold *contact, const relative_motion *motion, double restitution,
                       block *filled, row_wrenches *rows) {
    double inverse_length = 1 / (contact->length + 1e-12);
    filled->point_count = contact->patch.count;
    contact->bounces = false;
    for (uint32_t row = 0; row < contact->patch.count; row++) {
        const gap *point = &contact->patch.points[row];
        vec3 offset = sub(point->point, contact->anchor);
        spatial wrench = {cross(offset, point->normal), point->normal};
        set_lane(rows->moment, row, wrench.angular);
        set_lane(rows->force, row, wrench.linear);
        filled->places[0][row] = (float)(dot(offset, contact->tangent) * inverse_length);
        filled->places[1][row] = (float)(dot(offset, contact->bitangent) * inverse_length);
        double velocity = spatial_dot(wrench, motion->velocity);
        double fall = dot(motion->acceleration, point->normal) * set->place->left;
        contact->approach[row] = fall - velocity;
        chi_set_pushing_row(set, filled, row, point->separation, velocity);
        set->approach = most(set->approach, -filled->excess.at[row]);
        if (contact->lift > 0) {
            double speed = least((contact->lift - least(point->separation, 0)) * set->inverse_move,
                                 chi_lift_speed(set->place, set->place->model->parts[contact->part].assembly));
            filled->push[row] = filled->alarm[row] = (float)most(speed, filled->push[row]);
        }
        if (restitution > 0) {
            set_bounce(set->place, contact, row, restitution, fall, filled);
        }
    }
}

/* Shares the remembered load among the points that touch, so that its centre is as it was: the
 * weights are the least-squares plane over them. */
static void share_load(const island *place, const manifold *contact, double load, block *filled) {
    uint32_t rows[PATCH_POINTS];
    uint32_t count = 0;
    double mean[2] = {0, 0};
    for (uint32_t row = 0; row < contact->patch.count; row++) {
        if (contact->patch.points[row].separation <=
            deepest(contact)->separation + 2 * place->model->settings.linear_error) {
            rows[count++] = row;
            mean[0] += filled->places[0][row];
            mean[1] += filled->places[1][row];
        }
    }
    if (count <= 1) {
        filled->impulse.at[0] = (float)load;
        return;
    }
    vec3 pressed = add(part_solid(place, contact->part).at->origin, vec3_from_floats(contact->memory.centre));
    if (count == 2) {
        vec3 from = contact->patch.points[0].point;
        vec3 along = sub(contact->patch.points[rows[1]].point, from);
        double share = clamp(dot(sub(pressed, from), along) / (norm_squared(along) + 1e-30), 0, 1);
        filled->impulse.at[0] = (float)(load * (1 - share));
        filled->impulse.at[rows[1]] = (float)(load * share);
        return;
    }
    double even = 1.0 / count;
    double offsets[PATCH_POINTS][2];
    double xx = 1e-6;
    double yy = 1e-6;
    double xy = 0;
    for (uint32_t i = 0; i < count; i++) {
        offsets[i][0] = filled->places[0][rows[i]] - mean[0] * even;
        offsets[i][1] = filled->places[1][rows[i]] - mean[1] * even;
        xx += square(offsets[i][0]);
        yy += square(offsets[i][1]);
        xy += offsets[i][0] * offsets[i][1];
    }
    vec3 centre = mul(sub(pressed, contact->anchor), 1 / (contact->length + 1e-12));
    double x = dot(centre, contact->tangent) - mean[0] * even;
    double y = dot(centre, contact->bitangent) - mean[1] * even;
    double inverse = 1 / (xx * yy - xy * xy);
    double weights[PATCH_POINTS];
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = most(even + ((yy * x - xy * y) * offsets[i][0] + (xx * y - xy * x) * offsets[i][1]) * inverse, 0);
        total += weights[i];
    }
    double share = load / total;
    for (uint32_t i = 0; i < count; i++) {
        filled->impulse.at[rows[i]] = (float)(weights[i] * share);
    }
}

/* Wheels can push against each other to no effect, and a warm start would keep that up until their grip is spent.
 * A tyre sheds such stress as it rolls. This is the share that is left after a substep. */
static double unshed_share(const island *place, const model_part *part) {
    uint32_t link = place->model->assemblies[part->assembly].links.first + part->link;
    double speed = part->link > 0 ? fabs(place->state->hinges[link].speed) * place->model->links[link].radius : 0;
    return SHEDDING_LENGTH / (SHEDDING_LENGTH + speed * place->duration);
}

static void set_friction(const island *place, const manifold *contact, spatial velocity, bool rolls, block *filled,
                         row_wrenches *rows) {
    vec3 twist = mul(deepest(contact)->normal, contact->length);
    set_lane(rows->force, ROW_TANGENT, contact->tangent);
    set_lane(rows->force, ROW_BITANGENT, contact->bitangent);
    set_lane(rows->moment, ROW_TWIST, twist);
    filled->excess.at[ROW_TANGENT] = (float)dot(velocity.linear, contact->tangent);
    filled->excess.at[ROW_BITANGENT] = (float)dot(velocity.linear, contact->bitangent);
    filled->excess.at[ROW_TWIST] = (float)dot(velocity.angular, twist);
    if (place->first_move && contact->memory.force > 0) {
        share_load(place, contact, contact->memory.force * place->duration, filled);
        double kept = unshed_share(place, &place->model->parts[contact->part]);
        vec3 friction = mul(vec3_from_floats(contact->memory.friction), kept * place->duration);
        filled->impulse.at[ROW_TANGENT] = (float)dot(friction, contact->tangent);
        filled->impulse.at[ROW_BITANGENT] = (float)dot(friction, contact->bitangent);
        if (contact->patch.count > 1 || !rolls) {
            filled->impulse.at[ROW_TWIST] = (float)(dot(vec3_from_floats(contact->memory.torque), twist) *
                                                    place->duration / (square(contact->length) + 1e-12));
        }
    }
}

/* The three axes of rolling resistance, each as long as the part's radius. A lone point has no other way to resist
 * twisting. */
static void rolling_axes(const island *place, const manifold *contact, vec3 axes[3]) {
    double radius = place->model->parts[contact->part].shape.circumradius;
    axes[0] = mul(contact->tangent, radius);
    axes[1] = mul(contact->bitangent, radius);
    axes[2] = mul(deepest(contact)->normal, contact->patch.count > 1 ? 0 : radius);
}

static void add_rolling_block(row_set *set, manifold *contact, vec3 spin, double resistance, row_wrenches *rows) {
    block *opened = chi_open_block(set, (block_source){contact, CHI_NONE}, rows);
    if (!opened) {
        return;
    }
    const island *place = set->place;
    double radius = place->model->parts[contact->part].shape.circumradius;
    vec3 warm = mul(vec3_from_floats(contact->memory.torque), place->first_move ? place->duration / square(radius) : 0);
    vec3 axes[3];
    rolling_axes(place, contact, axes);
    for (uint32_t i = 0; i < 3; i++) {
        set_lane(rows->moment, ROW_TANGENT + i, axes[i]);
        opened->excess.at[ROW_TANGENT + i] = (float)dot(spin, axes[i]);
        opened->impulse.at[ROW_TANGENT + i] = (float)dot(warm, axes[i]);
    }
    opened->rolling = true;
    opened->grip.friction = resistance / radius;
    chi_close_block(set, opened, rows);
}

void chi_add_contact_blocks(row_set *set, manifold *contact) {
    const island *place = set->place;
    const model_part *part = &place->model->parts[contact->part];
    uint32_t link = place->model->assemblies[part->assembly].links.first + part->link;
    bool driven = part->link > 0 && motor_is_waiting(place, link);
    row_wrenches rows;
    block *opened = chi_open_block(set, (block_source){contact, driven ? link : CHI_NONE}, &rows);
    if (!opened) {
        return;
    }
    if (!contact->remembered) {
        contact->memory = (contact_state){0};
    }
    chi_material material = chi_combine_materials(place->model, contact->part, contact->material);
    set_frame(contact);
    relative_motion motion = set_sides(set, contact, &rows);
    set_points(set, contact, &motion, material.restitution, opened, &rows);
    set_friction(place, contact, motion.velocity, material.rolling_resistance > 0, opened, &rows);
    opened->grip.friction = material.friction;
    if (driven) {
        chi_add_motor_row(set, link, opened, &rows);
    }
    chi_close_block(set, opened, &rows);
    if (material.rolling_resistance > 0) {
        add_rolling_block(set, contact, motion.velocity.angular, material.rolling_resistance, &rows);
    }
}

/* What the friction rows gave the part, about the anchor. */
static spatial grip_impulse(const island *place, const block *solved, const manifold *contact) {
    const float *impulse = solved->impulse.at + ROW_TANGENT;
    if (solved->rolling) {
        vec3 axes[3];
        rolling_axes(place, contact, axes);
        return (spatial){mat3_apply(&(mat3){axes[0], axes[1], axes[2]}, vec3_from_floats(impulse)), ZERO};
    }
    return (spatial){mul(deepest(contact)->normal, impulse[2] * contact->length),
                     add_scaled(mul(contact->tangent, impulse[0]), contact->bitangent, impulse[1])};
}

static void enter_in_ledgers(island *place, const block *solved, const manifold *contact) {
    spatial impulse = grip_impulse(place, solved, contact);
    for (uint32_t row = 0; row < solved->point_count; row++) {
        const gap *point = &contact->patch.points[row];
        impulse = spatial_add_scaled(impulse,
                                     (spatial){cross(sub(point->point, contact->anchor), point->normal), point->normal},
                                     solved->impulse.at[row]);
    }
    const model_part *part = &place->model->parts[contact->part];
    chi_enter_in_ledger(place, part->assembly, part->link, contact->anchor, impulse);
    if (other_assembly(place->model, contact) != CHI_NONE) {
        part = &place->model->parts[place->model->colliders[contact->other].part];
        chi_enter_in_ledger(place, part->assembly, part->link, contact->anchor,
                            (spatial){neg(impulse.angular), neg(impulse.linear)});
    }
}

/* The effective mass is that at the centre of pressure. A point that was only slowed, so as to
 * arrive at the end of the move, gives the rest of its energy then. */
static double impact_energy(const row_set *set, const block *solved, const manifold *contact) {
    double response = 0;
    double unspent = 0;
    for (uint32_t row = 0; row < solved->point_count; row++) {
        double share = solved->impulse.at[row] / contact->impulse;
        unspent += contact->bounces ? 0 : share * most(contact->patch.points[row].separation, 0) * set->inverse_move;
        for (uint32_t other = 0; other < solved->point_count; other++) {
            response += share * solved->response[row].at[other] * solved->impulse.at[other] / contact->impulse;
        }
    }
    return response > 0
               ? 0.5 * most(square(contact->speed) - (unspent >= IMPACT_SPEED ? square(unspent) : 0), 0) / response
               : 0;
}

void chi_read_contact_block(const row_set *set, const block *solved, manifold *contact) {
    island *place = set->place;
    if (place->model->has_ledgers) {
        enter_in_ledgers(place, solved, contact);
    }
    if (solved->rolling) {
        return;
    }
    double load = 0;
    double speed = 0;
    vec3 centre = ZERO;
    for (uint32_t row = 0; row < solved->point_count; row++) {
        load += solved->impulse.at[row];
        speed += solved->impulse.at[row] * contact->approach[row];
        centre = add_scaled(centre, sub(contact->patch.points[row].point, contact->anchor), solved->impulse.at[row]);
    }
    place->tally.deepest_sink = most(place->tally.deepest_sink, -deepest(contact)->separation);
    contact->loaded = load > 0 && load < HUGE_VALUE;
    contact->impulse = load;
    if (!contact->loaded) {
        return;
    }
    contact->centre = add_scaled(contact->anchor, centre, 1 / load);
    contact->speed = most(speed / load, 0);
    bool impact = contact->speed >= IMPACT_SPEED;
    contact->energy = impact || !contact->remembered ? impact_energy(set, solved, contact) : 0;
    vec3_to_floats(sub(contact->centre, part_solid(place, contact->part).at->origin), contact->memory.centre);
    const uint32_t sides[2] = {place->model->parts[contact->part].assembly, other_assembly(place->model, contact)};
    for (int i = 0; i < 2 && sides[i] != CHI_NONE; i++) {
        place->stepper->assemblies[sides[i]].struck |= impact;
        place->stepper->assemblies[sides[i]].falling &= contact->bounces;
    }
}

void chi_keep_contact_block(const row_set *set, const block *solved, manifold *contact) {
    const island *place = set->place;
    uint32_t assembly = place->model->parts[contact->part].assembly;
    uint32_t other = other_assembly(place->model, contact);
    if (!place->first_move || place->stepper->assemblies[assembly].struck ||
        (other != CHI_NONE && place->stepper->assemblies[other].struck)) {
        return;
    }
    spatial impulse = contact->loaded ? grip_impulse(place, solved, contact) : (spatial){ZERO, ZERO};
    double load = contact->loaded ? contact->impulse : 0;
    double scale = 1 / most(place->duration, load / remembered_force(place->model, assembly));
    vec3 torque = add_scaled(solved->rolling ? vec3_from_floats(contact->memory.torque) : ZERO, impulse.angular, scale);
    vec3_to_floats(vec3_least(vec3_most(torque, splat(-MAX_FORCE)), splat(MAX_FORCE)), contact->memory.torque);
    if (!solved->rolling) {
        contact->memory.force = (float)(load * scale);
        vec3_to_floats(vec3_least(vec3_most(mul(impulse.linear, scale), splat(-MAX_FORCE)), splat(MAX_FORCE)),
                       contact->memory.friction);
    }
}
