/* Turning a sheet's columns of text into numbers, without guessing where 1,234 could mean two things. */
#pragma once

#include "formats/tables/sheet.h"

/* For each column, its values with NaN where undefined; or NULL for a column of words, or of nothing. `mark` is the
 * decimal mark, or 0 to tell it from the cells. */
GPtrArray *sheet_to_numbers(const sheet *sheet, char mark, GError **error);
