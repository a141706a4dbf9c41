/* The toolkit's grid in Lua. It also reads as a list of rows of text, so one metric serves either form of content. */
#include "grid/glyphs.h"
#include "sources/lua/libraries.h"

static rf_grid *self(lua_State *state)
{
    return handle_check(state, 1, GRID_TYPE);
}

static rf_point point_at(lua_State *state, int place)
{
    return (rf_point){argument_as_int(state, place) - 1, argument_as_int(state, place + 1) - 1};
}

/* A tile's number, or its character. */
static int tile_at(lua_State *state, int place, const rf_grid *grid)
{
    if (lua_type(state, place) != LUA_TSTRING) {
        int tile = argument_as_int(state, place);
        luaL_argcheck(state, tile >= 0 && tile < LEGEND_TILES, place, "there is no such tile");
        return tile;
    }
    gunichar glyph = g_utf8_get_char_validated(lua_tostring(state, place), -1);
    int tile = glyphs_find(grid->legend, glyph);
    /* A grid that was read from a file numbers its tiles in its own way. */
    if (tile < 0 || grid->legend->tiles[tile].glyph != glyph || !*grid->legend->tiles[tile].name)
        for (int each = 0; each < LEGEND_TILES; each++)
            if (grid->legend->tiles[each].glyph == glyph && *grid->legend->tiles[each].name)
                return each;
    luaL_argcheck(state, tile >= 0, place, "declare this tile with rf.tile first");
    return tile;
}

static int give_self(lua_State *state)
{
    lua_settop(state, 1);
    return 1;
}

static int new_grid(lua_State *state)
{
    int width = argument_as_int(state, 1);
    int height = argument_as_int(state, 2);
    if (!grid_size_is_allowed(width, height))
        return luaL_error(state, "a grid cannot be %d by %d: a side is 1 to %d cells, and a grid at most %d cells",
                          width, height, GRID_MAX_SIDE, GRID_MAX_CELLS);
    handle_push(state, GRID_TYPE,
                grid_new(&script_sample(state)->arena, &script_of(state)->source->legend, width, height));
    return 1;
}

static int copy(lua_State *state)
{
    handle_push(state, GRID_TYPE, rf_grid_copy(self(state)));
    return 1;
}

static int get(lua_State *state)
{
    rf_point cell = point_at(state, 2);
    lua_pushinteger(state, rf_grid_get(self(state), cell.x, cell.y));
    return 1;
}

static int is_solid(lua_State *state)
{
    rf_point cell = point_at(state, 2);
    lua_pushboolean(state, rf_grid_is_solid(self(state), cell.x, cell.y));
    return 1;
}

static int set(lua_State *state)
{
    rf_grid *grid = self(state);
    rf_point cell = point_at(state, 2);
    rf_grid_set(grid, cell.x, cell.y, tile_at(state, 4, grid));
    return give_self(state);
}

static int fill(lua_State *state)
{
    rf_point corner = point_at(state, 2);
    rf_grid_fill(self(state), corner.x, corner.y, argument_as_int(state, 4), argument_as_int(state, 5),
                 tile_at(state, 6, self(state)));
    return give_self(state);
}

static int count(lua_State *state)
{
    const rf_grid *grid = self(state);
    int tile = tile_at(state, 2, grid);
    /* A character that a set of levels does not have must not be counted as whichever tile has its code. */
    bool is_absent =
        lua_type(state, 2) == LUA_TSTRING && grid->legend->tiles[tile].glyph != g_utf8_get_char(lua_tostring(state, 2));
    lua_pushinteger(state, is_absent ? 0 : rf_grid_count(grid, tile));
    return 1;
}

static int scatter(lua_State *state)
{
    rf_grid_scatter(script_sample(state), self(state), luaL_checknumber(state, 2));
    return give_self(state);
}

static int step(lua_State *state)
{
    rf_grid_step(self(state), argument_as_int(state, 2), argument_as_int(state, 3));
    return give_self(state);
}

static int keep_largest_region(lua_State *state)
{
    rf_grid_keep_largest_region(self(state));
    return give_self(state);
}

/* A number a cell as rows[y][x], with nil where there is none. */
static void push_marks(lua_State *state, const rf_grid *grid, const int *marks, int first)
{
    lua_createtable(state, grid->height, 0);
    for (int y = 0; y < grid->height; y++) {
        lua_createtable(state, grid->width, 0);
        for (int x = 0; x < grid->width; x++, marks++)
            if (*marks >= 0) {
                lua_pushinteger(state, *marks + first);
                lua_rawseti(state, -2, x + 1);
            }
        lua_rawseti(state, -2, y + 1);
    }
}

static int regions(lua_State *state)
{
    int total;
    push_marks(state, self(state), rf_grid_regions(self(state), &total), 1);
    lua_pushinteger(state, total);
    return 2;
}

static int distances(lua_State *state)
{
    push_marks(state, self(state), rf_grid_distances(self(state), point_at(state, 2)), 0);
    return 1;
}

static int path(lua_State *state)
{
    int length;
    const rf_point *cells = rf_grid_path(self(state), point_at(state, 2), point_at(state, 4), &length);
    if (!cells)
        return 0;
    lua_createtable(state, length, 0);
    for (int i = 0; i < length; i++) {
        lua_createtable(state, 0, 2);
        lua_pushinteger(state, cells[i].x + 1);
        lua_setfield(state, -2, "x");
        lua_pushinteger(state, cells[i].y + 1);
        lua_setfield(state, -2, "y");
        lua_rawseti(state, -2, i + 1);
    }
    return 1;
}

static int height(lua_State *state)
{
    lua_pushinteger(state, self(state)->height);
    return 1;
}

static int push_row(lua_State *state, const rf_grid *grid, int y)
{
    if (y < 0 || y >= grid->height)
        return 0;
    luaL_Buffer row;
    luaL_buffinit(state, &row);
    for (int x = 0; x < grid->width; x++)
        luaL_addsize(&row, (size_t)g_unichar_to_utf8(grid->legend->tiles[rf_grid_get(grid, x, y)].glyph,
                                                     luaL_prepbuffsize(&row, 6)));
    luaL_pushresult(&row);
    return 1;
}

static int look_up(lua_State *state)
{
    if (lua_type(state, 2) == LUA_TNUMBER)
        return push_row(state, self(state), argument_as_int(state, 2) - 1);
    lua_getmetatable(state, 1);
    lua_pushvalue(state, 2);
    if (lua_rawget(state, -2) != LUA_TNIL)
        return 1;
    const char *name = luaL_checkstring(state, 2);
    if (!g_str_equal(name, "width") && !g_str_equal(name, "height"))
        return luaL_error(state, "a grid has no \"%s\"", name);
    lua_pushinteger(state, *name == 'w' ? self(state)->width : self(state)->height);
    return 1;
}

void library_add_grids(lua_State *state)
{
    static const luaL_Reg METHODS[] = {
        {"copy", copy},
        {"get", get},
        {"set", set},
        {"is_solid", is_solid},
        {"fill", fill},
        {"count", count},
        {"scatter", scatter},
        {"step", step},
        {"keep_largest_region", keep_largest_region},
        {"regions", regions},
        {"distances", distances},
        {"path", path},
        {"__len", height},
        {"__index", look_up},
        {NULL, NULL},
    };
    handle_define(state, GRID_TYPE, METHODS);
    lua_pushcfunction(state, new_grid);
    lua_setfield(state, -2, "grid");
    lua_pushinteger(state, RF_FLOOR);
    lua_setfield(state, -2, "FLOOR");
    lua_pushinteger(state, RF_WALL);
    lua_setfield(state, -2, "WALL");
}
