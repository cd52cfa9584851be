#include "track/reach.h"

#include "model/motion.h"

bounds chi_entity_box(const track_entity *entity) {
    bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < entity->collider_count; i++) {
        const chi_shape *shape = &entity->colliders[i].shape;
        for (uint32_t k = 0; k < shape->point_count; k++) {
            box = bounds_include(box, shape->points[k]);
        }
    }
    return box;
}

bounds chi_mover_reach(const track_entity *entity) {
    model_body body = {.type = CHI_BODY_KINEMATIC, .pose = entity->pose, .motion = entity->motion};
    return is_solid_mover(entity) ? chi_motion_range(&body, chi_entity_box(entity)) : BOUNDS_EMPTY;
}
