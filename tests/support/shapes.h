/* Random shapes, and slow but plain answers about them. */
#ifndef CHI_TESTS_SHAPES_H
#define CHI_TESTS_SHAPES_H

#include "geometry/convex.h"
#include "support/dice.h"

enum { SHAPE_TYPE_COUNT = CHI_SHAPE_MESH + 1 };

/* From half a millimetre to 5 cm in each direction. CHI_SHAPE_MESH gives a triangle. */
convex roll_convex(dice *random, chi_shape_type type, arena *memory);

/* Negative inside. Outside a shape with edges it is a lower bound that is 0 on the surface. */
double height_over(const convex *shape, vec3 point);

/* The most that dot(direction, p) reaches over the shape. */
double reach_along(const convex *shape, vec3 direction);

#endif
