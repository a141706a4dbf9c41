#pragma once

#include <glib.h>
#include <stdbool.h>

/* Copies the database in `folder`, as it was at one moment, to a new file. A server may be using it meanwhile. */
bool backup_write(const char *folder, const char *path, GError **error);
