/* The racing line, and the trigger volumes along it. */
#include "base/sort.h"
#include "import/bake/baker.h"

#define DEFAULT_WIDTH 0.3 /* m */
#define LEAST_WIDTH 1e-3  /* m */
#define HIGHEST_ORDER 1e9
#define CAR_WIDTH 0.105 /* m, over the rollers */

/* About 600 for each solid triangle at the limit; a face near the road takes some 30. */
#define ROUTE_SEARCH_STEPS 300000000

typedef struct ranked_node {
    uint32_t node;
    double rank;
} ranked_node;

static bool rank_precedes(const void *context, uint32_t a, uint32_t b) {
    const ranked_node *ranked = context;
    return ranked[a].rank < ranked[b].rank;
}

/* The nodes of a role, each ranked by its `order` tag, or -1. */
static chi_status list_role(baker *bake, track_role role, uint32_t count, ranked_node **result) {
    ranked_node *next = *result = ARENA_NEW(&bake->scratch, ranked_node, count);
    if (!next) {
        return chi_out_of_memory(bake->error);
    }
    for (uint32_t node = 0; node < bake->model->node_count; node++) {
        if (has_role(bake, node, role)) {
            *next = (ranked_node){node, -1};
            CHI_TRY(chi_tag_number(&bake->model->nodes[node], "order", 0, HIGHEST_ORDER, &next++->rank, bake->error));
        }
    }
    return CHI_OK;
}

static chi_status read_route_point(baker *bake, const ranked_node *point, const ranked_node *before,
                                   track_route_point *result) {
    const gltf_node *node = &bake->model->nodes[point->node];
    if (point->rank < 0) {
        return chi_fail_at_node(bake->error, CHI_ERROR_FORMAT, node, "a route point needs an \"order\", from 0");
    }
    if (before && before->rank == point->rank) {
        return chi_fail_at_node(bake->error, CHI_ERROR_FORMAT, node, "its order, %g, is also that of \"%s\"",
                                point->rank, bake->model->nodes[before->node].name);
    }
    if (!before && point->rank != 0) {
        chi_gltf_warn_at(bake->model, node, "no route point has order 0, so the start is here, at order %g",
                         point->rank);
    }
    *result = (track_route_point){chi_gltf_pose(node), DEFAULT_WIDTH};
    return chi_tag_number(node, "width", LEAST_WIDTH, TRACK_MAX_COORDINATE, &result->width, bake->error);
}

static vec3 forward_of(const track_route_point *point) { return rotate(point->pose.rotation, (vec3){0, 0, -1}); }

/* One warning of each kind, for the first point that has the fault. */
static void check_route(const baker *bake, const ranked_node *ranked, const uint32_t *order) {
    const track_route_point *route = bake->track->route;
    uint32_t count = bake->track->info.route_points;
    bool told_narrow = false;
    bool told_backward = false;
    for (uint32_t i = 0; i < count; i++) {
        const gltf_node *node = &bake->model->nodes[ranked[order[i]].node];
        if (!told_narrow && route[i].width < CAR_WIDTH) {
            told_narrow = true;
            chi_gltf_warn_at(bake->model, node, "the road is %g m wide here, narrower than a car of %g m",
                             route[i].width, CAR_WIDTH);
        }
        if (!told_backward && i + 1 < count &&
            dot(forward_of(&route[i]), sub(route[i + 1].pose.position, route[i].pose.position)) <= 0) {
            told_backward = true;
            chi_gltf_warn_at(bake->model, node, "its -Z (+Y in Blender) does not face the next point of the route");
        }
    }
}

static bounds route_point_bounds(const void *route, uint32_t item) {
    return bounds_around(((const track_route_point *)route)[item].pose.position, ZERO);
}

