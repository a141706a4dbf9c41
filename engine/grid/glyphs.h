/* Grids that scripts and other programs give as rows of text. Every worker must number the tiles alike, whichever
 * samples it has seen, so an ASCII character's tile is its code. Other tiles are those that were declared or
 * adopted, and then any that a sample adds to its own copy of the legend. */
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

/* The tile with this name or, if that is one character, this glyph. If it is new, the sample gets a legend that has it,
 * with the traits of `like` if that is not NULL. It may call rf_fail. */
int glyphs_tile_named(rf_sample *sample, const char *name, const tile_kind *like);

/* The same for a cell that is a whole number. 0 is floor and 1 is wall. */
int glyphs_tile_numbered(rf_sample *sample, double number);

/* A grid in the sample's legend. It calls rf_fail if the rows do not make one. */
rf_grid *grid_from_glyphs(rf_sample *sample, const char *const *rows, size_t height);
