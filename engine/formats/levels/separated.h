/* Levels whose cells have a separator between them: "1 0 1", "12,0,-1" or "# . #". */
#pragma once

#include "model/bundle.h"

typedef struct separated_grid {
    GArray *cells; /* of double: whole numbers, or else the codes of characters */
    size_t width;
    char separator;
    bool has_characters;
    bool is_plain; /* the file is these cells, and nothing else */
} separated_grid;

/* Gives false if the file is not a rectangle of such cells, at least two each way. */
bool separated_grid_read(const bundle_file *file, separated_grid *grid);

void separated_grid_clear(separated_grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(separated_grid, separated_grid_clear)
