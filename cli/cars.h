/* The options that pick cars, for every command that takes some. */
#ifndef CHI_CLI_CARS_H
#define CHI_CLI_CARS_H

#include "command.h"

#include "chicane/car.h"

typedef struct car_arguments {
    text_list names; /* built-in names and paths */
    const char *tags;
    double scale; /* 0 if it was not given */
} car_arguments;

/* The rows for a command whose struct of arguments, `owner`, has a member `car`. */
/* clang-format off */
#define CAR_OPTIONS(owner)                                                                                             \
    {"--car", "CAR", "light, standard or heavy, with options as in heavy+star+blade; or a file. May be repeated",      \
     OPTION_TEXTS, .offset = offsetof(owner, car.names)},                                                              \
    {"--car-tags", "FILE", "tags by node name, for cars in glTF", OPTION_TEXT, .offset = offsetof(owner, car.tags)},   \
    {"--car-scale", "K", "scale cars in glTF", OPTION_NUMBER, offsetof(owner, car.scale), .least = 1e-6, .most = 1e6}
/* clang-format on */

typedef struct car_list {
    chi_car *items[MOST_REPEATS];
    uint32_t count;
} car_list;

/* One car for each name, which may be none. If it fails it has said why. Release the list either way. */
bool cli_load_cars(const car_arguments *arguments, car_list *cars);
void cli_release_cars(car_list *cars);

#endif
