/* The names of a bundle's files, as code refers to them. */
#pragma once

#include "model/bundle.h"

/* The name that `written` has when it is taken from the folder of `file`. For g_free; NULL if it is absolute, or leads
 * out of the bundle. */
char *path_beside(const char *file, const char *written);

/* The file that running code means: from the folder of its entry file, or else from the bundle's. NULL if none. */
const bundle_file *path_find(const bundle *files, const char *entry, const char *written);

/* How many folders down it lies. */
int path_depth(const char *name);

/* The first few, between commas. For g_free. */
char *paths_in_words(const GPtrArray *names);
