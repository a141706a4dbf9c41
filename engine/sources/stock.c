#include "sources/stock.h"

#include "sources/solid_tiles.h"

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
static void add(source *source, const metric *about, stock_metric stock)
{
    if (names_one(json_object_get(source->description, "metrics"), about->name))
        return;
    description_add_metric(source->description, about);
    g_array_append_val(source->stock_metrics, stock);
}

static void add_share(source *source, const legend *legend, int tile)
{
    const char *tile_name = legend->tiles[tile].name;
    /* These two could not be typed in a list of metrics. */
    if (g_str_equal(tile_name, " "))
        tile_name = "space";
    else if (g_str_equal(tile_name, ","))
        tile_name = "comma";
    g_autofree char *name = g_strconcat("share_", tile_name, NULL);
    g_autofree char *help = g_strdup_printf("The share of all cells that hold the tile \"%s\".", tile_name);
    add(source, &(metric){name, help, 0, 1, false}, (stock_metric){.tile = tile});
}

void stock_describe(source *source)
{
    source->stock_metrics = g_array_new(false, false, sizeof(stock_metric));
    json_t *unavailable = json_object();
    const char *advice = "Say which tiles are solid first, with the option \"solid\".";
    for (const grid_metric *each = GRID_METRICS; each->about.name; each++) {
        metric about = each->about;
        about.is_default = about.is_default || source->solidity_unknown;
        if (each->needs_solidity && source->solidity_unknown)
            json_object_set_new(unavailable, about.name, json_string(advice));
        else
            add(source, &about, (stock_metric){.measure = each->measure});
    }
    json_object_set_new(source->description, "unavailable", unavailable);

    const legend *legend = source->solid_tiles ? solid_tiles_legend(source->solid_tiles) : &source->legend;
    json_t *tiles = json_array();
    for (int tile = 0; tile < LEGEND_TILES; tile++)
        if (*legend->tiles[tile].name) {
            add_share(source, legend, tile);
            json_array_append_new(tiles, legend_tile_to_json(legend, tile));
        }
    json_object_set_new(source->description, "tiles", tiles);
}

double stock_measure(const source *source, metric_cache *cache, size_t index)
{
    const stock_metric *stock = &g_array_index(source->stock_metrics, stock_metric, index);
    return stock->measure ? stock->measure(cache) : metric_cache_tile_share(cache, stock->tile);
}
