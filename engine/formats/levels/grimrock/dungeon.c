#include "formats/levels/grimrock/dungeon.h"

#include "base/error.h"

/* Brackets are matched and the tokens end with TOKEN_END, so looking one past any other token is safe. */

static void clear_object(void *data)
{
    g_free(((dungeon_object *)data)->name);
}

static void clear_level(void *data)
{
    dungeon_level *level = data;
    g_free(level->name);
    g_ptr_array_unref(level->tile_names);
    g_array_unref(level->objects);
}

void dungeon_clear(dungeon *dungeon)
{
    g_clear_pointer(&dungeon->tokens, g_array_unref);
    g_clear_pointer(&dungeon->levels, g_array_unref);
    g_clear_pointer(&dungeon->arrivals, g_array_unref);
}

int layer_value(const token *layer, int cell)
{
    int value = 0;
    token_integer(layer_token(layer, cell), &value);
    return value;
}

static bool read_tile_list(dungeon_level *level, const token *at, GError **error)
{
    for (; !token_closes(at); at += token_is(at + 1, ",") ? 2 : 1) {
        if (at->kind != TOKEN_STRING)
            return fail(error, ERROR_INPUT, "line %d should have a tile's name in quotes", at->line);
        g_ptr_array_add(level->tile_names, token_text(at));
        level->last_tile_name = at;
    }
    return true;
}

static bool read_map(dungeon *dungeon, const token *brace, GError **error)
{
    dungeon_level blank = {.line = brace->line,
                           .tile_names = g_ptr_array_new_with_free_func(g_free),
                           .objects = g_array_new(false, false, sizeof(dungeon_object))};
    g_array_set_clear_func(blank.objects, clear_object);
    g_array_append_val(dungeon->levels, blank);
    dungeon_level *level = &g_array_index(dungeon->levels, dungeon_level, dungeon->levels->len - 1);
    const token *name = token_field(brace, "name");
    level->name = name->kind == TOKEN_STRING ? token_text(name) : g_strdup_printf("Level %u", dungeon->levels->len);
    token_integer(token_field(brace, "width"), &level->width);
    token_integer(token_field(brace, "height"), &level->height);
    const token *tiles = token_field(brace, "tiles");
    if (token_is(tiles, "{") && !read_tile_list(level, tiles + 1, error))
        return false;
    return (grid_size_is_allowed(level->width, level->height) && level->tile_names->len > 0) ||
           fail(error, ERROR_INPUT, "the newMap on line %d needs a width, a height and a list of tiles", level->line);
}

static bool read_layer(dungeon_level *level, const token *name, GError **error)
{
    bool is_tiles = token_is(name, "\"tiles\"") || token_is(name, "'tiles'");
    if (!is_tiles && !token_is(name, "\"floor_elevation\""))
        return true;
    if (!token_is(name + 1, ",") || !token_is(name + 2, "{"))
        return fail(error, ERROR_INPUT, "the loadLayer on line %d needs a list of numbers", name->line);
    int count = 0;
    for (const token *at = name + 3; !token_closes(at); at += token_closes(at + 1) ? 1 : 2, count++) {
        int value;
        if (!token_integer(at, &value) || !(token_is(at + 1, ",") || token_closes(at + 1)))
            return fail(error, ERROR_INPUT, "line %d should have whole numbers with commas between them", at->line);
        if (is_tiles && (value < 1 || value > (int)level->tile_names->len))
            return fail(error, ERROR_INPUT, "line %d uses tile %d, but the level lists %u", at->line, value,
                        level->tile_names->len);
    }
    *(is_tiles ? &level->tiles : &level->elevations) = name + 3;
    return count == level->width * level->height ||
           fail(error, ERROR_INPUT, "the layer on line %d has %d cells, but the level is %d by %d", name->line, count,
                level->width, level->height);
}

/* "4,11,1" */
static bool read_three(const token *at, int *first, int *second, int *third)
{
    return token_integer(at, first) && token_is(at + 1, ",") && token_integer(at + 2, second) &&
           token_is(at + 3, ",") && token_integer(at + 4, third);
}

static bool read_spawn(dungeon_level *level, const token *name, GError **error)
{
    dungeon_object object;
    if (name->kind != TOKEN_STRING || !token_is(name + 1, ",") ||
        !read_three(name + 2, &object.cell.x, &object.cell.y, &object.facing))
        return fail(error, ERROR_INPUT, "the spawn on line %d needs a name, then x, y and a facing", name->line);
    object.name = token_text(name);
    g_array_append_val(level->objects, object);
    return true;
}

static bool read_call(dungeon *dungeon, const token *name, bool is_method, GError **error)
{
    dungeon_arrival arrival;
    if (token_is(name, "setTeleportTarget") && read_three(name + 2, &arrival.level, &arrival.cell.x, &arrival.cell.y))
        g_array_append_val(dungeon->arrivals, arrival);
    if (is_method)
        return true;
    if (token_is(name, "mapDesc"))
        return fail(error, ERROR_INPUT, "it is a Legend of Grimrock 1 dungeon (line %d), and only Grimrock 2 is read",
                    name->line);
    if (token_is(name, "newMap"))
        return read_map(dungeon, token_table_argument(name), error);
    bool is_layer = token_is(name, "loadLayer");
    if (dungeon->levels->len == 0 || !(is_layer || token_is(name, "spawn")))
        return true;
    dungeon_level *level = &g_array_index(dungeon->levels, dungeon_level, dungeon->levels->len - 1);
    return (is_layer ? read_layer : read_spawn)(level, name + 2, error);
}

bool dungeon_parse(dungeon *parsed, GBytes *bytes, GError **error)
{
    *parsed = (dungeon){tokens_read(bytes, error), g_array_new(false, false, sizeof(dungeon_level)),
                        g_array_new(false, false, sizeof(dungeon_arrival))};
    g_array_set_clear_func(parsed->levels, clear_level);
    if (!parsed->tokens)
        return false;
    bool is_method = false;
    for (const token *at = &g_array_index(parsed->tokens, token, 0); at->kind != TOKEN_END; at = token_past(at)) {
        if (at->kind == TOKEN_NAME && token_opens(at + 1) && !read_call(parsed, at, is_method, error))
            return false;
        is_method = token_is(at, ":") || token_is(at, ".");
    }
    for (guint i = 0; i < parsed->levels->len; i++) {
        const dungeon_level *level = &g_array_index(parsed->levels, dungeon_level, i);
        if (!level->tiles)
            return fail(error, ERROR_INPUT, "the level that begins on line %d has no layer of tiles", level->line);
    }
    return parsed->levels->len > 0 || fail(error, ERROR_INPUT, "it has no newMap, and so no level");
}
