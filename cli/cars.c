#include "cars.h"

#include "file.h"
#include "message.h"

#include <stdlib.h>
#include <string.h>

static void warn(void *path, const char *message) { cli_say("%s: warning: %s", (const char *)path, message); }

static chi_car *read_car(const car_arguments *arguments, const char *path) {
    file_bytes file = {0}, tags = {0};
    chi_car *car = NULL;
    if (cli_read_file(path, CHI_MAX_TRACK_BYTES, &file) &&
        (!arguments->tags || cli_read_file(arguments->tags, CHI_MAX_TRACK_BYTES, &tags))) {
        chi_bake_options options = chi_default_bake_options();
        options.scale = arguments->scale > 0 ? arguments->scale : 1;
        options.tags = tags.bytes;
        options.tags_size = tags.size;
        options.context = (void *)path;
        options.warn = warn;
        chi_error error;
        car = chi_car_read(file.bytes, file.size, &options, NULL, &error);
        if (!car) {
            cli_refuse_file(path, &error);
        }
    }
    free(file.bytes);
    free(tags.bytes);
    return car;
}

static chi_car *load_car(const car_arguments *arguments, const char *name) {
    if (strpbrk(name, "./\\")) {
        return read_car(arguments, name);
    }
    chi_error error;
    chi_car *car = chi_car_builtin(name, NULL, &error);
    if (!car) {
        cli_refuse("%s (for a file, write ./%s)", error.message, name);
    }
    return car;
}

bool cli_load_cars(const car_arguments *arguments, car_list *cars) {
    *cars = (car_list){0};
    for (; cars->count < arguments->names.count; cars->count++) {
        cars->items[cars->count] = load_car(arguments, arguments->names.items[cars->count]);
        if (!cars->items[cars->count]) {
            return false;
        }
    }
    return true;
}

void cli_release_cars(car_list *cars) {
    while (cars->count > 0) {
        chi_car_destroy(cars->items[--cars->count]);
    }
}
