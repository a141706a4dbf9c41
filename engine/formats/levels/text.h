#pragma once

#include "model/bundle.h"

/* A README, a licence or the like. */
bool file_is_about_the_folder(const char *name);

/* Whether a file's name is one that a text level could have. */
bool text_level_is_name(const char *name);

/* Whether the text begins with a line that is these two numbers, in either order. */
bool text_line_is_size(const char *text, long width, long height);

/* The line ending that a file uses. */
const char *text_line_end(const bundle_file *file);
