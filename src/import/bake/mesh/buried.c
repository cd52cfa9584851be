/* Dropping a face that can be reached would open a hole, so each rule proves its case for the whole face. Lying inside
 * a closed shell is no proof: meshes collide from both sides, and the shell may be the hall that the race is in. */
#include "import/bake/mesh/buried.h"

typedef struct soup_trees {
    soup *mesh;
    box_tree shells, faces;
} soup_trees;

/* The nearest of a shell's faces in one direction. */
typedef struct ray_hit {
    double distance;
    bool leaves; /* through the back of a face, as from inside */
} ray_hit;

/* Along the normal and the three axes, forwards and backwards. */
enum { LINES = 4 };

typedef struct probe {
    triangle body;
    vec3 centre, directions[LINES];
    ray_hit hits[LINES][2];
} probe;

static bool edge_pierces(vec3 from, vec3 to, const triangle *target) {
    double along = 0;
    return chi_line_meets_triangle(from, sub(to, from), target, &along) && along >= 0 && along <= 1;
}

static bool edges_pierce(const triangle *source, const triangle *target) {
    return edge_pierces(source->a, source->b, target) || edge_pierces(source->b, source->c, target) ||
           edge_pierces(source->c, source->a, target);
}

static void cast_rays(probe *test, const triangle *face) {
    for (int line = 0; line < LINES; line++) {
        double along = 0;
        if (!chi_line_meets_triangle(test->centre, test->directions[line], face, &along)) {
            continue;
        }
        ray_hit *hit = &test->hits[line][along < 0];
        bool leaves = dot(triangle_area_normal(*face), test->directions[line]) * along > 0;
        /* The front and back of a sheet are met at once, and enclose nothing. */
        if (fabs(fabs(along) - hit->distance) < LEAST_HEIGHT) {
            hit->leaves = hit->leaves && leaves;
        } else if (fabs(along) < hit->distance) {
            *hit = (ray_hit){fabs(along), leaves};
        }
    }
}

/* The face, drawn in from its edges and lifted along `normal`, so that what merely touches it stays clear. */
static probe make_probe(triangle face, vec3 normal) {
    vec3 lengths = {norm(sub(face.b, face.c)), norm(sub(face.c, face.a)), norm(sub(face.a, face.b))};
    double perimeter = lengths.x + lengths.y + lengths.z;
    vec3 incentre = mul(mat3_apply(&(mat3){face.a, face.b, face.c}, lengths), 1 / perimeter);
    double inradius = norm(triangle_area_normal(face)) / perimeter;
    double inset = WELD_DISTANCE / most(inradius, 2 * WELD_DISTANCE);
    vec3 lift = mul(normal, WELD_DISTANCE);
    probe test = {.body = {add(lerp(face.a, incentre, inset), lift), add(lerp(face.b, incentre, inset), lift),
                           add(lerp(face.c, incentre, inset), lift)},
                  .centre = add(incentre, lift),
                  .directions = {normal, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int i = 0; i < 2 * LINES; i++) {
        test.hits[i / 2][i % 2].distance = SLAB_THICKNESS;
    }
    return test;
}

/* Whether the space on the side of `normal` is within the shell: either the shell is a slab there, or, if `may_butt`,
 * the face lies against the shell's own surface. */
static bool side_is_filled(soup_trees *trees, triangle face, vec3 normal, uint32_t shell, bool may_butt) {
    probe test = make_probe(face, normal);
    bounds body = triangle_bounds(test.body);
    bounds ray_bounds = bounds_union(body, bounds_around(test.centre, splat(SLAB_THICKNESS)));
    const soup_shell *solid = &trees->mesh->shells[shell];
    box_search search = search_among(&trees->faces, ray_bounds, solid->first_face, solid->last_face + 1);
    for (uint32_t other = 0; chi_box_search_next(&search, &other);) {
        if (trees->mesh->shell_of[other] != shell) {
            continue;
        }
        triangle wall = face_triangle(trees->mesh, other);
        bounds box = triangle_bounds(wall);
        if (bounds_overlap(&box, &body) && (edges_pierce(&test.body, &wall) || edges_pierce(&wall, &test.body))) {
            return false;
        }
        if (bounds_overlap(&box, &ray_bounds)) {
            trees->faces.steps_left -= LINES;
            cast_rays(&test, &wall);
        }
    }
    bool filled = may_butt && test.hits[0][1].leaves && test.hits[0][1].distance < 2 * WELD_DISTANCE;
    for (int line = 0; line < LINES; line++) {
        const ray_hit *ends = test.hits[line];
        filled = filled || (ends[0].leaves && ends[1].leaves && ends[0].distance + ends[1].distance < SLAB_THICKNESS);
    }
    return filled && trees->faces.steps_left > 0;
}

static bool encloses(bounds outer, bounds inner) { return bounds_overlap(&outer, &(bounds){inner.high, inner.low}); }

static bool is_buried(soup_trees *trees, uint32_t face) {
    const soup *mesh = trees->mesh;
    triangle corners = face_triangle(mesh, face);
    bounds box = triangle_bounds(corners);
    uint32_t own = mesh->shell_of[face];
    bool backed = own != CHI_NONE && shell_is_solid(&mesh->shells[own]);
    box_search search = search_near(&trees->shells, box, WELD_DISTANCE);
    for (uint32_t shell = 0; chi_box_search_next(&search, &shell);) {
        const soup_shell *solid = &mesh->shells[shell];
        if (shell == own || !shell_is_solid(solid) || !encloses(bounds_grow(solid->box, WELD_DISTANCE), box)) {
            continue;
        }
        vec3 normal = unit(triangle_area_normal(corners));
        if (side_is_filled(trees, corners, normal, shell, backed) &&
            (backed || side_is_filled(trees, corners, neg(normal), shell, false))) {
            return true;
        }
    }
    return false;
}

static bounds shell_bounds(const void *mesh, uint32_t shell) { return ((const soup *)mesh)->shells[shell].box; }

static bounds face_bounds(const void *mesh, uint32_t face) {
    return ((const soup *)mesh)->shell_of[face] == CHI_NONE ? BOUNDS_EMPTY : triangle_bounds(face_triangle(mesh, face));
}

chi_status chi_soup_drop_buried(soup *mesh, arena *scratch) {
    soup_trees trees = {.mesh = mesh};
    if (!mesh->shell_count) {
        return CHI_OK;
    }
    if (!chi_box_tree_build(scratch, mesh->shell_count, shell_bounds, mesh, search_steps(mesh), &trees.shells) ||
        !chi_box_tree_build(scratch, mesh->faces.count, face_bounds, mesh, search_steps(mesh), &trees.faces)) {
        return chi_out_of_memory(mesh->bake->error);
    }
    for (uint32_t face = 0; face < mesh->faces.count && trees.faces.steps_left > 0; face++) {
        mesh->faces.items[face].dropped = mesh->faces.items[face].dropped || is_buried(&trees, face);
    }
    mesh->bake->cut_short |= trees.shells.steps_left <= 0 || trees.faces.steps_left <= 0;
    return CHI_OK;
}
