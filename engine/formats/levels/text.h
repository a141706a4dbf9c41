#pragma once

#include "model/bundle.h"

/* Whether a file's name is one that a text level could have. */
bool text_level_is_name(const char *name);

/* The line ending that a file uses. */
const char *text_line_end(const bundle_file *file);
