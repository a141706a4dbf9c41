#include "formats/writers/level_files.h"

#include "base/text.h"
#include "formats/writers/drawing.h"
#include "grid/grid.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

const char *const LEVEL_FILE_TYPES[] = {"txt", "png", "tmx", "tmj", NULL};

enum { TILE_PIXELS = 8, MOST_PIXELS = 1 << 26 };

/* A PNG begins with its signature and its header chunk. */
enum { PNG_HEADER_BYTES = 33 };

/* What a tile may say of itself, besides its name. */
static const char *const TRAITS[] = {"solid", "hazard", "ledge"};

/* Solid tiles are dark and open ones light. A tile's shade follows from its name, so every level agrees on it. */
static uint32_t colour_of(const json_t *tile)
{
    const char *given = json_get_text(tile, "colour", "");
    if (*given == '#')
        return (uint32_t)strtoul(given + 1, NULL, 16);
    uint32_t shade = (uint32_t)rf_mix_bits(g_str_hash(json_get_text(tile, "name", ""))) & 0x3f3f3f;
    return (json_get_flag(tile, "solid") ? 0x202020 : 0xc0c0c0) + shade;
}

/* libpng's simple writer has no text chunks. */
static void insert_legend(GByteArray *png, const json_t *legend)
{
    g_autoptr(GString) chunk = g_string_new("tEXt" PNG_LEGEND_KEYWORD);
    g_autofree char *text = json_dumps(legend, JSON_COMPACT | JSON_ENSURE_ASCII);
    g_string_append(g_string_append_c(chunk, '\0'), text);
    uint32_t length = GUINT32_TO_BE(chunk->len - strlen("tEXt"));
    uint32_t checksum = GUINT32_TO_BE(crc32(0, (const uint8_t *)chunk->str, (uInt)chunk->len));
    g_string_prepend_len(chunk, (const char *)&length, sizeof length);
    g_string_append_len(chunk, (const char *)&checksum, sizeof checksum);
    guint rest = png->len - PNG_HEADER_BYTES;
    g_byte_array_set_size(png, png->len + (guint)chunk->len);
    memmove(png->data + PNG_HEADER_BYTES + chunk->len, png->data + PNG_HEADER_BYTES, rest);
    memcpy(png->data + PNG_HEADER_BYTES, chunk->str, chunk->len);
}

/* Gives {colour: tile}. Tiles of one colour are told apart by its last bits. */
static json_t *fill_palette(const drawing *drawn, uint8_t palette[][3])
{
    json_t *tiles = json_object();
    size_t index;
    json_t *tile;
    json_array_foreach(drawn->legend, index, tile) {
        uint32_t colour;
        char name[8];
        uint32_t nudge = 0;
        do {
            colour = (colour_of(tile) ^ nudge++) & 0xffffff;
            g_snprintf(name, sizeof name, "#%06x", colour);
        } while (json_object_get(tiles, name));
        json_t *facts = json_pack("{s:s}", "name", json_get_text(tile, "name", ""));
        for (size_t i = 0; i < G_N_ELEMENTS(TRAITS); i++)
            json_copy_member(facts, tile, TRAITS[i]);
        json_object_set_new(tiles, name, facts);
        for (int channel = 0; channel < 3; channel++)
            palette[index][channel] = (uint8_t)(colour >> (16 - 8 * channel));
    }
    return tiles;
}

static GBytes *write_png(const drawing *drawn, bool has_legend)
{
    uint8_t palette[LEGEND_TILES][3];
    json_auto_t *legend = json_pack("{s:i, s:o}", "columns", (int)drawn->width, "tiles", fill_palette(drawn, palette));
    size_t side = drawn->width * drawn->height * TILE_PIXELS * TILE_PIXELS <= MOST_PIXELS ? TILE_PIXELS : 1;
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (uint32_t)(drawn->width * side),
                     .height = (uint32_t)(drawn->height * side),
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .flags = PNG_IMAGE_FLAG_FAST,
                     .colormap_entries = (uint32_t)json_array_size(drawn->legend)};
    g_autofree uint8_t *pixels = g_malloc((size_t)png.width * png.height);
    for (size_t y = 0; y < png.height; y++)
        for (size_t x = 0; x < drawn->width; x++)
            memset(pixels + y * png.width + x * side, drawn->cells[y / side * drawn->width + x], side);
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *bytes = g_malloc(size);
    png_image_write_to_memory(&png, bytes, &size, false, pixels, 0, palette);
    GByteArray *file = g_byte_array_new_take(g_realloc(bytes, size), size);
    if (has_legend)
        insert_legend(file, legend);
    return g_byte_array_free_to_bytes(file);
}

