#include "sources/level_maps.h"

#include "base/error.h"
#include "colleague/draft.h"
#include "colleague/routes.h"
#include "formats/writers/level_files.h"

#include <math.h>
#include <string.h>

/* A tile is rare if the commonest of its sort is this many times as common. */
enum { COMMON_ONE_IN = 5 };

/* Two caves that have nothing to do with each other share about 0.4 of their floor. */
static const double LEAST_LIKENESS = 0.7;

static rf_point cell_at(const level *level, int index)
{
    return (rf_point){index % level->width, index / level->width};
}

static level_marks marks_at(const level *level, int index)
{
    return level->marks ? level->marks[index] : 0;
}

/* The first floor cell with any of these marks, other than the start, that lies `within`. */
static rf_point find_marked(const level *level, const draft *map, const cell_set *within, level_marks marks)
{
    for (int i = 0; i < level->width * level->height; i++)
        if ((marks_at(level, i) & marks) && cell_set_has(within, cell_at(level, i)) &&
            cells_apart(cell_at(level, i), map->start) > 0)
            return cell_at(level, i);
    return NOWHERE;
}

/* Stairs stand in for a start and an exit. An exit that only a teleporter leads to would make no path, so is none. */
static void choose_ends(const level *level, draft *map)
{
    static const level_marks STARTS[] = {MARK_START, MARK_WAY_IN};
    static const level_marks EXITS[] = {MARK_WAY_ON, MARK_WAY_IN};
    for (size_t i = 0; i < G_N_ELEMENTS(STARTS) && map->start.x < 0; i++)
        map->start = find_marked(level, map, &map->floor, STARTS[i]);
    cell_set reachable = map->start.x < 0 ? map->floor : walk_region(&map->floor, map->start);
    for (size_t i = 0; i < G_N_ELEMENTS(EXITS) && map->exit.x < 0; i++)
        map->exit = find_marked(level, map, &reachable, EXITS[i]);
}

/* In a text map, a rare open character is a thing that the designer placed, such as a door or a monster. */
static void lock_things(const level_set *set, const level *level, draft *map)
{
    int counts[LEGEND_TILES] = {0};
    int most = 0;
    for (int i = 0; i < level->width * level->height; i++)
        if (!set->legend.tiles[level->tiles[i]].solid && ++counts[level->tiles[i]] > most)
            most++;
    for (int i = 0; i < level->width * level->height; i++) {
        const tile_kind *tile = &set->legend.tiles[level->tiles[i]];
        if (!tile->solid && !tile_name_is_an_end(tile->name) && counts[level->tiles[i]] * COMMON_ONE_IN <= most)
            cell_set_put(&map->locks, cell_at(level, i), true);
    }
}

static bool read_draft(const level_set *set, const level *level, draft *map, GError **error)
{
    if (!draft_blank(map, level->width, level->height, error))
        return false;
    for (int i = 0; i < level->width * level->height; i++) {
        const tile_kind *tile = &set->legend.tiles[level->tiles[i]];
        draft_put_tile(map, cell_at(level, i), tile->name, tile->solid);
        cell_set_put(&map->locks, cell_at(level, i), marks_at(level, i) & MARK_LOCKED);
    }
    if (!level->marks && !set->has_named_tiles)
        lock_things(set, level, map);
    choose_ends(level, map);
    return true;
}

typedef struct palette {
    const level *level;
    bool is_common[2][LEGEND_TILES]; /* by RF_FLOOR or RF_WALL: the level's everyday tiles of that sort */
    int usual[2];
} palette;

/* Water, the void, the ends and rare tiles such as a monster's are never spread to other cells. */
static bool choose_palette(palette *palette, level_set *set, const level *level, GError **error)
{
    int counts[2][LEGEND_TILES] = {0};
    for (int i = 0; i < level->width * level->height; i++) {
        const tile_kind *tile = &set->legend.tiles[level->tiles[i]];
        if (!(marks_at(level, i) & MARK_UNUSUAL) && !tile_name_is_an_end(tile->name))
            counts[tile->solid][level->tiles[i]]++;
    }
    palette->level = level;
    for (int sort = RF_FLOOR; sort <= RF_WALL; sort++) {
        int usual = 0;
        for (int tile = 0; tile < LEGEND_TILES; tile++)
            usual = counts[sort][tile] > counts[sort][usual] ? tile : usual;
        for (int tile = 0; tile < LEGEND_TILES; tile++)
            palette->is_common[sort][tile] = counts[sort][tile] * COMMON_ONE_IN > counts[sort][usual];
        const char *plain = level_format_of(level->file)->plain_tiles[sort];
        if (counts[sort][usual] == 0)
            usual = plain ? level_set_tile(set, plain, error) : sort;
        palette->usual[sort] = usual;
        if (usual < 0)
            return false;
    }
    return true;
}

