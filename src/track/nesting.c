#include "track/nesting.h"

#include "base/vector.h"

static bool has_centre_in(const track_entity *entity, chi_pose frame, const bounds *box) {
    for (uint32_t i = 0; i < entity->fragment_count; i++) {
        vec3 centre = pose_unapply(frame, pose_apply(entity->pose, entity->fragments[i].pose.position));
        if (bounds_overlap(box, &(bounds){centre, centre})) {
            return true;
        }
    }
    return false;
}

/* The box round a fragment stands for it. */
static void mark_intruders(const chi_track *track, uint32_t host, const track_fragment *fragment, bool *nested) {
    bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < fragment->shape.point_count; i++) {
        box = bounds_include(box, fragment->shape.points[i]);
    }
    chi_pose frame = pose_mul(track->entities[host].pose, fragment->pose);
    for (uint32_t i = 0; i < track->info.entity_count; i++) {
        if (i != host && has_centre_in(&track->entities[i], frame, &box)) {
            nested[i] = nested[host] = true;
        }
    }
}

void chi_find_nested(const chi_track *track, bool nested[TRACK_MAX_ENTITIES]) {
    for (uint32_t host = 0; host < track->info.entity_count; host++) {
        for (uint32_t i = 0; i < track->entities[host].fragment_count; i++) {
            mark_intruders(track, host, &track->entities[host].fragments[i], nested);
        }
    }
}
