/* The lines of a table that are not its rows: units, footnotes and totals. A line is left out only where its own cells
 * show that it cannot be a row, or that it sums up the rows above it. Each gets a note. */
#pragma once

#include "formats/tables/sheet.h"

void sheet_drop_asides(sheet *sheet, bool has_header);
