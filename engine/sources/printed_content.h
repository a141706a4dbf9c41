/* The content of a generator that prints it, as a program with a main() or a plain script does. It is read as a
 * command's output is. */
#pragma once

#include "sources/source.h"

#define TOO_MUCH_PRINTED "printed more than 16 MB, and may never have stopped"

/* Forgets what has been printed. */
void printed_begin(void);

/* Gives false, and drops them, if they are too many. */
bool printed_add(const char *bytes, size_t size);

/* It may call rf_fail. */
content printed_content(source *source, rf_sample *sample, const json_t *options);

/* Sets the source's kind of content from its first samples. `print` makes one, and may call rf_fail. */
void printed_learn(source *source, const bundle *files, void (*print)(struct source *, rf_sample *),
                   const char *declared);
