#include "geometry/ray.h"

/* What is left of a ray after clipping it to some convex regions. It is empty if enter > leave. */
typedef struct span {
    double enter, leave;
    vec3 normal; /* at `enter` */
} span;

static span whole_span(const ray *line) { return (span){0, 1, unit(neg(line->translation))}; }

static void clip_to_plane(span *part, const ray *line, vec3 normal, double offset) {
    double height = dot(normal, line->origin) - offset;
    double rate = dot(normal, line->translation);
    if (rate > 0) {
        part->leave = least(part->leave, -height / rate);
    } else if (height > 0 && (rate == 0 || -height / rate > part->enter)) {
        part->enter = rate == 0 ? HUGE_VALUE : -height / rate;
        part->normal = normal;
    }
}

static void clip_to_slab(span *part, const ray *line, vec3 axis, double half) {
    clip_to_plane(part, line, axis, half);
    clip_to_plane(part, line, neg(axis), half);
}

/* To a ball about the origin. It works from the nearest point, as the quadratic's own discriminant
 * cancels for a small ball that is far away. */
static void clip_to_ball(span *part, vec3 origin, vec3 translation, double radius) {
    double length_squared = norm_squared(translation);
    bool moves = length_squared > 1e-60;
    double nearest = moves ? -dot(origin, translation) / length_squared : 0;
    vec3 nearest_point = add_scaled(origin, translation, nearest);
    double spare = square(radius) - norm_squared(nearest_point);
    if (spare < 0) {
        part->enter = HUGE_VALUE;
        return;
    }
    double half_chord = moves ? sqrt(spare / length_squared) : HUGE_VALUE;
    if (nearest - half_chord > part->enter) {
        part->enter = nearest - half_chord;
        part->normal = unit(add_scaled(nearest_point, translation, -half_chord));
    }
    part->leave = least(part->leave, nearest + half_chord);
}

static span cylinder_span(const ray *line, const convex *shape) {
    const vec3 axis = {0, 1, 0};
    span part = whole_span(line);
    clip_to_ball(&part, reject(line->origin, axis), reject(line->translation, axis), shape->radius);
    clip_to_slab(&part, line, axis, shape->half_height);
    return part;
}

static span ball_span(const ray *line, double height, double radius) {
    span part = whole_span(line);
    clip_to_ball(&part, sub(line->origin, (vec3){0, height, 0}), line->translation, radius);
    return part;
}

static span earlier(span a, span b) {
    bool takes_b = b.enter <= b.leave && (a.enter > a.leave || b.enter < a.enter);
    return takes_b ? b : a;
}

static span capsule_span(const ray *line, const convex *shape) {
    span caps = earlier(ball_span(line, shape->half_height, shape->radius),
                        ball_span(line, -shape->half_height, shape->radius));
    return earlier(caps, cylinder_span(line, shape));
}

static span box_span(const ray *line, vec3 half) {
    span part = whole_span(line);
    clip_to_slab(&part, line, (vec3){1, 0, 0}, half.x);
    clip_to_slab(&part, line, (vec3){0, 1, 0}, half.y);
    clip_to_slab(&part, line, (vec3){0, 0, 1}, half.z);
    return part;
}

static span hull_span(const ray *line, const hull *solid) {
    span part = whole_span(line);
    for (uint32_t f = 0; f < solid->face_count && part.enter <= part.leave; f++) {
        clip_to_plane(&part, line, solid->faces[f].normal, solid->faces[f].offset);
    }
    return part;
}

bool chi_ray_convex(const ray *line, const convex *shape, ray_hit *hit) {
    span part;
    switch (shape->type) {
    case CHI_SHAPE_SPHERE:
        part = ball_span(line, 0, shape->radius);
        break;
    case CHI_SHAPE_CAPSULE:
        part = capsule_span(line, shape);
        break;
    case CHI_SHAPE_BOX:
        part = box_span(line, shape->half);
        break;
    case CHI_SHAPE_CYLINDER:
        part = cylinder_span(line, shape);
        break;
    case CHI_SHAPE_HULL:
        part = hull_span(line, &shape->hull);
        break;
    default:
        return chi_ray_triangle(line, shape->hull.vertices, hit);
    }
    *hit = (ray_hit){part.enter, part.normal};
    return part.enter <= part.leave;
}

/* Each corner is first projected along the ray, alike in every triangle that has it. An edge's
 * weight is then a difference of two products, whose sign rounding can lose but never reverse. */
bool chi_ray_triangle(const ray *line, const vec3 corners[3], ray_hit *hit) {
    double length = norm(line->translation);
    if (length < 1e-30) {
        return false;
    }
    vec3 along = mul(line->translation, 1 / length);
    vec3 across = perpendicular(along);
    mat3 axes = {across, cross(along, across), along};
    vec3 a = mat3_unapply(&axes, sub(corners[0], line->origin));
    vec3 b = mat3_unapply(&axes, sub(corners[1], line->origin));
    vec3 c = mat3_unapply(&axes, sub(corners[2], line->origin));
    vec3 weights = {b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
    double total = weights.x + weights.y + weights.z;
    bool has_positive = weights.x > 0 || weights.y > 0 || weights.z > 0;
    bool has_negative = weights.x < 0 || weights.y < 0 || weights.z < 0;
    if (has_positive == has_negative) {
        return false;
    }
    vec3 normal = unit(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
    hit->fraction = dot(weights, (vec3){a.z, b.z, c.z}) / total / length;
    hit->normal = dot(normal, along) > 0 ? neg(normal) : normal;
    return hit->fraction >= 0 && hit->fraction <= 1;
}
