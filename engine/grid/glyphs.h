/* Grids that scripts and other programs give as rows of text. Every worker must number the tiles alike, whichever
 * samples it has seen, so an ASCII character's tile is its code. Other characters must be declared. */
#pragma once

#include "grid/grid.h"
#include "toolkit/sample.h"

/* The plain legend, with each ASCII character as an open tile that has no name yet. */
void glyphs_begin_legend(legend *legend);

/* -1 if the character stands for no tile. */
int glyphs_find(const legend *legend, gunichar glyph);

/* Gives the tile, or -1 with an error. `glyph` is one character. */
int glyphs_declare(legend *legend, const char *glyph, const char *name, bool solid, uint32_t colour, GError **error);

/* Names the tiles in `grid` that were not declared, and notes in the description that they were taken as open. It
 * gives false if that would leave nothing solid, when more likely one of them is the wall. */
bool glyphs_adopt(legend *legend, const rf_grid *grid, json_t *description);

/* A grid in the sample's legend. It calls rf_fail if the rows do not make one. */
rf_grid *grid_from_glyphs(rf_sample *sample, const char *const *rows, size_t height);
