/* From an opened glTF model to a manifest. Bake and admit both come through here. */
#ifndef CHI_IMPORT_BAKE_BAKER_H
#define CHI_IMPORT_BAKE_BAKER_H

#include "import/bake/box_tree.h"
#include "import/bake/tolerances.h"
#include "import/tags.h"
#include "track/manifest.h"

typedef enum track_role {
    ROLE_GROUND,
    ROLE_WALL,
    ROLE_DECORATION,
    ROLE_KINEMATIC,
    ROLE_CONVEYOR,
    ROLE_VISUAL,
    ROLE_MAGNET,
    ROLE_ROUTE,
    ROLE_CHECKPOINT,
    ROLE_KILL
} track_role;

/* What a node's tags, and those above it, make of it. */
typedef struct node_plan {
    track_role role;
    uint32_t owner;  /* the node that has the role, or CHI_NONE for untagged ground */
    uint32_t entity; /* the node of the entity that it belongs to or hangs below, or CHI_NONE */
    uint32_t group;  /* a node nearer the root of its set of flush neighbours */
    chi_material material;
    double density;
    bool friction_by_slope; /* no tag gave it one */
    bool ignored;           /* by a tag, or for lying outside the default scene */
    uint16_t regions[2];    /* of its other and floor faces, from 1; 0 until one needs it */
} node_plan;

typedef struct baker {
    const gltf *model;
    chi_track *track;
    arena scratch;
    node_plan *plans; /* by node */
    double cell_size;
    box_tree route_tree;
    uint32_t last_route_point;
    bool cut_short; /* a search ran out of steps */
    chi_error *error;
} baker;

static inline bool role_is_entity(track_role role) { return role >= ROLE_DECORATION && role <= ROLE_CONVEYOR; }
static inline bool role_is_solid(track_role role) { return role <= ROLE_CONVEYOR; }

static inline bool has_role(const baker *bake, uint32_t node, track_role role) {
    return bake->plans[node].owner == node && bake->plans[node].role == role;
}

/* The caller owns the track, whose CID is left empty. */
chi_status chi_bake_manifest(const gltf *model, double cell_size, chi_track **track, chi_error *error);

/* Its stages, in order. */
chi_status chi_bake_plan(baker *bake);
chi_status chi_bake_entity_tags(baker *bake);
chi_status chi_bake_route(baker *bake);
chi_status chi_bake_volumes(baker *bake);
chi_status chi_bake_pieces(baker *bake);
chi_status chi_bake_entity_shapes(baker *bake);
void chi_bake_advise(const baker *bake);

chi_status chi_bake_check_point(const baker *bake, uint32_t node, vec3 point);
/* Refuses a count that is past its limit, by name. */
chi_status chi_bake_check_count(const baker *bake, uint64_t count, uint32_t limit, const char *what);
uint32_t chi_bake_count_role(const baker *bake, track_role role);

bool chi_same_surface(const node_plan *a, const node_plan *b);
chi_status chi_bake_region(baker *bake, uint32_t node, bool floor, uint32_t *region);
/* The +Y of the nearest route point, or the world's. */
vec3 chi_bake_up(baker *bake, vec3 point);

/* The manifest's stored form. With NULL bytes, it only measures. Returns the size. */
size_t chi_manifest_write(const chi_track *track, uint8_t *bytes);
/* Refuses stored bytes that are not exactly this track's, naming the first part that differs. */
chi_status chi_manifest_compare(const chi_track *track, const uint8_t *bytes, size_t size, chi_error *error);
/* Whether stored bytes start as a manifest of this bake version does. */
bool chi_manifest_has_version(const uint8_t *bytes, size_t size, uint32_t version);

#endif
