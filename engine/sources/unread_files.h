/* No file of a folder is passed over in silence. */
#pragma once

#include "model/bundle.h"

/* Adds a note that names the files which are not among `read`, other than READMEs, legends, tilesets and LDtk's
 * backups. */
void unread_files_note(const bundle *files, const GPtrArray *read, json_t *description);

/* A sentence, after a space, on how to make a file of this name readable; or "". */
const char *unread_file_advice(const char *name);
const char *unread_files_advice(const bundle *files);
