#pragma once

#include "analyses/analysis.h"

/* clang-format off */
#define FORMAT_OPTION \
    {"format", OPTION_CHOICE, "The kind of file for each level. Default: txt for tiles and text, csv for heights, and otherwise json.", \
     .choices = (const char *const[]){"txt", "png", "tmx", "tmj", "json", "csv", NULL}}
/* clang-format on */

/* The result of `export` for all of these rows. */
json_t *export_rows(const study *study, batch *rows, GError **error);
