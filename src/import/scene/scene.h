/* A scene is the builder's definitions, as a file gave them. */
#ifndef CHI_IMPORT_SCENE_SCENE_H
#define CHI_IMPORT_SCENE_SCENE_H

#include "chicane/scene.h"
#include "import/json/fields.h"

typedef struct scene_colliders {
    chi_collider_def *items;
    uint32_t count;
} scene_colliders;

struct chi_scene {
    arena memory; /* holds all of it */
    chi_settings settings;
    uint32_t frames;
    uint32_t body_count, collider_count, hinge_count, magnet_count;
    chi_body_def *bodies;
    scene_colliders *colliders; /* for each body */
    chi_hinge_def *hinges;
    chi_magnet_def *magnets;
};

#endif
