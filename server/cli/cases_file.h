/* The file of --cases: a line of JSON for each case, to be read in a review and committed. */
#pragma once

#include "base/json.h"

/* A file that is not there has no cases. */
json_t *cases_file_read(const char *path, GError **error);

/* Adds those of a result's cases that `known` lacks, and leaves all that the file has as it is. */
bool cases_file_add(const char *path, const json_t *known, const json_t *result, GError **error);
