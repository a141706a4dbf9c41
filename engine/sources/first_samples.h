/* Learning what a generator makes from its first samples. */
#pragma once

#include "sources/source.h"

/* One is enough, unless the content is an object or a metric gives more than a number. */
enum { MOST_FIRST_SAMPLES = 200 };

/* Sets the source's kind of content, and what that kind needs to know: a grid's tiles, a record's fields or a graph's
 * roles. `declared` is the kind's name, or NULL. With no values, a generator is taken to make grids. */
void first_samples_learn(source *source, const bundle *files, const json_t *values, const char *declared);

void first_samples_note_numbers(source *source);
