#include "formats/levels/separated.h"

#include "base/error.h"
#include "base/names.h"
#include "base/shortest.h"
#include "base/text.h"
#include "formats/levels/array.h"
#include "formats/levels/spreadsheet_grid.h"
#include "formats/levels/text.h"

#include <math.h>
#include <string.h>

enum { BYTES_SNIFFED = 256, LONGEST_NUMBER = 24 };

static bool is_separator(char character)
{
    return character == ' ' || character == ',' || character == ';' || character == '\t';
}

/* Python prints a row in brackets, and a spreadsheet may quote every cell. */
static const char *skip_padding(const char *at)
{
    while (*at == ' ' || *at == '[' || *at == ']' || *at == '"')
        at++;
    return at;
}

/* Most files are neither, and are spared decoding: their first line has no separator, or has a word or a fraction. */
static bool could_be_separated(const bundle_file *file)
{
    gsize size;
    const char *bytes = g_bytes_get_data(file->bytes, &size);
    bool has_separator = false;
    bool has_begun = false;
    for (size_t i = 0; i + 1 < MIN(size, BYTES_SNIFFED) && !(has_begun && bytes[i] == '\n'); i++) {
        if (g_ascii_isalpha(bytes[i]) && g_ascii_isalpha(bytes[i + 1]))
            return false;
        if (i > 0 && g_ascii_isdigit(bytes[i - 1]) && bytes[i] == '.' && bytes[i + 1] >= '1' && bytes[i + 1] <= '9' &&
            !memchr(bytes + i, 'e', MIN(size - i, LONGEST_NUMBER)))
            return false;
        has_begun |= g_ascii_isgraph(bytes[i]);
        has_separator |= is_separator(bytes[i]);
    }
    return has_separator;
}

static bool agree_on_separator(separated_grid *grid, char separator)
{
    if (!grid->separator)
        grid->separator = separator;
    return grid->separator == separator && is_separator(separator);
}

/* Gives its end, or NULL. "01" is two tiles of a text level, and so no number. */
static const char *read_whole_number(const char *at, const char *end, double *number)
{
    if (!g_ascii_isdigit(at[*at == '-']) || (*at == '0' && g_ascii_isdigit(at[1])))
        return NULL;
    if (at + 1 == end || is_separator(at[1])) {
        *number = *at - '0';
        return at + 1;
    }
    const char *after = nearest_double(at, end, number);
    return after > at && *number == rint(*number) && g_ascii_isdigit(after[-1]) ? after : NULL;
}

static bool add_numbers(separated_grid *grid, const char *at, const char *end)
{
    guint before = grid->cells->len;
    g_array_set_size(grid->cells, before + (guint)MIN((end - at + 1) / 2, GRID_MAX_SIDE + 1));
    double *cell = &g_array_index(grid->cells, double, before);
    const double *last = cell + (grid->cells->len - before);
    for (at = skip_padding(at); at < end; at = skip_padding(at + is_separator(*at))) {
        const char *after = cell < last ? read_whole_number(at, end, cell++) : NULL;
        if (!after)
            return false;
        at = skip_padding(after);
        if (at < end && !agree_on_separator(grid, is_separator(*at) ? *at : *after))
            return false;
    }
    g_array_set_size(grid->cells, grid->cells->len - (guint)(last - cell));
    return true;
}

static bool add_characters(separated_grid *grid, const char *at, const char *end)
{
    while (at < end) {
        double code = g_utf8_get_char(at);
        if (is_separator(*at))
            return false;
        g_array_append_val(grid->cells, code);
        at = g_utf8_next_char(at);
        if (at < end && !agree_on_separator(grid, *at++))
            return false;
    }
    return true;
}

static bool parse(const char *text, bool has_characters, separated_grid *grid)
{
    *grid = (separated_grid){g_array_set_size(grid->cells, 0), .has_characters = has_characters};
    bool has_ended = false;
    while (*text) {
        const char *next = strchrnul(text, '\n');
        const char *end = next;
        while (end > text && (g_ascii_isspace(end[-1]) || (!has_characters && is_separator(end[-1]))))
            end--;
        guint before = grid->cells->len;
        if (!(has_characters ? add_characters : add_numbers)(grid, text, end))
            return false;
        size_t width = grid->cells->len - before;
        if (before == 0)
            grid->width = width;
        if ((width > 0 && width != grid->width) || grid->cells->len > GRID_MAX_CELLS || width > GRID_MAX_SIDE ||
            grid->cells->len > grid->width * GRID_MAX_SIDE)
            return false;
        /* An empty line parts two levels, but in a CSV it is how Python ends every row on Windows. */
        if (width == 0 && before > 0 && grid->separator == ' ')
            has_ended = true;
        else if (has_ended)
            return false;
        text = next + (*next == '\n');
    }
    return grid->width > 1 && grid->cells->len > grid->width;
}

