/* A category's value is its position among the choices. Where those were learned from a generator's first samples, the
 * last of them stands for every other text. */
#pragma once

#include "base/json.h"

#define OTHER_CATEGORY "(other)"

/* Whether the list ends with that choice. */
bool category_is_open(const json_t *choices);

/* The value of a text that an open list lacks: the last position, plus under a millionth that follows from the text. So
 * a plot shows such texts as one, and a condition can still tell them apart. */
double category_unlisted(const json_t *choices, const char *text);
