/* Our own trigonometry, because C libraries disagree in the last bit. Errors are below 1e-15. */
#ifndef CHI_BASE_TRIGONOMETRY_H
#define CHI_BASE_TRIGONOMETRY_H

#include "base/vector.h"

typedef struct sine_cosine {
    double sine, cosine;
} sine_cosine;

/* The nearest whole number, with ties to even. */
double chi_round(double x);
double chi_floor(double x);

sine_cosine chi_sine_cosine(double angle);
double chi_arctangent(double y, double x);

/* The same angle, within +-pi. */
double chi_wrap_angle(double angle);

/* A right-handed turn about a unit axis. */
quat chi_quat_about(vec3 axis, double angle);

/* The turn about `turn` by its length. */
quat chi_quat_from_turn(vec3 turn);

/* The reverse, by the shorter way. `q` need not be a unit. */
vec3 chi_turn_from_quat(quat q);

quat chi_quat_from_axes(const mat3 *axes);

#endif
