/* The toolkit's pictures in Lua. Whatever rf_fail would refuse is refused here first, as it must not jump over Lua. */
#include "sources/lua/libraries.h"
#include "toolkit/picture.h"

#define PICTURE_TYPE "rf.picture"

static rf_picture *sheet(lua_State *state)
{
    rf_picture *picture = handle_check(state, 1, PICTURE_TYPE);
    const json_t *shapes = json_object_get(picture->json, "shapes");
    if (!shapes || json_array_size(shapes) == PICTURE_MAX_SHAPES)
        luaL_error(state, "shapes can only be drawn on an rf.picture, and at most %d of them", PICTURE_MAX_SHAPES);
    return picture;
}

static double number(lua_State *state, int place)
{
    return luaL_checknumber(state, place);
}

static int new_picture(lua_State *state)
{
    double width = number(state, 1);
    double height = number(state, 2);
    luaL_argcheck(state, width > 0 && height > 0 && isfinite(width * height), 1, "a picture's sides must be above 0");
    uint32_t background = lua_isnoneornil(state, 3) ? 0xffffff : argument_as_colour(state, 3);
    handle_push(state, PICTURE_TYPE, rf_picture_new(script_sample(state), width, height, background));
    return 1;
}

/* rf.image(width, height, function(x, y) return colour end) */
static int new_image(lua_State *state)
{
    int width = argument_as_int(state, 1);
    int height = argument_as_int(state, 2);
    if (width < 1 || height < 1 || width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE)
        return luaL_error(state, "an image's side is 1 to %d pixels", PICTURE_MAX_SIDE);
    luaL_checktype(state, 3, LUA_TFUNCTION);
    uint32_t *colours = arena_new(&script_sample(state)->arena, uint32_t, width * height);
    for (int pixel = 0; pixel < width * height; pixel++) {
        lua_settop(state, 3);
        lua_pushvalue(state, 3);
        lua_pushinteger(state, pixel % width + 1);
        lua_pushinteger(state, pixel / width + 1);
        lua_call(state, 2, 1);
        colours[pixel] = argument_as_colour(state, 4);
    }
    handle_push(state, PICTURE_TYPE, rf_picture_of_pixels(script_sample(state), width, height, colours));
    return 1;
}

static int rectangle(lua_State *state)
{
    rf_draw_rectangle(sheet(state), number(state, 2), number(state, 3), number(state, 4), number(state, 5),
                      argument_as_colour(state, 6));
    return 0;
}

static int circle(lua_State *state)
{
    rf_draw_circle(sheet(state), number(state, 2), number(state, 3), number(state, 4), argument_as_colour(state, 5));
    return 0;
}

static int line(lua_State *state)
{
    rf_draw_line(sheet(state), number(state, 2), number(state, 3), number(state, 4), number(state, 5), number(state, 6),
                 argument_as_colour(state, 7));
    return 0;
}

static int polygon(lua_State *state)
{
    luaL_checktype(state, 2, LUA_TTABLE);
    int corners = (int)MIN(lua_rawlen(state, 2) / 2, PICTURE_MAX_SHAPES);
    double *numbers = arena_new(&script_sample(state)->arena, double, 2 * corners);
    for (int i = 0; i < 2 * corners; i++, lua_pop(state, 1)) {
        luaL_argcheck(state, lua_rawgeti(state, 2, i + 1) == LUA_TNUMBER, 2, "the corners are {x1, y1, x2, y2, ...}");
        numbers[i] = lua_tonumber(state, -1);
    }
    rf_draw_polygon(sheet(state), numbers, corners, argument_as_colour(state, 3));
    return 0;
}

static int text(lua_State *state)
{
    rf_draw_text(sheet(state), number(state, 2), number(state, 3), number(state, 4), luaL_checkstring(state, 5),
                 argument_as_colour(state, 6));
    return 0;
}

void library_add_pictures(lua_State *state)
{
    static const luaL_Reg METHODS[] = {{"rectangle", rectangle}, {"circle", circle}, {"line", line},
                                       {"polygon", polygon},     {"text", text},     {NULL, NULL}};
    static const luaL_Reg FUNCTIONS[] = {{"picture", new_picture}, {"image", new_image}, {NULL, NULL}};
    handle_define(state, PICTURE_TYPE, METHODS);
    luaL_setfuncs(state, FUNCTIONS, 0);
}

const rf_picture *value_to_picture(script *script, int place)
{
    lua_State *state = script->state;
    if (lua_isstring(state, place))
        return rf_picture_of_text(script->sample, "%s", lua_tostring(state, place));
    const rf_voxels *voxels = handle_test(state, place, VOXELS_TYPE);
    if (voxels)
        return rf_picture_of_voxels(script->sample, voxels);
    const rf_grid *grid = value_to_grid(script, place);
    return grid ? rf_picture_of_grid(script->sample, grid) : handle_test(state, place, PICTURE_TYPE);
}
