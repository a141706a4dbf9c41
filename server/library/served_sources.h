/* Which sources a folder that is given to `serve` holds. */
#pragma once

#include <glib.h>

/* Their paths. In a folder of generators, each generator, table, map file and inner folder is a source, but for the
 * modules and the data that the generators use. Any other folder, and a file, is one source. */
GPtrArray *served_sources_in(const char *root);