/* The everyday tile of that sort that there is most of nearby, so that a forest's edge stays forest. */
static uint8_t tile_for(const palette *palette, rf_point cell, int sort)
{
    enum { REACH = 3 };
    const level *level = palette->level;
    int votes[LEGEND_TILES] = {0};
    int best = palette->usual[sort];
    for (int y = MAX(cell.y - REACH, 0); y <= MIN(cell.y + REACH, level->height - 1); y++)
        for (int x = MAX(cell.x - REACH, 0); x <= MIN(cell.x + REACH, level->width - 1); x++) {
            int tile = level->tiles[y * level->width + x];
            if (palette->is_common[sort][tile] && ++votes[tile] > votes[best])
                best = tile;
        }
    return (uint8_t)best;
}

/* Where the level has a tile for its start or exit, that tile follows the map's. */
static void move_end(const palette *palette, const legend *legend, rf_point from, rf_point to, uint8_t *tiles)
{
    const level *level = palette->level;
    if (from.x < 0 || cells_apart(from, to) == 0)
        return;
    uint8_t end = level->tiles[from.y * level->width + from.x];
    if (!tile_name_is_an_end(legend->tiles[end].name))
        return;
    if (tiles[from.y * level->width + from.x] == end)
        tiles[from.y * level->width + from.x] = tile_for(palette, from, RF_FLOOR);
    if (to.x >= 0)
        tiles[to.y * level->width + to.x] = end;
}

static void retile(const palette *palette, const legend *legend, const draft *was, const draft *now, uint8_t *tiles)
{
    const level *level = palette->level;
    cell_set dug = cell_set_without(&now->floor, &was->floor);
    cell_set exposed = cell_set_spread_square(&dug);
    exposed = cell_set_without(&exposed, &was->locks);
    for (int i = 0; i < level->width * level->height; i++) {
        rf_point cell = cell_at(level, i);
        bool is_floor = cell_set_has(&now->floor, cell);
        bool needs_wall = (marks_at(level, i) & MARK_VOID) && !is_floor && cell_set_has(&exposed, cell);
        bool changes = needs_wall || is_floor != cell_set_has(&was->floor, cell);
        tiles[i] = changes ? tile_for(palette, cell, is_floor ? RF_FLOOR : RF_WALL) : level->tiles[i];
    }
    move_end(palette, legend, was->start, now->start, tiles);
    move_end(palette, legend, was->exit, now->exit, tiles);
}

static json_t *write_map(level_set *set, const bundle *files, const level *level, const draft *was,
                         const json_t *arguments, GError **error)
{
    const level_format *format = level_format_of(level->file);
    if (!format->rewrite)
        return fail_null(error, ERROR_INPUT, "%s cannot be written back. Only Grimrock, Tiled and text maps can.",
                         level->file->name);
    draft now;
    palette palette;
    if (!draft_from_json(&now, arguments, error) || !choose_palette(&palette, set, level, error))
        return NULL;
    if (now.floor.width != level->width || now.floor.height != level->height)
        return fail_null(error, ERROR_INPUT, "The map is not the size of %s.", level->name);
    size_t cells = (size_t)level->width * (size_t)level->height;
    g_autofree uint8_t *tiles = g_malloc0(cells);
    retile(&palette, &set->legend, was, &now, tiles);
    g_autoptr(GBytes) bytes = memcmp(tiles, level->tiles, cells) == 0
                                  ? g_bytes_ref(level->file->bytes)
                                  : format->rewrite(files, set, level, tiles, error);
    return bytes ? file_to_answer(level->file->name, bytes) : NULL;
}

