/* Content as generators give it, in JSON, and what kind of content such a value is. */
#pragma once

#include "content/content.h"

/* The kind that these values, a generator's first samples, are all read as. It is OTHER_CONTENT if the first is of no
 * kind. */
const content_kind *values_kind(const json_t *values);

/* "a list of numbers", say. */
const char *value_describe(const json_t *value);

/* These are for a kind's `read`, and call rf_fail. `wanted` is "a grid", say. */
_Noreturn void value_refuse(rf_sample *sample, const json_t *value, const char *wanted);

/* A list of rows, from that or from text. */
const json_t *value_rows(rf_sample *sample, const json_t *value, const char *wanted);

/* The length that rows which are lists all have. */
size_t value_width(rf_sample *sample, const json_t *rows);
