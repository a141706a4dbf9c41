/* Numbers as spreadsheets write them: 1,234.5 or 1.234,5 or 1 234,5; with a sign, brackets, an exponent or a per cent.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* NULL, or a word for "no value", such as NA or #DIV/0!. */
bool cell_is_undefined(const char *cell);

/* `mark` is the decimal mark, '.' or ','. The other may only group thousands. */
bool cell_to_number(const char *cell, char mark, double *number);

bool cell_looks_numeric(const char *cell);

/* Text that is neither a number nor a word for "no value". */
bool cell_is_word(const char *cell);

/* Whether this is the heading of numbers that only label the rows. */
bool cell_heads_labels(const char *cell);

/* Whether this is the heading of a column that names the rows. */
bool cell_heads_names(const char *cell);
