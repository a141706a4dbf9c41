/* Blocks from a generator's voxels, or from a grid built as one storey. */
#include "base/error.h"
#include "model/settings.h"
#include "sources/world/world.h"
#include "voxel/voxels.h"

enum { STOREY_HEIGHT = 4, WALL_COLOUR = 0x5b5f73, FLOOR_COLOUR = 0xe6e0d2, CEILING_COLOUR = 0xc9c9cf };

static uint16_t define(rf_sample *sample, palette *palette, const char *name, unsigned traits, uint32_t colour)
{
    int kind = palette_define(palette, name, traits, colour, NULL);
    if (kind < 0)
        rf_fail(sample, "there are too many kinds of tile");
    return (uint16_t)kind;
}

static uint16_t kind_of_tile(rf_sample *sample, palette *palette, int tile)
{
    const tile_kind *about = &sample->legend->tiles[tile];
    char name[TILE_NAME_BYTES];
    g_snprintf(name, sizeof name, "tile %d", tile);
    uint32_t usual = about->solid ? WALL_COLOUR : FLOOR_COLOUR;
    return define(sample, palette, *about->name ? about->name : name, about->solid ? 0 : BLOCK_STANDABLE,
                  about->colour == TILE_NO_COLOUR ? usual : about->colour);
}

/* An open tile is the floor of its cell, and a solid one fills it. As beyond any grid's edge, there is wall around. */
static volume build_storey(rf_sample *sample, const rf_grid *grid, palette *palette)
{
    place size = {rf_grid_width(grid) + 2, STOREY_HEIGHT, rf_grid_height(grid) + 2};
    size_t layer = (size_t)size.x * (size_t)size.z;
    volume storey = {{-1, 0, -1}, size, arena_new0(&sample->arena, uint16_t, layer * STOREY_HEIGHT)};
    uint16_t ceiling = define(sample, palette, "the ceiling", 0, CEILING_COLOUR);
    uint16_t kinds[LEGEND_TILES] = {0};
    for (size_t i = 0; i < layer; i++) {
        int tile = rf_grid_get(grid, (int)(i % (size_t)size.x) - 1, (int)(i / (size_t)size.x) - 1);
        if (!kinds[tile])
            kinds[tile] = kind_of_tile(sample, palette, tile);
        for (size_t y = 0; y <= (sample->legend->tiles[tile].solid ? EYE_HEIGHT : 0); y++)
            storey.blocks[y * layer + i] = kinds[tile];
        storey.blocks[(STOREY_HEIGHT - 1) * layer + i] = ceiling;
    }
    return storey;
}

static bool make_row(terrain *terrain, source *wrapped, const double *values, GError **error)
{
    /* The blocks stay in its memory for as long as the worker lives. */
    static rf_sample sample;
    sample_begin(&sample, (uint32_t)json_get_integer(terrain->files->options, "row", 1));
    sample.given = json_object_get(terrain->files->options, "given");
    if (setjmp(sample.escape))
        return fail(error, ERROR_INPUT, "The sample with seed %u failed: %s", sample.seed, sample.failure);
    content made = source_make(wrapped, &sample, values).content;
    if (!made.grid && !made.voxels)
        return fail(error, ERROR_INPUT, "This source makes neither voxels nor grids, so it has no places to stand.");
    terrain->made = made.grid ? build_storey(&sample, made.grid, terrain->palette)
                              : voxels_to_volume(made.voxels, terrain->palette);
    if (made.grid)
        terrain->usual_cut = EYE_HEIGHT;
    return true;
}

bool terrain_make(terrain *terrain, json_t *notes, GError **error)
{
    source *wrapped = source_open(terrain->files->members->pdata[0], error);
    settings chosen;
    if (!wrapped ||
        !settings_from_json(wrapped->about, json_object_get(terrain->files->options, "set"), &chosen, NULL, error))
        return false;
    if (wrapped->solidity_unknown)
        return fail(error, ERROR_INPUT, "Say which tiles are solid first, with the option \"solid\".");
    json_array_extend(notes, json_object_get(wrapped->description, "notes"));
    return make_row(terrain, wrapped, chosen.values, error);
}

bool terrain_read(const terrain *terrain, const chunk_sink *sink, GError **error)
{
    if (!terrain->saved)
        return chunk_sink_add(sink, &terrain->made, error);
    g_autoptr(GError) problem = NULL;
    return minecraft_read(terrain->saved, terrain->files, sink, &problem) ||
           fail(error, error_kind_of(problem), "%s cannot be read: %s.", terrain->saved->name, problem->message);
}
