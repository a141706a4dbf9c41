#include "stats/level_text.h"

#include "grid/grid.h"

#include <zlib.h>

enum { FIRST_NAMED_SYMBOL = 128, WORD_BITS = 64, VECTOR_BLOCK = 8 };

tile_alphabet *tile_alphabet_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* A plain grid's wall and floor are # and . in a text file. */
static guint32 symbol_of(const json_t *tile, tile_alphabet *alphabet, bool by_glyph)
{
    const char *name = json_get_text(tile, by_glyph ? "glyph" : "name", "");
    if (g_str_equal(name, "wall") || g_str_equal(name, "floor"))
        return *name == 'w' ? '#' : '.';
    if (strlen(name) == 1)
        return (unsigned char)*name;
    guint32 symbol = GPOINTER_TO_UINT(g_hash_table_lookup(alphabet, name));
    if (symbol == 0) {
        symbol = FIRST_NAMED_SYMBOL + g_hash_table_size(alphabet);
        g_hash_table_insert(alphabet, g_strdup(name), GUINT_TO_POINTER(symbol));
    }
    return symbol;
}

level_text *level_text_new(const drawing *level, tile_alphabet *alphabet, bool by_glyph)
{
    size_t length = (level->width + 1) * level->height;
    level_text *text = g_malloc(sizeof *text + length * sizeof *text->symbols);
    *text = (level_text){.width = level->width, .height = level->height, .length = length, .largest = '\n'};
    guint32 symbols[LEGEND_TILES] = {0};
    for (size_t i = 0; i < json_array_size(level->legend); i++) {
        symbols[i] = symbol_of(json_array_get(level->legend, i), alphabet, by_glyph);
        text->largest = MAX(text->largest, symbols[i]);
    }
    guint32 *next = text->symbols;
    for (size_t y = 0; y < level->height; y++) {
        for (size_t x = 0; x < level->width; x++)
            *next++ = symbols[level->cells[y * level->width + x]];
        *next++ = '\n';
    }
    return text;
}

static size_t count_differences(const guint32 *first, const guint32 *second, size_t length)
{
    /* The compiler vectorises only a loop of a fixed length. */
    guint32 lanes[VECTOR_BLOCK] = {0};
    size_t at = 0;
    for (; at + VECTOR_BLOCK <= length; at += VECTOR_BLOCK)
        for (size_t i = 0; i < VECTOR_BLOCK; i++)
            lanes[i] += first[at + i] != second[at + i];
    size_t count = 0;
    for (; at < length; at++)
        count += first[at] != second[at];
    for (size_t i = 0; i < VECTOR_BLOCK; i++)
        count += lanes[i];
    return count;
}

double level_hamming_distance(const level_text *first, const level_text *second)
{
    size_t width = MIN(first->width, second->width);
    size_t height = MIN(first->height, second->height);
    size_t either = first->width * first->height + second->width * second->height - width * height;
    size_t different = either - width * height;
    if (first->width == second->width)
        different += count_differences(first->symbols, second->symbols, (width + 1) * height);
    else
        for (size_t y = 0; y < height; y++)
            different += count_differences(level_text_line(first, y), level_text_line(second, y), width);
    return (double)different / (double)MAX(either, 1);
}

/* One band of the table, of up to 64 rows, by Myers's bit-vector algorithm. `steps` has the difference between each
 * cell and the one to its left: along the row above the band at first, and along the band's last row afterwards. */
static void advance_band(const guint64 *matches, size_t rows, const level_text *across, gint8 *steps)
{
    guint64 rises = G_MAXUINT64;
    guint64 falls = 0;
    for (size_t x = 0; x < across->length; x++) {
        guint64 rose_above = steps[x] > 0;
        guint64 fell_above = steps[x] < 0;
        guint64 equal = matches[across->symbols[x]];
        guint64 vertical = equal | falls;
        equal |= fell_above;
        guint64 horizontal = (((equal & rises) + rises) ^ rises) | equal;
        guint64 rises_across = falls | ~(horizontal | rises);
        guint64 falls_across = rises & horizontal;
        steps[x] = (gint8)((int)(rises_across >> (rows - 1) & 1) - (int)(falls_across >> (rows - 1) & 1));
        rises_across = rises_across << 1 | rose_above;
        falls_across = falls_across << 1 | fell_above;
        rises = falls_across | ~(vertical | rises_across);
        falls = rises_across & vertical;
    }
}

double level_edit_distance(const level_text *first, const level_text *second)
{
    g_autofree guint64 *matches = g_new0(guint64, MAX(first->largest, second->largest) + 1);
    g_autofree gint8 *steps = g_new(gint8, second->length + 1);
    memset(steps, 1, second->length);
    for (size_t top = 0; top < first->length; top += WORD_BITS) {
        size_t rows = MIN(WORD_BITS, first->length - top);
        for (size_t i = 0; i < rows; i++)
            matches[first->symbols[top + i]] |= (guint64)1 << i;
        advance_band(matches, rows, second, steps);
        for (size_t i = 0; i < rows; i++)
            matches[first->symbols[top + i]] = 0;
    }
    gint64 edits = (gint64)first->length;
    for (size_t x = 0; x < second->length; x++)
        edits += steps[x];
    return (double)edits / (double)MAX(MAX(first->length, second->length), 1);
}

/* A symbol takes as many bytes as it needs, which is one unless there are over 128 named tiles. */
static void append_bytes(GString *bytes, const level_text *level)
{
    for (size_t i = 0; i < level->length; i++)
        for (guint32 symbol = level->symbols[i]; symbol > 0; symbol >>= 8)
            g_string_append_c(bytes, (char)symbol);
}

static double compressed_size(const char *bytes, size_t length)
{
    uLongf size = compressBound(length);
    g_autofree Bytef *compressed = g_malloc(size);
    return compress(compressed, &size, (const Bytef *)bytes, length) == Z_OK ? (double)size : NAN;
}

double level_compression_distance(const level_text *first, const level_text *second)
{
    g_autoptr(GString) bytes = g_string_new("");
    append_bytes(bytes, first);
    size_t border = bytes->len;
    append_bytes(bytes, second);
    double one = compressed_size(bytes->str, border);
    double other = compressed_size(bytes->str + border, bytes->len - border);
    return (compressed_size(bytes->str, bytes->len) - fmin(one, other)) / fmax(one, other);
}
