#include "import/collider_fields.h"

#include "import/words.h"

#include <string.h>

#define KEY(name, kind, member) {.key = (name), .type = (kind), .offset = offsetof(collider_fields, member)}
#define NEEDED(name, kind, member)                                                                                     \
    {.key = (name), .type = (kind), .offset = offsetof(collider_fields, member), .required = true}

static const char *const SHAPE_WORDS[] = {"sphere", "capsule", "box", "cylinder", "hull", "mesh", NULL};

/* The material's keys come first, as a mesh's region has those alone. */
enum { MATERIAL_KEYS = 6 };
static const json_field COMMON[] = {
    KEY("friction", FIELD_NUMBER, def.material.friction),
    KEY("restitution", FIELD_NUMBER, def.material.restitution),
    KEY("rolling_resistance", FIELD_NUMBER, def.material.rolling_resistance),
    KEY("susceptibility", FIELD_NUMBER, def.material.susceptibility),
    KEY("minimum_friction", FIELD_FLAG, def.material.minimum_friction),
    KEY("minimum_restitution", FIELD_FLAG, def.material.minimum_restitution),
    {"shape", FIELD_WORD, offsetof(collider_fields, def.shape.type), true, SHAPE_WORDS},
    KEY("position", FIELD_VECTOR, def.position),
    KEY("rotation", FIELD_ROTATION, def.rotation),
    KEY("mass", FIELD_NUMBER, def.mass),
    KEY("mass_only", FIELD_FLAG, def.mass_only),
};

enum { MOST_SHAPE_KEYS = 5 };
static const struct {
    const char *what;
    json_field fields[MOST_SHAPE_KEYS];
} SHAPES[] = {
    [CHI_SHAPE_SPHERE] = {"a sphere", {NEEDED("radius", FIELD_NUMBER, def.shape.radius)}},
    [CHI_SHAPE_CAPSULE] = {"a capsule",
                           {NEEDED("radius", FIELD_NUMBER, def.shape.radius),
                            NEEDED("half_height", FIELD_NUMBER, def.shape.half_height)}},
    [CHI_SHAPE_BOX] = {"a box", {NEEDED("half", FIELD_VECTOR, def.shape.half)}},
    [CHI_SHAPE_CYLINDER] = {"a cylinder",
                            {NEEDED("radius", FIELD_NUMBER, def.shape.radius),
                             NEEDED("half_height", FIELD_NUMBER, def.shape.half_height)}},
    [CHI_SHAPE_HULL] = {"a hull", {NEEDED("points", FIELD_ARRAY, points)}},
    [CHI_SHAPE_MESH] = {"a mesh",
                        {KEY("points", FIELD_ARRAY, points), KEY("vertices", FIELD_ARRAY, points),
                         NEEDED("indices", FIELD_ARRAY, indices), KEY("regions", FIELD_ARRAY, regions),
                         KEY("triangle_regions", FIELD_ARRAY, triangle_regions)}},
};

/* Which keys a collider has depends on its shape. With no known shape, only that key is looked at. */
static chi_status read_keys(const field_reader *reader, const json_value *object, const json_field *more,
                            size_t more_count, collider_fields *draft) {
    const json_value *word = chi_json_find(object, "shape");
    uint32_t shape = chi_word_index(json_text(word, ""), SHAPE_WORDS, COUNT_OF(SHAPES));
    if (shape == CHI_NONE && json_is(object, JSON_OBJECT)) {
        return chi_fields_refuse(reader, word ? word : object,
                                 "a collider needs a \"shape\": sphere, capsule, box, cylinder, hull or mesh");
    }
    if (shape == CHI_SHAPE_MESH && chi_json_find(object, "points") && chi_json_find(object, "vertices")) {
        return chi_fields_refuse(reader, object, "a mesh has \"points\" or \"vertices\", not both");
    }
    json_field fields[MAX_FIELDS];
    size_t count = COUNT_OF(COMMON) + more_count;
    CHI_ASSERT(count + MOST_SHAPE_KEYS <= MAX_FIELDS);
    memcpy(fields, COMMON, sizeof COMMON);
    memcpy(fields + COUNT_OF(COMMON), more, more_count * sizeof *more);
    for (size_t i = 0; shape != CHI_NONE && i < MOST_SHAPE_KEYS && SHAPES[shape].fields[i].key; i++) {
        fields[count++] = SHAPES[shape].fields[i];
    }
    return chi_fields_read(reader, object, shape == CHI_NONE ? "a collider" : SHAPES[shape].what, fields, count, draft);
}

