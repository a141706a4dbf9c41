#include "colleague/draft.h"

#include "base/error.h"
#include "colleague/routes.h"
#include "grid/legend.h"

#include <string.h>

enum { WALL = '#', FLOOR = '.', START = 'S', EXIT = 'E', MARK = 'x', FEWEST_CELLS_FOR_ENDS = 8 };

bool draft_blank(draft *blank, gint64 width, gint64 height, GError **error)
{
    if (MIN(width, height) < CELL_SET_MIN_SIDE || MAX(width, height) > CELL_SET_MAX_SIDE)
        return fail(error, ERROR_INPUT, "This map is %ld by %ld, and the map editor takes %d to %d cells a side.",
                    width, height, CELL_SET_MIN_SIDE, CELL_SET_MAX_SIDE);
    cell_set empty = {.width = (int)width, .height = (int)height};
    *blank = (draft){empty, empty, NOWHERE, NOWHERE};
    return true;
}

static const char *row_text(const json_t *rows, int y)
{
    const char *text = json_string_value(json_array_get(rows, (size_t)y));
    return text ? text : "";
}

static bool check_rows(const json_t *rows, const cell_set *like, const char *glyphs, const char *what, GError **error)
{
    if (json_array_size(rows) != (size_t)like->height)
        return fail(error, ERROR_INPUT, "\"%s\" has %zu rows, and the map has %d.", what, json_array_size(rows),
                    like->height);
    for (int y = 0; y < like->height; y++)
        if (strspn(row_text(rows, y), glyphs) != (size_t)like->width || row_text(rows, y)[like->width])
            return fail(error, ERROR_INPUT, "Row %d of \"%s\" must be %d characters, each one of %s", y + 1, what,
                        like->width, glyphs);
    return true;
}

bool marks_from_json(cell_set *marks, const cell_set *like, const json_t *rows, const char *what, GError **error)
{
    *marks = cell_set_none(like);
    if (json_array_size(rows) == 0)
        return true;
    if (!check_rows(rows, like, ".x", what, error))
        return false;
    for (int y = 0; y < like->height; y++)
        for (int x = 0; x < like->width; x++)
            cell_set_put(marks, (rf_point){x, y}, row_text(rows, y)[x] == MARK);
    return true;
}

static void put_glyph(draft *draft, rf_point cell, char glyph)
{
    cell_set_put(&draft->floor, cell, glyph != WALL);
    if (glyph == START || cells_apart(cell, draft->start) == 0)
        draft->start = glyph == START ? cell : NOWHERE;
    if (glyph == EXIT || cells_apart(cell, draft->exit) == 0)
        draft->exit = glyph == EXIT ? cell : NOWHERE;
}

bool draft_from_json(draft *read, const json_t *json, GError **error)
{
    const json_t *rows = json_object_get(json, "rows");
    if (!draft_blank(read, (gint64)strlen(row_text(rows, 0)), (gint64)json_array_size(rows), error) ||
        !check_rows(rows, &read->floor, "#.SE", "rows", error))
        return false;
    for (int y = 0; y < read->floor.height; y++)
        for (int x = 0; x < read->floor.width; x++)
            put_glyph(read, (rf_point){x, y}, row_text(rows, y)[x]);
    return marks_from_json(&read->locks, &read->floor, json_object_get(json, "locks"), "locks", error);
}

static char glyph_for_open_tile(const char *name)
{
    if (g_str_equal(name, "S") || g_ascii_strcasecmp(name, "start") == 0)
        return START;
    return g_str_equal(name, "E") || g_ascii_strcasecmp(name, "exit") == 0 ? EXIT : FLOOR;
}

bool tile_name_is_an_end(const char *name)
{
    return glyph_for_open_tile(name) != FLOOR;
}

void draft_put_tile(draft *draft, rf_point cell, const char *name, bool solid)
{
    put_glyph(draft, cell, solid ? WALL : glyph_for_open_tile(name));
}

static const json_t *tile_with_glyph(const json_t *legend, gunichar glyph)
{
    for (size_t i = 0; i < json_array_size(legend); i++)
        if (g_utf8_get_char(json_get_text(json_array_get(legend, i), "glyph", "")) == glyph)
            return json_array_get(legend, i);
    return NULL;
}

bool draft_from_picture(draft *read, const json_t *picture, GError **error)
{
    const json_t *rows = json_object_get(picture, "rows");
    if (!json_is_array(rows))
        return fail(error, ERROR_INPUT, "Only a grid can be edited as a map.");
    if (!draft_blank(read, g_utf8_strlen(row_text(rows, 0), -1), (gint64)json_array_size(rows), error))
        return false;
    for (int y = 0; y < read->floor.height; y++) {
        const char *at = row_text(rows, y);
        for (int x = 0; *at && x < read->floor.width; x++, at = g_utf8_next_char(at)) {
            const json_t *tile = tile_with_glyph(json_object_get(picture, "legend"), g_utf8_get_char(at));
            draft_put_tile(read, (rf_point){x, y}, json_get_text(tile, "name", ""), json_get_flag(tile, "solid"));
        }
    }
    return true;
}

