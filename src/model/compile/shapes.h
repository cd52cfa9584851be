/* The model's own copies of convex shapes. */
#ifndef CHI_MODEL_COMPILE_SHAPES_H
#define CHI_MODEL_COMPILE_SHAPES_H

#include "model/model.h"

/* A copy whose hull the model owns. False if memory runs out. */
bool chi_compile_shape(chi_model *model, const convex *shape, convex *copy);

#endif
