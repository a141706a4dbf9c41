/* Grids as content. Each gets the stock metrics, and a share for each of its tiles. */
#include "content/content.h"
#include "content/grid_playthrough.h"
#include "content/storey.h"
#include "content/values.h"
#include "grid/glyphs.h"
#include "grid/metrics.h"

#include <xxhash.h>

/* A grid metric, the share of one tile, or one of PLAYTHROUGH_METRICS. */
typedef struct stock_metric {
    double (*measure)(metric_cache *cache);
    bool is_of_playthrough;
    int number;
} stock_metric;

typedef struct grid_cache {
    metric_cache plain;
    playthrough *played;
} grid_cache;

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
    content_add_stock_metric(list, description, &(metric){name, help, 0, 1, false}, &(stock_metric){.number = tile});
}

static GArray *add_metrics(json_t *description, const content_traits *traits)
{
    const legend *legend = traits->legend;
    bool knows_solidity = traits->knows_solidity;
    GArray *list = g_array_new(false, false, sizeof(stock_metric));
    json_t *unavailable = json_object();
    const char *advice = "Say which tiles are solid first, with the option \"solid\".";
    for (const grid_metric *each = GRID_METRICS; each->about.name; each++) {
        metric about = each->about;
        about.is_default = about.is_default || !knows_solidity;
        if (each->needs_solidity && !knows_solidity)
            json_object_set_new(unavailable, about.name, json_string(advice));
        else
            content_add_stock_metric(list, description, &about, &(stock_metric){.measure = each->measure});
    }
    const char *lacking =
        knows_solidity ? "Say which tiles are the start and the exit first, with the option \"roles\": start=@,exit=>"
                       : advice;
    for (int i = 0; i < PLAYTHROUGH_METRIC_COUNT; i++)
        if (knows_solidity && legend_is_playable(legend))
            content_add_stock_metric(list, description, &PLAYTHROUGH_METRICS[i], &(stock_metric){NULL, true, i});
        else if (!description_has_metric(description, PLAYTHROUGH_METRICS[i].name))
            json_object_set_new(unavailable, PLAYTHROUGH_METRICS[i].name, json_string(lacking));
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

static double measure(rf_sample *sample, const void *data, const GArray *list, size_t index, void **cache)
{
    const rf_grid *grid = data;
    if (!*cache)
        *(grid_cache *)(*cache = arena_new(grid->arena, grid_cache, 1)) = (grid_cache){metric_cache_begin(grid)};
    grid_cache *known = *cache;
    const stock_metric *stock = &g_array_index(list, stock_metric, index);
    if (!stock->is_of_playthrough)
        return stock->measure ? stock->measure(&known->plain) : metric_cache_tile_share(&known->plain, stock->number);
    known->played = known->played ?: grid_playthrough(sample, grid);
    return playthrough_measure(known->played, stock->number, known->played->graph.count);
}

static json_t *draw(rf_sample *sample, const void *data)
{
    const rf_grid *grid = data;
    json_t *picture = grid_to_picture(grid);
    if (legend_is_playable(grid->legend))
        grid_playthrough_mark(sample, grid, picture);
    return picture;
}

/* It goes by what the tiles are called, so that a level has one hash however a generator numbers them. */
static uint64_t hash(const void *data)
{
    const rf_grid *grid = data;
    const uint8_t *tiles = grid_tiles(grid);
    size_t counts[LEGEND_TILES];
    grid_count_tiles(grid, counts);
    uint32_t names[LEGEND_TILES];
    for (int tile = 0; tile < LEGEND_TILES; tile++) {
        const tile_kind *kind = &grid->legend->tiles[tile];
        names[tile] = counts[tile] > 0 && kind->glyph > 0x7f && *kind->name ? g_str_hash(kind->name) : kind->glyph;
    }
    uint32_t *cells = arena_new(grid->arena, uint32_t, grid_cells(grid));
    for (size_t cell = 0; cell < grid_cells(grid); cell++)
        cells[cell] = names[tiles[cell]];
    return XXH3_64bits_withSeed(cells, grid_cells(grid) * sizeof *cells, (XXH64_hash_t)grid->width);
}

static const void *copy(const void *grid)
{
    return rf_grid_copy(grid);
}

static int tile_of_cell(rf_sample *sample, const json_t *cell, size_t x, size_t y)
{
    if (json_is_string(cell))
        return glyphs_tile_named(sample, json_string_value(cell), NULL);
    double number = json_is_boolean(cell) ? json_is_true(cell) : json_is_number(cell) ? json_number_value(cell) : NAN;
    if (isfinite(number) && number != floor(number))
        rf_fail(sample,
                "row %zu, cell %zu is %g, but the first samples were of whole numbers. If these are heights, say so "
                "with the option \"read_as\"",
                y + 1, x + 1, number);
    if (!isfinite(number))
        rf_fail(sample, "row %zu, cell %zu is %s, and a cell is a number, a boolean or a tile's name", y + 1, x + 1,
                value_describe(cell));
    return glyphs_tile_numbered(sample, number);
}

static const rf_grid *read_cells(rf_sample *sample, const json_t *rows)
{
    size_t width = value_width(sample, rows);
    size_t height = json_array_size(rows);
    uint8_t *tiles = arena_alloc(&sample->arena, width * height);
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            tiles[y * width + x] = (uint8_t)tile_of_cell(sample, json_array_get(json_array_get(rows, y), x), x, y);
    return grid_from_tiles(&sample->arena, sample->legend, (int)width, (int)height, tiles);
}

static const void *read_rows(rf_sample *sample, const json_t *value)
{
    const json_t *rows = value_rows(sample, value, "a grid");
    if (json_is_array(json_array_get(rows, 0)))
        return read_cells(sample, rows);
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
