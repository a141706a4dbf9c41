/* Text in and out: files in any encoding, and numbers that read back exactly. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A file's text as UTF-8, with no byte-order mark and with \n for every kind of line ending. */
char *text_decode(GBytes *bytes, GError **error);

/* A whole string as a finite number. A decimal comma is read as a point, unless it could mark thousands. */
bool text_to_number(const char *text, double *number);

/* Appends the shortest text that reads back as exactly this number. */
void text_append_number(GString *text, double number);

/* The same text, in a value that can be passed straight to printf: `number_text(x).text`. */
typedef struct number_digits {
    char text[32];
} number_digits;
number_digits number_text(double number);

/* A count with its thousands marked: 12,345. */
number_digits count_text(guint64 count);
