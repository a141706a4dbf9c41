/* Names that people type: matching them, and saying what was probably meant. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The position of `name` among `known`, or -1. Letter case, and `-` or a space for `_`, matter only where two known
 * names differ in nothing else. */
int names_find(const char *name, const GPtrArray *known);

/* As names_find, but an unknown name is an error that offers the nearest one. `what` is "metric", say. */
int names_require(const char *name, const GPtrArray *known, const char *what, GError **error);

/* Whether the text starts with the name, spelled in any of those ways. */
bool name_starts(const char *text, const char *name);

/* A list that borrows a NULL-terminated array's strings. */
GPtrArray *names_from_list(const char *const *names);

/* Whether a file's name ends so, in any letter case. */
bool name_has_ending(const char *name, const char *ending);
bool name_has_any_ending(const char *name, const char *const *endings);
