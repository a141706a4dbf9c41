/* Text levels: one character a cell, top row first, one level a file. */
#include "formats/levels/text.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/levels/layers.h"

#include <string.h>

typedef struct line {
    const char *start;
    size_t length;  /* in bytes */
    size_t trimmed; /* the same, less any blanks at the end */
} line;

bool file_is_about_the_folder(const char *name)
{
    g_autofree char *base_name = g_path_get_basename(name);
    static const char *const NAMES[] = {"readme", "read me", "license", "licence", "copying", "changelog", "credits"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (g_ascii_strncasecmp(base_name, NAMES[i], strlen(NAMES[i])) == 0)
            return true;
    return false;
}

bool text_level_is_name(const char *name)
{
    static const char *const ENDINGS[] = {".txt", ".lvl", ".lev", ".level", ".map"};
    g_autofree char *base_name = g_path_get_basename(name);
    bool plausible = strchr(base_name, '.') == NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++)
        plausible = plausible || name_has_ending(base_name, ENDINGS[i]);
    return plausible && !file_is_about_the_folder(name);
}

static bool claims(const bundle_file *file)
{
    return text_level_is_name(file->name);
}

const char *text_line_end(const bundle_file *file)
{
    if (file_contains(file, "\r\n"))
        return "\r\n";
    return file_contains(file, "\r") ? "\r" : "\n";
}

bool text_line_is_size(const char *text, long width, long height)
{
    if (!g_ascii_isdigit(*text))
        return false;
    char *end;
    long one = strtol(text, &end, 10);
    end += strspn(end, " ,x\t");
    long other = g_ascii_isdigit(*end) ? strtol(end, &end, 10) : 0;
    end += strspn(end, " \t");
    return (!*end || *end == '\n') && ((one == width && other == height) || (one == height && other == width));
}

static GArray *split_lines(const char *text)
{
    GArray *lines = g_array_new(false, false, sizeof(line));
    while (*text) {
        line next = {.start = text, .length = strcspn(text, "\n")};
        next.trimmed = next.length;
        while (next.trimmed > 0 && g_ascii_isspace(text[next.trimmed - 1]))
            next.trimmed--;
        g_array_append_val(lines, next);
        text += next.length + (text[next.length] == '\n');
    }
    return lines;
}

/* Where the space is a tile, blanks at the end of a line are cells. Anywhere else they are litter. */
static void drop_litter(GArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        if (memchr(g_array_index(lines, line, i).start, ' ', g_array_index(lines, line, i).trimmed))
            return;
    for (guint i = 0; i < lines->len; i++)
        g_array_index(lines, line, i).length = g_array_index(lines, line, i).trimmed;
}

/* Nearly every row is ASCII, which is counted eight bytes at a time. */
static long cells_in(const line *row)
{
    size_t ascii = 0;
    for (uint64_t bytes; ascii + sizeof bytes <= row->length; ascii += sizeof bytes) {
        memcpy(&bytes, row->start + ascii, sizeof bytes);
        if (bytes & 0x8080808080808080)
            break;
    }
    return (long)ascii + g_utf8_strlen(row->start + ascii, (gssize)(row->length - ascii));
}

static bool check_rectangle(const line *lines, guint first, guint end, GError **error)
{
    long width = cells_in(&lines[first]);
    for (guint i = first; i < end; i++) {
        if (lines[i].length == 0)
            return fail(error, ERROR_INPUT, "line %u is empty; if it parts two levels, put each in a file of its own",
                        i + 1);
        if (cells_in(&lines[i]) != width)
            return fail(error, ERROR_INPUT,
                        "line %u has %ld characters but line %u has %ld, and a level is a rectangle", i + 1,
                        cells_in(&lines[i]), first + 1, width);
    }
    return true;
}

static bool read_cells(level_set *set, const line *rows, level *level, GError **error)
{
    uint8_t ascii_tiles[0x80] = {0};
    uint8_t *cell = level->tiles;
    for (int y = 0; y < level->height; y++)
        for (const char *at = rows[y].start, *end = at + rows[y].length; at < end; at++) {
            bool is_ascii = (unsigned char)*at < sizeof ascii_tiles;
            int tile = is_ascii ? ascii_tiles[(int)*at] : 0;
            if (tile == 0) {
                char name[8] = "";
                tile = level_set_tile(set, g_utf8_strncpy(name, at, 1), error);
                if (tile < 0)
                    return false;
                if (is_ascii)
                    ascii_tiles[(int)*at] = (uint8_t)tile;
                at += strlen(name) - 1;
            }
            *cell++ = (uint8_t)tile;
        }
    return true;
}

static bool read_level(const bundle *files, const bundle_file *file, level_set *set, GError **error)
{
    g_autofree char *text = text_decode(file->bytes, error);
    if (!text)
        return false;
    g_autoptr(GArray) all_lines = split_lines(text);
    drop_litter(all_lines);
    const line *lines = (const line *)(void *)all_lines->data;
    guint first = 0;
    guint end = all_lines->len;
    while (first < end && lines[first].length == 0)
        first++;
    while (first < end && lines[end - 1].length == 0)
        end--;
    if (first == end)
        return fail(error, ERROR_INPUT, "it is empty");
    if (end - first > 2 && cells_in(&lines[first]) != cells_in(&lines[first + 1]) &&
        text_line_is_size(lines[first].start, cells_in(&lines[first + 1]), end - first - 1))
        first++;
    if (end - first == 1)
        return fail(error, ERROR_INPUT, "it has only one line, and a level has a line for each row");
    if (!check_rectangle(lines, first, end, error))
        return false;
    level *level = level_set_add(set, file->name, cells_in(&lines[first]), end - first, error);
    if (!level || !read_cells(set, lines + first, level, error))
        return false;
    level_set_explain_solidity(set, NULL);
    return true;
}

static GBytes *rewrite(const bundle *files, level_set *set, const level *level, const uint8_t *tiles, GError **error)
{
    const char *line_end = text_line_end(level->file);
    GString *text = g_string_new("");
    g_autofree char *was = text_decode(level->file->bytes, NULL);
    if (was && text_line_is_size(was, level->width, level->height) && strcspn(was, "\n") != (size_t)level->width)
        g_string_append(g_string_append_len(text, was, (gssize)strcspn(was, "\n")), line_end);
    for (int y = 0; y < level->height; y++, g_string_append(text, line_end))
        for (int x = 0; x < level->width; x++)
            g_string_append_unichar(text, set->legend.tiles[*tiles++].glyph);
    return g_string_free_to_bytes(text);
}

const level_format TEXT_LEVEL_FORMAT = {claims, read_level, .rewrite = rewrite, .plain_tiles = {".", "#"}};
