/* A level as a string: its tiles in reading order, with a newline after each row. And the distances between two. */
#pragma once

#include "formats/writers/drawing.h"

/* Deflate looks back 32 KB, so it cannot see that a longer level is repeated. Edit distance takes quadratic time. */
enum { LONGEST_COMPRESSED_LEVEL = 32000, LONGEST_EDITED_LEVEL = 100000 };

/* Numbers tiles by name, for all the levels that are to be compared. An ASCII character is its own number. */
typedef GHashTable tile_alphabet;

tile_alphabet *tile_alphabet_new(void);

typedef struct level_text {
    size_t row; /* of its source, for the caller to set */
    size_t width, height, length;
    guint32 largest; /* no symbol is above it */
    guint32 symbols[];
} level_text;

/* Two levels' tiles are the same if their names are or, `by_glyph`, if their characters are. Free it with g_free. */
level_text *level_text_new(const drawing *level, tile_alphabet *alphabet, bool by_glyph);

static inline const guint32 *level_text_line(const level_text *level, size_t y)
{
    return level->symbols + y * (level->width + 1);
}

/* The share of cells that differ, with the top left corners together. A cell that only one has differs. */
double level_hamming_distance(const level_text *first, const level_text *second);

/* Levenshtein's distance, over the longer length. */
double level_edit_distance(const level_text *first, const level_text *second);

/* The normalised compression distance (Cilibrasi and Vitányi), by zlib at its default level. */
double level_compression_distance(const level_text *first, const level_text *second);
