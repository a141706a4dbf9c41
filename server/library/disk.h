/* Sources that are files on this machine. Only the command line leads here, never a request. */
#pragma once

#include "model/bundle.h"

/* The absolute paths of the files that make up a source: everything in a folder that is not hidden, and its maps'
 * tilesets; a file of code and those that it needs; or any other file and the legends beside it. The named file comes
 * first. */
GPtrArray *disk_list(const char *path, GError **error);

bundle *disk_load(const char *path, GError **error);

/* A mix's member is a bundled name, which is left as it is, or a path from the mix's folder. */
char *disk_member_path(const char *folder, const char *source);

/* What to call the source: the last part of its path. */
char *disk_name(const char *path);