/* "x,y" over digits is a table. */
static bool begins_with_names(const separated_grid *grid)
{
    const double *cells = (const double *)(void *)grid->cells->data;
    g_autoptr(GHashTable) names = g_hash_table_new(g_double_hash, g_double_equal);
    for (size_t x = 0; x < grid->width; x++)
        if (!g_unichar_isalpha((gunichar)cells[x]) || !g_hash_table_add(names, (void *)&cells[x]))
            return false;
    return true;
}

/* Whether so many cells, this far apart, count up from 0 or 1. */
static bool counts_up(const separated_grid *grid, size_t count, size_t step)
{
    const double *cells = (const double *)(void *)grid->cells->data;
    if (count < SMALLEST_SPREADSHEET_GRID || (cells[0] != 0 && cells[0] != 1))
        return false;
    for (size_t i = 1; i < count; i++)
        if (cells[i * step] != cells[0] + (double)i)
            return false;
    /* Tiles that are numbered in order, as a tileset's are, carry on in the next row. */
    return step > 1 || cells[count + 1] != cells[count] + 1 || cells[count + 2] != cells[count] + 2;
}

/* A first row or column that counts is a header or an index. */
static void drop_counts(separated_grid *grid)
{
    size_t height = grid->cells->len / grid->width;
    if (height > 2 && counts_up(grid, grid->width, 1)) {
        g_array_remove_range(grid->cells, 0, (guint)grid->width);
        grid->is_plain = false;
    } else if (grid->width > SMALLEST_SPREADSHEET_GRID && counts_up(grid, height, grid->width)) {
        double *cells = (double *)(void *)grid->cells->data;
        grid->width--;
        for (size_t y = 0; y < height; y++)
            memmove(cells + y * grid->width, cells + y * (grid->width + 1) + 1, grid->width * sizeof *cells);
        g_array_set_size(grid->cells, (guint)(height * grid->width));
        grid->is_plain = false;
    }
}

static bool parse_either(const char *text, separated_grid *grid)
{
    if (text && !grid->cells)
        grid->cells = g_array_sized_new(false, false, sizeof(double), BYTES_SNIFFED);
    return text && (parse(text, false, grid) || (parse(text, true, grid) && !begins_with_names(grid)));
}

bool separated_grid_read(const bundle_file *file, separated_grid *grid)
{
    g_autofree char *text = could_be_separated(file) ? text_decode(file->bytes, NULL) : NULL;
    bool is_plain = parse_either(text, grid);
    g_autofree char *cells = is_plain ? NULL : spreadsheet_grid_cells(file);
    if (!is_plain && !parse_either(cells, grid))
        return false;
    grid->is_plain = is_plain;
    drop_counts(grid);
    return true;
}

void separated_grid_clear(separated_grid *grid)
{
    g_clear_pointer(&grid->cells, g_array_unref);
}

static bool is_separated(const bundle_file *file)
{
    g_auto(separated_grid) grid = {0};
    return separated_grid_read(file, &grid);
}

static bool claims_text(const bundle_file *file)
{
    return text_level_is_name(file->name) && is_separated(file);
}

static bool claims_csv(const bundle_file *file)
{
    return (name_has_ending(file->name, ".csv") || name_has_ending(file->name, ".tsv")) && is_separated(file);
}

static bool read_level(const bundle *files, const bundle_file *file, level_set *set, GError **error)
{
    g_auto(separated_grid) grid = {0};
    if (!separated_grid_read(file, &grid))
        return fail(error, ERROR_INPUT, "it is not a rectangle of cells");
    if (!grid.is_plain)
        level_set_note(set, "Titles, and a first row or column that only counts, were left out of the grids. Blank "
                            "cells are empty, and True is 1.");
    array cells = {2,
                   {grid.cells->len / grid.width, grid.width},
                   {grid.width, 1},
                   grid.cells->data,
                   array_double_at,
                   grid.has_characters};
    return array_add_levels(set, file->name, &cells, error);
}

static GBytes *rewrite(const bundle *files, level_set *set, const level *level, const uint8_t *tiles, GError **error)
{
    g_auto(separated_grid) grid = {0};
    separated_grid_read(level->file, &grid);
    if (!grid.is_plain)
        return fail_null(error, ERROR_INPUT,
                         "%s cannot be written back, as it has a title, a header, an index, blanks or words.",
                         level->file->name);
    const char *line_end = text_line_end(level->file);
    GString *text = g_string_new("");
    for (int y = 0; y < level->height; y++, g_string_append(text, line_end))
        for (int x = 0; x < level->width; x++)
            g_string_append(g_string_append_len(text, &grid.separator, x > 0), set->legend.tiles[*tiles++].name);
    return g_string_free_to_bytes(text);
}

const level_format SEPARATED_TEXT_FORMAT = {claims_text, read_level, RANK_MAP, rewrite, {"0", "1"}};
const level_format SEPARATED_CSV_FORMAT = {claims_csv, read_level, RANK_CSV, rewrite, {"0", "1"}};
