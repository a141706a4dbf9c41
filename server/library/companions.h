/* The other files that a lone file of code needs. So that a file cannot have the user's others bundled by naming them,
 * only code is followed out of its folder, and only by #include; and nothing hidden is taken. */
#pragma once

#include <glib.h>

/* `paths` holds the absolute paths of the file and of what it includes. The rest are added to it. */
void companions_add_for_c(GPtrArray *paths);
void companions_add_for_lua(GPtrArray *paths);
