/* Grids as content. Each gets the stock metrics, and a share for each of its tiles. */
#include "content/content.h"
#include "content/storey.h"
#include "grid/glyphs.h"
#include "grid/metrics.h"

#include <xxhash.h>

/* Either a grid metric, or the share of one tile. */
typedef struct stock_metric {
    double (*measure)(metric_cache *cache);
    int tile;
} stock_metric;

static bool names_one(const json_t *list, const char *name)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (g_str_equal(json_get_text(json_array_get(list, i), "name", ""), name))
            return true;
    return false;
}

/* An author's own metric takes the place of the stock one of its name. */
static void add(GArray *list, json_t *description, const metric *about, stock_metric stock)
{
    if (names_one(json_object_get(description, "metrics"), about->name))
        return;
    description_add_metric(description, about);
    g_array_append_val(list, stock);
}

static void add_share(GArray *list, json_t *description, const legend *legend, int tile)
{
    const char *tile_name = legend->tiles[tile].name;
    /* These two could not be typed in a list of metrics. */
    if (g_str_equal(tile_name, " "))
        tile_name = "space";
    else if (g_str_equal(tile_name, ","))
        tile_name = "comma";
    g_autofree char *name = g_strconcat("share_", tile_name, NULL);
    g_autofree char *help = g_strdup_printf("The share of all cells that hold the tile \"%s\".", tile_name);
    add(list, description, &(metric){name, help, 0, 1, false}, (stock_metric){.tile = tile});
}

static GArray *add_metrics(json_t *description, const legend *legend, bool knows_solidity)
{
    GArray *list = g_array_new(false, false, sizeof(stock_metric));
    json_t *unavailable = json_object();
    const char *advice = "Say which tiles are solid first, with the option \"solid\".";
    for (const grid_metric *each = GRID_METRICS; each->about.name; each++) {
        metric about = each->about;
        about.is_default = about.is_default || !knows_solidity;
        if (each->needs_solidity && !knows_solidity)
            json_object_set_new(unavailable, about.name, json_string(advice));
        else
            add(list, description, &about, (stock_metric){.measure = each->measure});
    }
    json_object_set_new(description, "unavailable", unavailable);

    json_t *tiles = json_array();
    for (int tile = 0; tile < LEGEND_TILES; tile++)
        if (*legend->tiles[tile].name) {
            add_share(list, description, legend, tile);
            json_t *described = legend_tile_to_json(legend, tile);
            if (legend->tiles[tile].picture)
                json_object_set_new(described, "picture", json_string(legend->tiles[tile].picture));
            json_array_append_new(tiles, described);
        }
    json_object_set_new(description, "tiles", tiles);
    return list;
}

static double measure(const void *data, const GArray *list, size_t index, void **cache)
{
    const rf_grid *grid = data;
    if (!*cache)
        *(metric_cache *)(*cache = arena_new(grid->arena, metric_cache, 1)) = metric_cache_begin(grid);
    const stock_metric *stock = &g_array_index(list, stock_metric, index);
    return stock->measure ? stock->measure(*cache) : metric_cache_tile_share(*cache, stock->tile);
}

static json_t *draw(const void *grid)
{
    return grid_to_picture(grid);
}

static uint64_t hash(const void *grid)
{
    return XXH3_64bits_withSeed(grid_tiles(grid), grid_cells(grid), (XXH64_hash_t)rf_grid_width(grid));
}

static const void *copy(const void *grid)
{
    return rf_grid_copy(grid);
}

static const void *read_rows(rf_sample *sample, const json_t *row)
{
    const json_t *rows = json_object_get(row, "rows");
    if (!json_is_array(rows))
        rf_fail(sample, "the generator made a grid at first, and this sample is not one");
    const char **texts = arena_new(&sample->arena, const char *, json_array_size(rows));
    for (size_t y = 0; y < json_array_size(rows); y++)
        if (!(texts[y] = json_string_value(json_array_get(rows, y))))
            rf_fail(sample, "row %zu of the grid is not text", y + 1);
    return grid_from_glyphs(sample, texts, json_array_size(rows));
}

static volume to_blocks(const void *grid, rf_sample *sample, palette *palette, int *cut)
{
    *cut = EYE_HEIGHT;
    return storey_build(sample, grid, palette);
}

const content_kind GRID_CONTENT = {"grid",    add_metrics, measure,          draw, hash, copy,
                                   read_rows, to_blocks,   .has_tiles = true};
