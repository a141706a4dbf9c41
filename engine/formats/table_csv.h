/* A run as CSV: the seed (or name), the parameters, the metrics and the error. */
#pragma once

#include "base/table.h"

void table_csv_append_header(GString *csv, const batch *batch);
void table_csv_append_rows(GString *csv, table *table);

/* A cell that a spreadsheet will show as text, and never run as a formula. */
void csv_append_text(GString *csv, const char *text);
