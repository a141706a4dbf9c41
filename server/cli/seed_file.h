#pragma once

#include "base/json.h"

/* If the option "seeds" names a file, puts that file's seeds in its place. */
bool seed_file_expand(json_t *given, GError **error);
