/* A grid as a spreadsheet, pandas or R saves it: under a title or a header that counts the columns, beside row names,
 * and with True and False, or with blanks for its empty cells. */
#pragma once

#include "model/bundle.h"

/* Narrower than this, it is more likely a table. */
enum { SMALLEST_SPREADSHEET_GRID = 4 };

/* The text of its cells alone, between their separators; or NULL if it is no such grid. */
char *spreadsheet_grid_cells(const bundle_file *file);
