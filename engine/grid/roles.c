#include "grid/roles.h"

#include "base/error.h"

#include <string.h>

json_t *roles_parse(const char *text, GError **error)
{
    /* A tile may itself be a comma, an equals sign or a space. */
    g_autoptr(GRegex) pair =
        g_regex_new("\\G\\s*(\\w+)\\s*[=:]\\s*?( (?=,|$)|,(?=,|$)|[^\\s,][^,]*?)\\s*(?:,|$)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    json_auto_t *roles = json_object();
    int end = 0;
    for (g_regex_match(pair, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *role = g_match_info_fetch(match, 1);
        g_autofree char *name = g_match_info_fetch(match, 2);
        if (role_named(role) == PLAIN_ROLE)
            return fail_null(error, ERROR_INPUT, "\"%s\" is not a role. The roles are start, exit, key and door.",
                             role);
        if (json_get_integer(roles, name, role_named(role)) != role_named(role))
            return fail_null(error, ERROR_INPUT, "\"%s\" cannot have two roles.", name);
        json_object_set_new(roles, name, json_integer(role_named(role)));
        g_match_info_fetch_pos(match, 0, NULL, &end);
    }
    return text[end] ? fail_null(error, ERROR_INPUT,
                                 "Roles are written like start=@,exit=>,key=k,door=+ and not \"%.80s\".", text + end)
                     : json_incref(roles);
}

level_role roles_find(const json_t *roles, const char *name)
{
    return (level_role)json_get_integer(roles, name, role_named(name));
}

/* A script's or a program's legend has a place for every ASCII character, whether it has been seen or not. */
static int find_tile(const legend *legend, const char *name)
{
    for (int tile = 0; tile < LEGEND_TILES; tile++)
        if (strcmp(legend->tiles[tile].name, name) == 0)
            return tile;
    guint64 number;
    bool is_one = !*g_utf8_next_char(name);
    bool is_number = g_ascii_string_to_unsigned(name, 10, 0, LEGEND_TILES - 1, &number, NULL);
    gunichar glyph = is_number ? legend_plain()->tiles[number].glyph : is_one ? g_utf8_get_char(name) : 0;
    for (int tile = 0; tile < LEGEND_TILES; tile++) {
        const tile_kind *kind = &legend->tiles[tile];
        if ((kind->glyph == glyph && (*kind->name || glyph == (gunichar)tile)) ||
            (!is_one && g_ascii_strcasecmp(kind->name, name) == 0))
            return tile;
    }
    return -1;
}

bool roles_apply(const json_t *roles, legend *legend, GError **error)
{
    const char *name;
    json_t *role;
    const char *missing = NULL;
    for (int tile = 0; tile < LEGEND_TILES; tile++)
        legend->tiles[tile].role = role_named(legend->tiles[tile].name);
    json_object_foreach((json_t *)roles, name, role) {
        int tile = find_tile(legend, name);
        legend->has_locked_doors |= json_integer_value(role) == DOOR_ROLE;
        if (tile < 0) {
            missing = name;
            continue;
        }
        legend->tiles[tile].role = (uint8_t)json_integer_value(role);
        if (!*legend->tiles[tile].name)
            g_unichar_to_utf8(legend->tiles[tile].glyph, legend->tiles[tile].name);
    }
    return !missing ||
           fail(error, ERROR_INPUT, "The option \"roles\" names the tile \"%s\", which was not found.", missing);
}

bool legend_has_role(const legend *legend, level_role role)
{
    for (int tile = 0; tile < LEGEND_TILES; tile++)
        if (legend->tiles[tile].role == role)
            return true;
    return false;
}