static GBytes *tile_image(const json_t *tile)
{
    json_auto_t *legend = json_pack("[O]", tile);
    return write_png(&(drawing){legend, 1, 1, (uint8_t[]){0}}, false);
}

static char *tile_image_path(const json_t *tile)
{
    return g_strdup_printf("tiles/%06x.png", colour_of(tile) & 0xffffff);
}

/* Each tile's image lies in the map, so that one file opens in Tiled, which cannot read a whole tileset's from there.
 */
static GString *write_tmx(const drawing *drawn)
{
    size_t tiles = json_array_size(drawn->legend);
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(
        xml,
        "<map version=\"1.10\" orientation=\"orthogonal\" renderorder=\"right-down\" width=\"%zu\" height=\"%zu\" "
        "tilewidth=\"%d\" tileheight=\"%d\" infinite=\"0\" nextlayerid=\"2\" nextobjectid=\"1\">\n"
        " <tileset firstgid=\"1\" name=\"Tiles\" tilewidth=\"%d\" tileheight=\"%d\" tilecount=\"%zu\" "
        "columns=\"0\">\n",
        drawn->width, drawn->height, TILE_PIXELS, TILE_PIXELS, TILE_PIXELS, TILE_PIXELS, tiles);
    for (size_t i = 0; i < tiles; i++) {
        const json_t *tile = json_array_get(drawn->legend, i);
        g_autofree char *name = g_markup_escape_text(json_get_text(tile, "name", ""), -1);
        g_string_append_printf(
            xml, "  <tile id=\"%zu\"><properties><property name=\"" TILED_NAME_PROPERTY "\" value=\"%s\"/>", i, name);
        for (size_t trait = 0; trait < G_N_ELEMENTS(TRAITS); trait++)
            if (json_object_get(tile, TRAITS[trait]))
                g_string_append_printf(xml, "<property name=\"%s\" type=\"bool\" value=\"%s\"/>", TRAITS[trait],
                                       json_get_flag(tile, TRAITS[trait]) ? "true" : "false");
        g_autoptr(GBytes) png = tile_image(tile);
        g_autofree char *image = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
        g_string_append_printf(
            xml, "</properties><image format=\"png\"><data encoding=\"base64\">%s</data></image></tile>\n", image);
    }
    g_string_append_printf(
        xml, " </tileset>\n <layer id=\"1\" name=\"Level\" width=\"%zu\" height=\"%zu\">\n  <data encoding=\"csv\">",
        drawn->width, drawn->height);
    for (size_t i = 0; i < drawn->width * drawn->height; i++) {
        if (i % drawn->width == 0)
            g_string_append_c(xml, '\n');
        text_append_number(xml, drawn->cells[i] + 1);
        g_string_append_c(xml, ',');
    }
    return g_string_append(g_string_truncate(xml, xml->len - 1), "\n</data>\n </layer>\n</map>\n");
}

static json_t *properties_of(const json_t *tile)
{
    json_t *properties = json_pack("[{s:s, s:s, s:s}]", "name", TILED_NAME_PROPERTY, "type", "string", "value",
                                   json_get_text(tile, "name", ""));
    for (size_t i = 0; i < G_N_ELEMENTS(TRAITS); i++)
        if (json_object_get(tile, TRAITS[i]))
            json_array_append_new(properties, json_pack("{s:s, s:s, s:b}", "name", TRAITS[i], "type", "bool", "value",
                                                        json_get_flag(tile, TRAITS[i])));
    return properties;
}

