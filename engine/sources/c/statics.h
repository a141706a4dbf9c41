/* A compiled generator's numbers and flags with static storage, as its debugging information lists them. */
#pragma once

#include "sources/c/library.h"

typedef struct c_static {
    void *address; /* NULL for a constant that is left out */
    int encoding;  /* DWARF's */
    int size;
    bool is_assigned;
    double assigned;
} c_static;

/* Gives the unannotated ones as source.h's `variables` does, and adds a c_static to `places` for each.
 * `constants` is [{name, long_name, left_out}], for those that may have been made variables. */
json_t *c_statics_find(const c_library *library, GBytes *compiled, const json_t *constants, GArray *places,
                       GError **error);

double c_static_get(const c_static *place);
void c_static_set(const c_static *place, double value);

/* 0.3f is not 0.3, but it is what the author wrote. */
double c_float_as_written(double value);
