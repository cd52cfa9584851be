#include "race/rig.h"

#include "model/builder.h"

vec3 chi_part_axis(const car_part *part) {
    quat rotation = quat_unit(part->pose.rotation);
    if (part->role != CAR_WHEEL) {
        return rotate(rotation, (vec3){0, 1, 0});
    }
    vec3 axle = rotate(rotation, (vec3){1, 0, 0});
    return axle.x > 0 ? neg(axle) : axle;
}

static chi_body_id add_part(chi_builder *builder, const car_description *car, uint32_t part, uint32_t slot) {
    chi_body_def body_def = chi_default_body_def();
    body_def.position = car->parts[part].pose.position;
    body_def.rotation = car->parts[part].pose.rotation;
    chi_body_id body = chi_builder_add_body(builder, &body_def);
    for (uint32_t i = 0; i < car->collider_count; i++) {
        const car_collider *collider = &car->colliders[i];
        if (collider->part == part) {
            chi_collider_def def = chi_default_collider_def();
            def.shape = collider->shape;
            def.position = collider->pose.position;
            def.rotation = collider->pose.rotation;
            def.mass = collider->mass;
            def.material = collider->material;
            def.mass_only = collider->mass_only;
            def.filter = (chi_filter){(uint32_t)CATEGORY_FIRST_CAR << slot, UINT32_MAX};
            chi_builder_add_collider(builder, body, &def);
        }
    }
    return body;
}

static void hang_part(car_rig *rig, chi_builder *builder, const chi_car *car, uint32_t index, chi_body_id body) {
    const car_part *part = &car->description.parts[index];
    chi_hinge_def def = chi_default_hinge_def();
    def.parent = rig->chassis;
    def.child = body;
    def.anchor = part->pose.position;
    def.axis = chi_part_axis(part);
    chi_hinge_id hinge = chi_builder_add_hinge(builder, &def);
    if (index == 1) {
        rig->first_hinge = hinge;
    }
    if (part->role != CAR_ROLLER && part->torque > 0) {
        double speed = part->role == CAR_BLADE ? part->speed : 1 / car->radii[index];
        rig->motors[rig->motor_count++] = (rig_motor){hinge, part->role, part->torque, speed};
    }
}

static void add_projectiles(car_rig *rig, chi_builder *builder, uint32_t slot) {
    chi_body_def body_def = chi_default_body_def();
    body_def.enabled = false;
    chi_collider_def def = chi_default_collider_def();
    def.shape = (chi_shape){.type = CHI_SHAPE_SPHERE, .radius = rig->launcher.radius};
    def.mass = rig->launcher.mass;
    def.material.friction = 0.3;
    def.material.restitution = 0.3;
    def.filter = (chi_filter){(uint32_t)CATEGORY_FIRST_SHOT << slot, ~((uint32_t)CATEGORY_FIRST_CAR << slot)};
    for (uint32_t i = 0; i < rig->launcher.projectile_count; i++) {
        chi_body_id body = chi_builder_add_fleeting_body(builder, &body_def);
        chi_builder_add_collider(builder, body, &def);
        if (i == 0) {
            rig->first_projectile = body;
        }
    }
}

void chi_rig_build(car_rig *rig, const chi_car *car, uint32_t slot, chi_builder *builder) {
    const car_description *description = &car->description;
    *rig = (car_rig){.part_count = description->part_count, .first_projectile = {CHI_NONE}, .extent = car->extent};
    rig->centre_of_mass = car->chassis_centre;
    rig->chassis = add_part(builder, description, 0, slot);
    for (uint32_t i = 1; i < description->part_count; i++) {
        hang_part(rig, builder, car, i, add_part(builder, description, i, slot));
    }
    if (description->launcher.projectile_count) {
        rig->launcher = description->launcher;
        rig->launcher.pose.rotation = quat_unit(rig->launcher.pose.rotation);
        add_projectiles(rig, builder, slot);
    }
}

/* `speed` and `torque` are multiples of each motor's own. With no torque the motors are off. */
static void set_motors(const car_rig *rig, chi_world *world, car_role role, double speed, double torque) {
    for (uint32_t i = 0; i < rig->motor_count; i++) {
        const rig_motor *motor = &rig->motors[i];
        if (motor->role == role) {
            chi_motor running = {CHI_MOTOR_SPEED, speed * motor->speed, torque * motor->torque};
            chi_world_set_motor(world, motor->hinge, torque > 0 ? running : (chi_motor){CHI_MOTOR_OFF, 0, 0}, NULL);
        }
    }
}

void chi_rig_drive_wheels(const car_rig *rig, chi_world *world, chi_input input, double top_speed) {
    if (input.brake) {
        set_motors(rig, world, CAR_WHEEL, 0, input.brake / (double)UINT8_MAX);
    } else {
        set_motors(rig, world, CAR_WHEEL, input.throttle / (double)UINT8_MAX * top_speed, input.throttle ? 1 : 0);
    }
}

void chi_rig_drive_blades(const car_rig *rig, chi_world *world, bool spinning) {
    set_motors(rig, world, CAR_BLADE, 1, spinning ? 1 : 0);
}

void chi_rig_place(const car_rig *rig, chi_world *world, chi_pose pose) {
    for (uint32_t i = 0; i + 1 < rig->part_count; i++) {
        chi_world_set_hinge(world, (chi_hinge_id){rig->first_hinge.index + i}, 0, 0, NULL);
    }
    /* It stops first, since turning a tree that is at the cap on speed can be refused. */
    chi_world_set_velocity(world, rig->chassis, ZERO, ZERO, NULL);
    chi_world_teleport(world, rig->chassis, pose, NULL);
}