static chi_status count_triples(const field_reader *reader, const json_value *array, const char *key, uint32_t *count) {
    *count = json_length(array) / 3;
    if (json_length(array) % 3 != 0) {
        return chi_fields_refuse(reader, array, "\"%s\" takes a flat array of numbers in threes, and has %u", key,
                                 json_length(array));
    }
    return CHI_OK;
}

static chi_status read_points(const field_reader *reader, const json_value *array, const char *key, arena *memory,
                              chi_shape *shape) {
    CHI_TRY(count_triples(reader, array, key, &shape->point_count));
    chi_point *points = ARENA_NEW(memory, chi_point, shape->point_count);
    if (!points) {
        return chi_out_of_memory(reader->error);
    }
    for (uint32_t i = 0; i < shape->point_count; i++) {
        CHI_TRY(chi_fields_read_number(reader, json_item(array, 3 * i), key, &points[i].x));
        CHI_TRY(chi_fields_read_number(reader, json_item(array, 3 * i + 1), key, &points[i].y));
        CHI_TRY(chi_fields_read_number(reader, json_item(array, 3 * i + 2), key, &points[i].z));
    }
    shape->points = points;
    return CHI_OK;
}

static chi_status read_indices(const field_reader *reader, const json_value *array, arena *memory, chi_shape *shape) {
    CHI_TRY(count_triples(reader, array, "indices", &shape->triangle_count));
    uint32_t *indices = ARENA_NEW(memory, uint32_t, json_length(array));
    if (!indices) {
        return chi_out_of_memory(reader->error);
    }
    for (uint32_t i = 0; i < json_length(array); i++) {
        CHI_TRY(chi_fields_read_count(reader, json_item(array, i), "indices", &indices[i]));
    }
    shape->indices = indices;
    return CHI_OK;
}

static chi_status read_regions(const field_reader *reader, collider_fields *draft, arena *memory) {
    uint32_t count = json_length(draft->regions), triangles = draft->def.shape.triangle_count;
    if (count == 0 || count > UINT8_MAX + 1 || json_length(draft->triangle_regions) != triangles) {
        return chi_fields_refuse(reader, draft->regions ? draft->regions : draft->triangle_regions,
                                 "a mesh with regions needs 1 to 256 \"regions\" and %u \"triangle_regions\"",
                                 triangles);
    }
    chi_material *regions = ARENA_NEW(memory, chi_material, count);
    uint8_t *choices = ARENA_NEW(memory, uint8_t, triangles);
    if (memory->failed) {
        return chi_out_of_memory(reader->error);
    }
    for (uint32_t i = 0; i < count; i++) {
        collider_fields region = {.def.material = draft->def.material};
        CHI_TRY(chi_fields_read(reader, json_item(draft->regions, i), "a region", COMMON, MATERIAL_KEYS, &region));
        regions[i] = region.def.material;
    }
    for (uint32_t i = 0; i < triangles; i++) {
        const json_value *item = json_item(draft->triangle_regions, i);
        uint32_t choice = 0;
        CHI_TRY(chi_fields_read_count(reader, item, "triangle_regions", &choice));
        if (choice >= count) {
            return chi_fields_refuse(reader, item, "there is no region %u: the mesh has %u", choice, count);
        }
        choices[i] = (uint8_t)choice;
    }
    draft->def.regions = regions;
    draft->def.region_count = count;
    draft->def.triangle_regions = choices;
    return CHI_OK;
}

chi_status chi_read_collider(const field_reader *reader, const json_value *object, const json_field *more,
                             size_t more_count, arena *memory, collider_fields *draft) {
    CHI_TRY(read_keys(reader, object, more, more_count, draft));
    if (draft->points) {
        const char *key = chi_json_find(object, "points") ? "points" : "vertices";
        CHI_TRY(read_points(reader, draft->points, key, memory, &draft->def.shape));
    } else if (draft->indices) {
        return chi_fields_refuse(reader, object, "a mesh needs \"points\"");
    }
    if (draft->indices) {
        CHI_TRY(read_indices(reader, draft->indices, memory, &draft->def.shape));
    }
    return draft->regions || draft->triangle_regions ? read_regions(reader, draft, memory) : CHI_OK;
}