chi_status chi_bake_route(baker *bake) {
    chi_track *track = bake->track;
    uint32_t count = chi_bake_count_role(bake, ROLE_ROUTE);
    ranked_node *ranked = NULL;
    CHI_TRY(chi_bake_check_count(bake, count, TRACK_MAX_ROUTE_POINTS, "route points"));
    CHI_TRY(list_role(bake, ROLE_ROUTE, count, &ranked));
    if (count == 1) {
        return chi_fail_at_node(bake->error, CHI_ERROR_FORMAT, &bake->model->nodes[ranked->node],
                                "it is the only route point; a route needs at least two");
    }
    const uint32_t *order = chi_sorted_order(&bake->scratch, count, rank_precedes, ranked);
    track->route = ARENA_NEW(&track->memory, track_route_point, count);
    if (!order || !track->route) {
        return chi_out_of_memory(bake->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        CHI_TRY(read_route_point(bake, &ranked[order[i]], i ? &ranked[order[i - 1]] : NULL, &track->route[i]));
    }
    track->info.route_points = count;
    check_route(bake, ranked, order);
    return chi_box_tree_build(&bake->scratch, count, route_point_bounds, track->route, ROUTE_SEARCH_STEPS,
                              &bake->route_tree)
               ? CHI_OK
               : chi_out_of_memory(bake->error);
}

/* The first of the nearest. The last answer bounds the search, as faces come in spatial order. */
static uint32_t nearest_route_point(baker *bake, vec3 point) {
    const track_route_point *route = bake->track->route;
    uint32_t nearest = bake->last_route_point;
    box_search search = search_near(&bake->route_tree, bounds_around(point, ZERO), 0);
    search.reach_squared = norm_squared(sub(route[nearest].pose.position, point));
    for (uint32_t i = 0; chi_box_search_next(&search, &i);) {
        double squared = norm_squared(sub(route[i].pose.position, point));
        if (squared < search.reach_squared || (squared == search.reach_squared && i < nearest)) {
            search.reach_squared = squared;
            nearest = i;
        }
    }
    bake->cut_short |= bake->route_tree.steps_left <= 0;
    return bake->last_route_point = nearest;
}

vec3 chi_bake_up(baker *bake, vec3 point) {
    vec3 up = {0, 1, 0};
    const chi_track *track = bake->track;
    return track->info.route_points ? rotate(track->route[nearest_route_point(bake, point)].pose.rotation, up) : up;
}

/* Rises along a lap; what lies just behind the start line comes last. */
static double place_in_lap(baker *bake, vec3 point) {
    if (!bake->track->info.route_points) {
        return 0;
    }
    uint32_t nearest = nearest_route_point(bake, point);
    const track_route_point *at = &bake->track->route[nearest];
    double ahead = dot(forward_of(at), sub(point, at->pose.position));
    double place = nearest + ahead / (2 * fabs(ahead) + 1);
    return place > 0 ? place : place + bake->track->info.route_points;
}

typedef struct volume_fit {
    chi_pose pose;
    bounds box;
} volume_fit;

static chi_status fit_triangle(void *context, const vec3 corners[3]) {
    volume_fit *fit = context;
    for (int i = 0; i < 3; i++) {
        fit->box = bounds_include(fit->box, pose_unapply(fit->pose, corners[i]));
    }
    return CHI_OK;
}

/* The box around its meshes, or else the cube from -1 to 1 that Blender draws for an empty. */
static chi_status fit_volume(const baker *bake, uint32_t owner, track_volume *volume) {
    const gltf_node *node = &bake->model->nodes[owner];
    volume_fit fit = {chi_gltf_pose(node), BOUNDS_EMPTY};
    for (uint32_t i = 0; i < bake->model->node_count; i++) {
        if (bake->plans[i].owner == owner && !bake->plans[i].ignored) {
            CHI_TRY(chi_gltf_visit_triangles(bake->model, i, fit_triangle, &fit, bake->error));
        }
    }
    if (fit.box.low.x > fit.box.high.x) {
        const mat3 *axes = &node->world.axes;
        fit.box = bounds_around(ZERO, (vec3){norm(axes->x), norm(axes->y), norm(axes->z)});
        CHI_TRY(chi_bake_check_point(bake, owner, fit.box.high));
    }
    *volume = (track_volume){owner,
                             {pose_apply(fit.pose, bounds_centre(fit.box)), fit.pose.rotation},
                             vec3_most(bounds_half(fit.box), splat(SHEET_THICKNESS / 2))};
    return CHI_OK;
}

static chi_status read_volumes(baker *bake, track_role role, track_volume **volumes, uint32_t *count) {
    ranked_node *ranked = NULL;
    *count = chi_bake_count_role(bake, role);
    CHI_TRY(chi_bake_check_count(bake, *count, TRACK_MAX_VOLUMES, role == ROLE_KILL ? "kill volumes" : "checkpoints"));
    CHI_TRY(list_role(bake, role, *count, &ranked));
    track_volume *unordered = ARENA_NEW(&bake->scratch, track_volume, *count);
    *volumes = ARENA_NEW(&bake->track->memory, track_volume, *count);
    if (!unordered || !*volumes) {
        return chi_out_of_memory(bake->error);
    }
    uint32_t tagged = 0;
    for (uint32_t i = 0; i < *count; i++) {
        CHI_TRY(fit_volume(bake, ranked[i].node, &unordered[i]));
        tagged += ranked[i].rank >= 0;
    }
    if (role == ROLE_CHECKPOINT && tagged < *count) {
        if (tagged) {
            chi_gltf_warn(bake->model, "only some checkpoints have an \"order\", so the route orders them all");
        }
        for (uint32_t i = 0; i < *count; i++) {
            ranked[i].rank = place_in_lap(bake, unordered[i].pose.position);
        }
    }
    const uint32_t *order = chi_sorted_order(&bake->scratch, *count, rank_precedes, ranked);
    for (uint32_t i = 0; order && i < *count; i++) {
        (*volumes)[i] = unordered[order[i]];
    }
    return order ? CHI_OK : chi_out_of_memory(bake->error);
}

chi_status chi_bake_volumes(baker *bake) {
    chi_track *track = bake->track;
    CHI_TRY(read_volumes(bake, ROLE_CHECKPOINT, &track->checkpoints, &track->info.checkpoints));
    return read_volumes(bake, ROLE_KILL, &track->kill_volumes, &track->info.kill_volumes);
}
