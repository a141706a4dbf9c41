/* Some files could be levels or a table: a CSV of whole numbers, a text file of figures, JSON Lines, and images beside
 * a CSV. The option "read_as" decides, and otherwise their contents do. */
#pragma once

#include "model/bundle.h"

bool files_are_levels(const bundle *files);

/* The files that levels would be read from, in order of rank. */
GPtrArray *level_files_among(const bundle *files);

/* The files that a table would be read from. */
GPtrArray *table_files_among(const bundle *files);

/* Adds a note if the files could have been read the other way. Where nothing favours either, they are a table; but if
 * the bundle has the option "asks", because someone is there to answer, that is an error which names the option. */
bool levels_or_table_explain(const bundle *files, json_t *description, GError **error);
