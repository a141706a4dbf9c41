#include "analyses/checking/pictures.h"

#include "formats/writers/drawing.h"
#include "grid/grid.h"

#include <string.h>

enum { MOST_PRINTED_LINES = 60, MOST_PRINTED_COLUMNS = 160 };

static size_t width_of(const json_t *picture)
{
    return (size_t)g_utf8_strlen(json_string_value(json_array_get(json_object_get(picture, "rows"), 0)) ?: "", -1);
}

double picture_size(const json_t *picture)
{
    if (json_object_get(picture, "rows"))
        return (double)(width_of(picture) * json_array_size(json_object_get(picture, "rows")));
    if (json_object_get(picture, "nodes"))
        return (double)json_array_size(json_object_get(picture, "nodes"));
    return json_get_number(picture, "width", NAN) * json_get_number(picture, "height", NAN);
}

static json_t *runs_of(const bool *is_marked, size_t cells)
{
    json_t *runs = json_array();
    for (size_t first = 0, end = 1; first < cells; first = end++) {
        while (end < cells && is_marked[end] == is_marked[first])
            end++;
        if (is_marked[first]) {
            json_array_append_new(runs, json_integer((json_int_t)first));
            json_array_append_new(runs, json_integer((json_int_t)(end - first)));
        }
    }
    return runs;
}

static const json_t *tile_at(const drawing *drawn, size_t cell)
{
    return json_array_get(drawn->legend, drawn->cells[cell]);
}

void picture_mark_regions(json_t *picture)
{
    g_auto(drawing) drawn = {0};
    if (!json_object_get(picture, "rows") || json_object_get(picture, "unreachable") ||
        !drawing_from_picture(picture, &drawn, NULL))
        return;
    size_t cells = drawn.width * drawn.height;
    g_auto(arena) scratch = {0};
    uint8_t *tiles = arena_alloc(&scratch, cells);
    for (size_t cell = 0; cell < cells; cell++)
        tiles[cell] = json_get_flag(tile_at(&drawn, cell), "solid");
    rf_grid *grid = grid_from_tiles(&scratch, legend_plain(), (int)drawn.width, (int)drawn.height, tiles);
    rf_grid_keep_largest_region(grid);
    const uint8_t *kept = grid_tiles(grid);
    bool *is_cut_off = arena_new(&scratch, bool, cells);
    for (size_t cell = 0; cell < cells; cell++)
        is_cut_off[cell] = kept[cell] != tiles[cell];
    json_object_set_new(picture, "unreachable", runs_of(is_cut_off, cells));
}

void picture_mark_differences(json_t *one, json_t *other)
{
    g_auto(drawing) first = {0};
    g_auto(drawing) second = {0};
    if (!json_object_get(one, "rows") || !json_object_get(other, "rows") || !drawing_from_picture(one, &first, NULL) ||
        !drawing_from_picture(other, &second, NULL) || first.width != second.width || first.height != second.height)
        return;
    size_t cells = first.width * first.height;
    g_autofree bool *differs = g_new(bool, cells);
    for (size_t cell = 0; cell < cells; cell++)
        differs[cell] = !json_equal(json_object_get(tile_at(&first, cell), "glyph"),
                                    json_object_get(tile_at(&second, cell), "glyph"));
    json_object_set_new(one, "differing", runs_of(differs, cells));
    json_copy_member(other, one, "differing");
}

static void mark_runs(char *marks, size_t cells, const json_t *runs, char mark)
{
    for (size_t i = 0; i < json_array_size(runs); i += 2) {
        size_t first = (size_t)json_integer_value(json_array_get(runs, i));
        for (size_t cell = first;
             cell < cells && cell - first < (size_t)json_integer_value(json_array_get(runs, i + 1)); cell++)
            marks[cell] = mark;
    }
}

static void print_grid(const json_t *picture, const char *indent, GString *text)
{
    const json_t *rows = json_object_get(picture, "rows");
    size_t width = width_of(picture);
    size_t cells = width * json_array_size(rows);
    if (width > MOST_PRINTED_COLUMNS || json_array_size(rows) > MOST_PRINTED_LINES)
        return;
    g_autofree char *marks = g_malloc0(cells + 1);
    bool shows_changes = json_object_get(picture, "differing") != NULL;
    mark_runs(marks, cells, json_object_get(picture, shows_changes ? "differing" : "unreachable"),
              shows_changes ? '!' : '?');
    bool has_marks = false;
    for (size_t y = 0; y < json_array_size(rows); y++) {
        const char *at = json_string_value(json_array_get(rows, y)) ?: "";
        g_string_append(text, indent);
        for (size_t x = 0; *at && x < width; x++, at = g_utf8_next_char(at)) {
            char mark = marks[y * width + x];
            has_marks |= mark != '\0';
            g_string_append_unichar(text, mark && (shows_changes || strchr(". -0", *at)) ? (gunichar)mark
                                                                                         : g_utf8_get_char(at));
        }
        g_string_append_c(text, '\n');
    }
    if (has_marks)
        g_string_append_printf(text, "%s%s\n", indent,
                               shows_changes ? "! marks the cells that differ"
                                             : "? marks floor that cannot be reached");
}

void picture_print(const json_t *picture, const char *indent, GString *text)
{
    if (json_object_get(picture, "rows")) {
        print_grid(picture, indent, text);
        return;
    }
    g_autofree char *record = json_dumps(json_object_get(picture, "value"), JSON_REAL_PRECISION(6));
    const char *shown = record ?: json_get_text(picture, "text", NULL);
    g_auto(GStrv) lines = shown ? g_strsplit(shown, "\n", MOST_PRINTED_LINES) : NULL;
    for (char **line = lines; line && *line; line++)
        g_string_append_printf(text, "%s%.*s\n", indent,
                               (int)MIN(strcspn(*line, "\n"), (size_t)4 * MOST_PRINTED_COLUMNS), *line);
}