static GString *write_tmj(const drawing *drawn)
{
    json_t *tiles = json_array();
    size_t index;
    json_t *tile;
    json_array_foreach(drawn->legend, index, tile) {
        g_autofree char *image = tile_image_path(tile);
        json_array_append_new(
            tiles, json_pack("{s:i, s:s, s:o}", "id", (int)index, "image", image, "properties", properties_of(tile)));
    }
    json_t *cells = json_array();
    for (size_t i = 0; i < drawn->width * drawn->height; i++)
        json_array_append_new(cells, json_integer(drawn->cells[i] + 1));
    int width = (int)drawn->width;
    int height = (int)drawn->height;
    json_t *tileset = json_pack("{s:i, s:s, s:i, s:i, s:i, s:i, s:o}", "firstgid", 1, "name", "Tiles", "tilewidth",
                                TILE_PIXELS, "tileheight", TILE_PIXELS, "tilecount",
                                (int)json_array_size(drawn->legend), "columns", 0, "tiles", tiles);
    json_t *layer =
        json_pack("{s:i, s:s, s:s, s:i, s:i, s:i, s:i, s:i, s:b, s:o}", "id", 1, "name", "Level", "type", "tilelayer",
                  "x", 0, "y", 0, "width", width, "height", height, "opacity", 1, "visible", true, "data", cells);
    json_auto_t *map =
        json_pack("{s:s, s:s, s:s, s:i, s:i, s:i, s:i, s:b, s:[o], s:[o]}", "type", "map", "version", "1.10",
                  "orientation", "orthogonal", "width", width, "height", height, "tilewidth", TILE_PIXELS, "tileheight",
                  TILE_PIXELS, "infinite", false, "tilesets", tileset, "layers", layer);
    g_autofree char *text = json_to_text(map);
    return g_string_append_c(g_string_new(text), '\n');
}

static GString *write_text(const drawing *drawn)
{
    const char *glyphs[LEGEND_TILES];
    for (size_t tile = 0; tile < json_array_size(drawn->legend); tile++)
        glyphs[tile] = json_get_text(json_array_get(drawn->legend, tile), "glyph", "?");
    GString *text = g_string_sized_new((drawn->width + 1) * drawn->height);
    for (size_t y = 0; y < drawn->height; y++, g_string_append_c(text, '\n'))
        for (size_t x = 0; x < drawn->width; x++)
            for (const char *byte = glyphs[drawn->cells[y * drawn->width + x]]; *byte; byte++)
                g_string_append_c(text, *byte);
    return text;
}

GBytes *level_write(const json_t *picture, const char *type, GError **error)
{
    g_auto(drawing) drawn = {0};
    if (!drawing_from_picture(picture, &drawn, error))
        return NULL;
    if (g_str_equal(type, "png"))
        return write_png(&drawn, true);
    if (g_str_equal(type, "txt"))
        return g_string_free_to_bytes(write_text(&drawn));
    return g_string_free_to_bytes(g_str_equal(type, "tmx") ? write_tmx(&drawn) : write_tmj(&drawn));
}

static json_t *tags_of(const json_t *tile, bool is_side_on)
{
    bool is_solid = json_get_flag(tile, "solid");
    return json_pack("[s, s*, s*, s*]", is_solid ? "solid" : "passable", is_solid && is_side_on ? "ground" : NULL,
                     json_get_flag(tile, "hazard") ? "hazard" : NULL, json_get_flag(tile, "ledge") ? "solidtop" : NULL);
}

/* Only a picture of shapes has to be drawn to know its tiles. */
static json_t *tiles_of(const json_t *picture)
{
    g_auto(drawing) drawn = {0};
    json_t *tiles = json_object_get(picture, "legend");
    return json_incref(tiles || !drawing_from_picture(picture, &drawn, NULL) ? tiles : drawn.legend);
}

void level_add_tile_images(const json_t *picture, GHashTable *paths, bundle *files)
{
    json_auto_t *tiles = tiles_of(picture);
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        g_autofree char *path = tile_image_path(json_array_get(tiles, i));
        g_autoptr(GBytes) png = g_hash_table_add(paths, g_strdup(path)) ? tile_image(json_array_get(tiles, i)) : NULL;
        if (png)
            bundle_add_file(files, path, png);
    }
}

void level_add_to_legend(const json_t *picture, bool is_side_on, json_t *legend)
{
    json_auto_t *tiles = tiles_of(picture);
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        const json_t *tile = json_array_get(tiles, i);
        const char *glyph = json_get_text(tile, "glyph", "?");
        if (json_object_get(json_object_get(legend, "tiles"), glyph))
            continue;
        json_auto_t *added =
            json_pack("{s:{s:o}, s:{s:O*}, s:{s:O*}}", "tiles", glyph, tags_of(tile, is_side_on), "names", glyph,
                      json_object_get(tile, "name"), "colours", glyph, json_object_get(tile, "colour"));
        json_object_update_recursive(legend, added);
    }
}

json_t *file_to_answer(const char *name, GBytes *bytes)
{
    return json_pack("{s:o, s:o}", "name", json_text(name), "base64",
                     json_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
}
