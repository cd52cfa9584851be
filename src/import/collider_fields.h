/* A collider in JSON, as scenes and cars both write it. */
#ifndef CHI_IMPORT_COLLIDER_FIELDS_H
#define CHI_IMPORT_COLLIDER_FIELDS_H

#include "import/json/fields.h"

#include "chicane/model.h"

typedef struct collider_fields {
    chi_collider_def def;
    const json_value *points, *indices, *regions, *triangle_regions; /* as the object has them */
} collider_fields;

/* Reads the shape, pose, mass and material over the defaults in `draft->def`, and puts its arrays in `memory`.
 * `more` are the file's own keys: their offsets are in a struct that begins with the draft. */
chi_status chi_read_collider(const field_reader *reader, const json_value *object, const json_field *more,
                             size_t more_count, arena *memory, collider_fields *draft);

#endif
