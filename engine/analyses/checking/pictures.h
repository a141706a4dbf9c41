/* Marks on samples' pictures, which show what is wrong or what has changed. */
#pragma once

#include "base/json.h"

/* How many cells, pixels or nodes it has; NaN for another kind. */
double picture_size(const json_t *picture);

/* Gives a grid that has no such marks `unreachable`: the open cells outside its largest region. */
void picture_mark_regions(json_t *picture);

/* Gives two grids of one size `differing`: a first cell and a count for each run of cells in which they differ. */
void picture_mark_differences(json_t *one, json_t *other);

/* A grid's rows, with ? for what cannot be reached and ! for what differs, or another picture's text. */
void picture_print(const json_t *picture, const char *indent, GString *text);
