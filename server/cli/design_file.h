/* --design FILE.csv */
#pragma once

#include "base/json.h"

/* Puts the file's rows in place of its name, among the options that were given. */
bool design_file_expand(json_t *given, GError **error);
