#include "formats/levels/tiled_pictures.h"

#include "formats/levels/layers.h"
#include "formats/levels/pixels.h"

enum { PICTURE_SIDE = 32, LARGEST_MEASURE = 1 << 20 };

typedef struct area {
    size_t x, y, width, height;
} area;

/* In XML an image is an element, and in JSON it is a path. */
static const char *image_path_of(const json_t *owner)
{
    return json_get_text(owner, "image",
                         json_get_text(json_array_get(json_object_get(owner, "images"), 0), "source", NULL));
}

static const pixels *image_at(level_set *set, const bundle *files, const tileset *tileset, const char *path)
{
    const bundle_file *file = path ? file_referred_to(files, tileset->file, path) : NULL;
    if (file && !g_hash_table_contains(set->images, file))
        g_hash_table_insert(set->images, (void *)file, pixels_decode(file->bytes, NULL));
    return g_hash_table_lookup(set->images, file);
}

static size_t measure_of(const tileset *tileset, const char *name)
{
    gint64 value = json_get_integer(tileset->json, name, 0);
    return (size_t)CLAMP(value, 0, LARGEST_MEASURE);
}

static area area_in_sheet(const tileset *tileset, const pixels *sheet, size_t index)
{
    size_t width = measure_of(tileset, "tilewidth");
    size_t height = measure_of(tileset, "tileheight");
    size_t margin = measure_of(tileset, "margin");
    size_t spacing = measure_of(tileset, "spacing");
    if (width == 0 || margin + width > sheet->width)
        return (area){0};
    size_t columns = (sheet->width - margin + spacing) / (width + spacing);
    return (area){margin + index % columns * (width + spacing), margin + index / columns * (height + spacing), width,
                  height};
}

static uint32_t mean_colour(const pixels *picture)
{
    guint64 sums[3] = {0};
    guint64 weight = 0;
    for (size_t i = 0; i < picture->width * picture->height; i++) {
        uint32_t colour = picture->colours[i];
        weight += colour >> 24;
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += (guint64)(colour >> 8 * channel & 0xff) * (colour >> 24);
    }
    return weight ? (uint32_t)(sums[2] / weight << 16 | sums[1] / weight << 8 | sums[0] / weight) : TILE_NO_COLOUR;
}

static void cut_out(level_set *set, const pixels *image, area area, tile_kind *tile)
{
    if (area.width == 0 || area.height == 0 || area.x + area.width > image->width ||
        area.y + area.height > image->height)
        return;
    size_t step = (MAX(area.width, area.height) + PICTURE_SIDE - 1) / PICTURE_SIDE;
    uint32_t colours[PICTURE_SIDE * PICTURE_SIDE] = {0};
    pixels picture = {MAX(area.width / step, 1), MAX(area.height / step, 1), colours};
    for (size_t y = 0; y < picture.height; y++)
        for (size_t x = 0; x < picture.width; x++)
            colours[y * picture.width + x] = image->colours[(area.y + y * step) * image->width + area.x + x * step];
    g_autofree char *url = pixels_to_url(&picture);
    tile->picture = g_string_chunk_insert(set->pictures, url);
    tile->colour = mean_colour(&picture);
}

void tiled_picture_add(level_set *set, const bundle *files, const GArray *tilesets, uint32_t id, tile_kind *tile)
{
    const tileset *owner = NULL;
    for (guint i = 0; i < tilesets->len; i++) {
        const tileset *each = &g_array_index(tilesets, tileset, i);
        if (each->first_id > 0 && each->first_id <= id && (!owner || each->first_id > owner->first_id))
            owner = each;
    }
    if (!owner)
        return;
    gint64 index = id - owner->first_id;
    const pixels *sheet = image_at(set, files, owner, image_path_of(owner->json));
    if (sheet)
        cut_out(set, sheet, area_in_sheet(owner, sheet, (size_t)index), tile);
    /* A collection has an image for each tile. */
    const json_t *tiles = json_object_get(owner->json, "tiles");
    for (size_t i = 0; !sheet && i < json_array_size(tiles); i++) {
        const json_t *each = json_array_get(tiles, i);
        const pixels *own =
            json_get_integer(each, "id", -1) == index ? image_at(set, files, owner, image_path_of(each)) : NULL;
        if (own)
            cut_out(set, own, (area){0, 0, own->width, own->height}, tile);
    }
}
