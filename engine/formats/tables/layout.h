/* How separated text is laid out: its separator, and where its header is, if it has one. */
#pragma once

#include "formats/tables/sheet.h"

typedef struct layout {
    char separator;
    guint columns;       /* in most records */
    guint header_line;   /* 0 if there is none */
    guint index_line;    /* 0, or a line under the header on which pandas names the first columns */
    guint first_line;    /* what is above is the header, or titles */
    guint too_wide_line; /* 0, or a line with more cells than a table may have; then nothing else is set */
    bool is_stacked;     /* the header has several lines, whose names are joined */
    bool has_row_names;  /* the header has no cell for the first column, as R writes it */
} layout;

/* It looks only at the first few records. */
layout layout_find(const char *text, header_choice choice);
