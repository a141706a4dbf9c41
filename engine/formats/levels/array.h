/* Arrays of numbers as levels. Two dimensions are a level, and a third is many. An axis of one-hot layers, or of
 * probabilities, gives the tiles. */
#pragma once

#include "formats/levels/level.h"

enum { ARRAY_MAX_DIMENSIONS = 6 };

typedef struct array {
    int dimensions;
    size_t shape[ARRAY_MAX_DIMENSIONS], strides[ARRAY_MAX_DIMENSIONS]; /* the strides count items */
    const void *items;
    double (*item)(const struct array *array, size_t position);
    bool has_characters; /* the numbers are their codes */
} array;

/* The `item` of an array of doubles. */
double array_double_at(const array *array, size_t position);

/* Sets the strides from the shape. In Fortran's order the first index runs fastest. */
void array_lay_out(array *array, bool is_fortran_order);

/* A lone level takes the name, and many are NAME/0, NAME/1 and so on. */
bool array_add_levels(level_set *set, const char *name, const array *given, GError **error);
