/* A map as a program prints it for a person. */
#pragma once

#include "base/json.h"

/* Its rows: each is text or, if its cells are set apart, a list of them. Colours, empty lines around the map, and lines
 * of words above and below it are left out. */
json_t *printed_rows(const char *text);