/* The share of the floor of either that both have. Two levels of solid rock are alike. */
static double likeness(const draft *map, json_t *rows)
{
    draft other;
    json_auto_t *given = json_pack("{s:O*}", "rows", rows);
    if (!draft_from_json(&other, given, NULL) || other.floor.width != map->floor.width ||
        other.floor.height != map->floor.height)
        return 0;
    cell_set only_ours = cell_set_without(&map->floor, &other.floor);
    int either = cell_set_count(&other.floor) + cell_set_count(&only_ours);
    return either == 0 ? 1 : (double)(cell_set_count(&map->floor) - cell_set_count(&only_ours)) / either;
}

/* The level that a map came from, in a later version of its file. Levels get renamed, moved and deleted, and many have
 * one name, so a level must also look like the map; unless it alone has the name, in a file that has lost no level. */
static gint64 find_again(const level_set *set, const json_t *sought, GError **error)
{
    const char *name = json_get_text(sought, "level_name", "");
    bool has_lost_one = set->levels->len < json_get_integer(sought, "levels", G_MAXINT64);
    bool is_doubtful = has_lost_one || json_get_flag(sought, "may_be_another");
    gint64 found = 0;
    gint64 named = 0;
    double best = 0;
    for (guint i = 0; i < set->levels->len; i++) {
        const level *each = set->levels->pdata[i];
        bool has_name = g_str_equal(each->name, name);
        bool is_in_place = i + 1 == json_get_integer(sought, "level", 0);
        named = !has_name ? named : named ? -1 : (gint64)i + 1;
        draft map;
        if ((!has_name && (is_doubtful || !is_in_place)) || !read_draft(set, each, &map, NULL))
            continue;
        double alike =
            fmax(likeness(&map, json_object_get(sought, "rows")), likeness(&map, json_object_get(sought, "drawn")));
        double score = alike + has_name + is_in_place / 100.0;
        if (alike >= LEAST_LIKENESS && score > best) {
            found = i + 1;
            best = score;
        }
    }
    if (named > 0 && !is_doubtful)
        return named;
    return found ? found
                 : fail(error, ERROR_INPUT,
                        "This file has no level like \"%s\". It has been deleted or redrawn, or this is another file. "
                        "To work on one of its levels, open that as a new map.",
                        name);
}

/* Levels that are too large or too small are left out, unless they all are. */
static json_t *list_maps(const level_set *set, GError **error)
{
    json_auto_t *maps = json_array();
    for (guint i = 0; i < set->levels->len; i++) {
        const level *each = set->levels->pdata[i];
        bool is_last_hope = i + 1 == set->levels->len && json_array_size(maps) == 0;
        draft map;
        if (read_draft(set, each, &map, is_last_hope ? error : NULL))
            json_array_append_new(maps, json_pack("{s:i, s:o, s:o}", "level", i + 1, "name", json_text(each->name),
                                                  "rows", draft_rows(&map, &map.floor)));
    }
    return json_array_size(maps) > 0 ? json_pack("{s:O}", "levels", maps) : NULL;
}

json_t *level_maps_call(level_set *set, const bundle *files, bool solidity_known, const char *name,
                        const json_t *arguments, GError **error)
{
    if (!g_strv_contains((const char *const[]){"list_maps", "open_map", "write_map", NULL}, name))
        return NULL;
    if (!solidity_known)
        return fail_null(error, ERROR_INPUT,
                         "Nothing says which of this map's tiles are walls. Name them with \"solid\".");
    if (g_str_equal(name, "list_maps"))
        return list_maps(set, error);
    bool is_sought = json_object_get(arguments, "level_name") != NULL;
    gint64 number = is_sought ? find_again(set, arguments, error) : json_get_integer(arguments, "level", 1);
    if (is_sought && number == 0)
        return NULL;
    if (number < 1 || number > set->levels->len)
        return fail_null(error, ERROR_INPUT, "There is no level %ld: the levels are numbered 1 to %u.", number,
                         set->levels->len);
    const level *level = set->levels->pdata[number - 1];
    draft map;
    if (!read_draft(set, level, &map, error))
        return NULL;
    if (g_str_equal(name, "write_map"))
        return write_map(set, files, level, &map, arguments, error);
    json_t *opened = draft_to_json(&map);
    json_object_update_new(opened, json_pack("{s:o, s:o, s:I, s:b, s:i, s:b}", "name", json_text(level->name), "file",
                                             json_text(level->file->name), "level", (json_int_t)number,
                                             "separate_regions", level->marks != NULL, "levels", set->levels->len,
                                             "is_read_only", !level_format_of(level->file)->rewrite));
    return opened;
}