static json_t *spell(const cell_set *cells, char present, char absent, rf_point start, rf_point exit)
{
    json_t *rows = json_array();
    char text[CELL_SET_MAX_SIDE];
    for (int y = 0; y < cells->height; y++) {
        for (int x = 0; x < cells->width; x++)
            text[x] = cell_set_has(cells, (rf_point){x, y}) ? present : absent;
        if (start.y == y)
            text[start.x] = START;
        if (exit.y == y)
            text[exit.x] = EXIT;
        json_array_append_new(rows, json_stringn(text, (size_t)cells->width));
    }
    return rows;
}

json_t *draft_rows(const draft *draft, const cell_set *floor)
{
    return spell(floor, FLOOR, WALL, draft->start, draft->exit);
}

json_t *marks_to_json(const cell_set *marks)
{
    return spell(marks, MARK, '.', NOWHERE, NOWHERE);
}

json_t *draft_to_json(const draft *draft)
{
    return json_pack("{s:o, s:o}", "rows", draft_rows(draft, &draft->floor), "locks", marks_to_json(&draft->locks));
}

static bool apply_edit(draft *draft, json_t *edit)
{
    static const struct {
        const char *name;
        char glyph;
    } TILES[] = {{"wall", WALL}, {"floor", FLOOR}, {"start", START}, {"exit", EXIT}};
    rf_point cell;
    const char *what;
    if (json_unpack(edit, "[i, i, s!]", &cell.x, &cell.y, &what) != 0 || !cell_set_covers(&draft->floor, cell))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(TILES); i++)
        if (g_str_equal(what, TILES[i].name)) {
            put_glyph(draft, cell, TILES[i].glyph);
            return true;
        }
    cell_set_put(&draft->locks, cell, g_str_equal(what, "lock"));
    return g_str_equal(what, "lock") || g_str_equal(what, "unlock");
}

bool draft_edit(draft *draft, const json_t *edits, GError **error)
{
    for (size_t i = 0; i < json_array_size(edits); i++)
        if (!apply_edit(draft, json_array_get(edits, i)))
            return fail(error, ERROR_INPUT,
                        "Edit %zu must be [x, y, what]: a cell of this %d by %d map, counted from 0, and one of wall, "
                        "floor, start, exit, lock and unlock.",
                        i + 1, draft->floor.width, draft->floor.height);
    return true;
}

static rf_point cell_in_largest_region(const cell_set *floor)
{
    cell_set remaining = *floor;
    rf_point best = NOWHERE;
    int most = 0;
    for (rf_point cell; cell_set_first(&remaining, &cell);) {
        int size = walk_take_region(&remaining, cell, NULL);
        if (size > most) {
            most = size;
            best = cell;
        }
    }
    return best;
}

static rf_point far_end(const cell_set *floor, rf_point cell)
{
    rf_point end = cell.x < 0 ? cell : walk_farthest(floor, cell);
    if (cells_apart(end, cell) > 0)
        return end;
    end = cell_in_largest_region(floor);
    return end.x < 0 ? end : walk_farthest(floor, end);
}

/* On the floor, if there is some to speak of, since an assumed end should not dig. Otherwise in unlocked rock. */
static rf_point far_from(const draft *draft, rf_point cell)
{
    cell_set ground = draft->floor;
    if (cell_set_count(&ground) < FEWEST_CELLS_FOR_ENDS) {
        cell_set rock = cell_set_none(&ground);
        cell_set_put_box(&rock, box_grown((box){0, 0, rock.width, rock.height}, -1), true);
        rock = cell_set_without(&rock, &draft->locks);
        ground = cell_set_either(&ground, &rock);
    }
    rf_point end = far_end(&ground, cell);
    return cells_apart(end, cell) > 0 ? end : NOWHERE;
}

void draft_assume_ends(draft *draft)
{
    if (draft->start.x < 0)
        draft->start = far_from(draft, draft->exit);
    if (draft->exit.x < 0)
        draft->exit = far_from(draft, draft->start);
    cell_set_put(&draft->floor, draft->start, true);
    cell_set_put(&draft->floor, draft->exit, true);
}

json_t *rows_to_picture(const json_t *rows)
{
    return json_pack("{s:s, s:O, s:[o, o, {s:s, s:s, s:b}, {s:s, s:s, s:b}]}", "kind", "grid", "rows", rows, "legend",
                     legend_tile_to_json(legend_plain(), RF_FLOOR), legend_tile_to_json(legend_plain(), RF_WALL),
                     "name", "start", "glyph", "S", "solid", false, "name", "exit", "glyph", "E", "solid", false);
}
