/* JSON Lines, whether they hold metrics or levels. */
#pragma once

#include "base/json.h"

bool json_lines_is_name(const char *file_name);

/* Every number is read as a real, since a seed may be too large for an integer. */
json_t *json_line_parse(const char *start, size_t length, json_error_t *problem);

/* An object's members, by the names of their columns. Those of "metrics" and "parameters" keep their own, and those of
 * other objects become "outer.inner". */
json_t *json_row_flatten(json_t *object);
