#include "formats/levels/tiled_cells.h"

#include "base/error.h"
#include "formats/archives/inflate.h"
#include "grid/grid.h"

#include <sodium.h>
#include <string.h>

static bool read_list(const json_t *list, GArray *ids, GError **error)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_int_t number = json_integer_value(json_array_get(list, i));
        if (!json_is_integer(json_array_get(list, i)) || number < 0 || number > G_MAXUINT32)
            return fail(error, ERROR_INPUT, "its cell %zu is not a tile's number", i + 1);
        uint32_t id = (uint32_t)number;
        g_array_append_val(ids, id);
    }
    return true;
}

static bool read_csv(const char *text, GArray *ids, GError **error)
{
    static const char BETWEEN[] = ", \t\n";
    for (text += strspn(text, BETWEEN); *text; text += strspn(text, BETWEEN)) {
        char *end;
        guint64 number = g_ascii_strtoull(text, &end, 10);
        if (!g_ascii_isdigit(*text) || number > G_MAXUINT32 || !strchr(BETWEEN, *end))
            return fail(error, ERROR_INPUT, "its cell %u is not a tile's number", ids->len + 1);
        uint32_t id = (uint32_t)number;
        g_array_append_val(ids, id);
        text = end;
    }
    return true;
}

static bool read_base64(const char *text, const char *packing, size_t expected, GArray *ids, GError **error)
{
    size_t size = strlen(text);
    g_autofree unsigned char *decoded = g_malloc(size + 1);
    if (sodium_base642bin(decoded, size, text, strlen(text), " \t\n", &size, NULL, sodium_base64_VARIANT_ORIGINAL) != 0)
        return fail(error, ERROR_INPUT, "its cells are not valid base64");
    if (!g_strv_contains((const char *const[]){"", "zlib", "gzip", "zstd", NULL}, packing))
        return fail(error, ERROR_INPUT, "its compression is \"%.20s\", and Tiled has only zlib, gzip and zstd",
                    packing);
    compression method = g_str_equal(packing, "zstd") ? COMPRESSION_ZSTD : COMPRESSION_DEFLATE;
    g_autoptr(GBytes) bytes = *packing ? inflate_capped(method, decoded, size, expected * sizeof(uint32_t), error)
                                       : g_bytes_new(decoded, size);
    if (!bytes)
        return false;
    g_array_append_vals(ids, g_bytes_get_data(bytes, NULL), (guint)(g_bytes_get_size(bytes) / sizeof(uint32_t)));
    for (guint i = 0; i < ids->len; i++)
        g_array_index(ids, uint32_t, i) = GUINT32_FROM_LE(g_array_index(ids, uint32_t, i));
    return true;
}

static bool check_size(gint64 width, gint64 height, GError **error)
{
    return grid_size_is_allowed(width, height) ||
           fail(error, ERROR_TOO_LARGE, "it is %ld by %ld, but a side is 1 to %d cells, and a level at most %d cells",
                width, height, GRID_MAX_SIDE, GRID_MAX_CELLS);
}

/* `block` is a chunk, or the layer itself. */
static bool read_block(const json_t *layer, const json_t *block, tiled_cells *cells, GError **error)
{
    *cells = (tiled_cells){json_get_integer(block, "x", 0), json_get_integer(block, "y", 0),
                           json_get_integer(block, "width", 0), json_get_integer(block, "height", 0)};
    if (!check_size(cells->width, cells->height, error))
        return false;
    size_t expected = (size_t)(cells->width * cells->height);
    const char *text = json_get_text(block, "data", NULL);
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint32_t));
    bool read;
    if (!text)
        read = read_list(json_object_get(block, "data"), ids, error);
    else if (g_str_equal(json_get_text(layer, "encoding", ""), "base64"))
        read = read_base64(text, json_get_text(layer, "compression", ""), expected, ids, error);
    else
        read = read_csv(text, ids, error);
    if (!read)
        return false;
    if (ids->len != expected)
        return fail(error, ERROR_INPUT, "it has %u cells, but %ld by %ld needs %zu", ids->len, cells->width,
                    cells->height, expected);
    cells->ids = g_array_steal(ids, NULL);
    return true;
}

typedef struct placed_tile {
    gint64 x, y;
    uint32_t id;
} placed_tile;

static bool collect_chunk(const json_t *layer, const json_t *chunk, GArray *placed, GError **error)
{
    g_auto(tiled_cells) cells = {0};
    if (!read_block(layer, chunk, &cells, error))
        return false;
    for (gint64 i = 0; i < cells.width * cells.height; i++) {
        placed_tile tile = {cells.x + i % cells.width, cells.y + i / cells.width, cells.ids[i]};
        if (tile.id != 0)
            g_array_append_val(placed, tile);
    }
    return placed->len <= GRID_MAX_CELLS || fail(error, ERROR_TOO_LARGE, "it has over %d cells", GRID_MAX_CELLS);
}

json_t *tiled_area_property(const json_t *layer)
{
    size_t index;
    json_t *property;
    json_array_foreach(json_object_get(layer, "properties"), index, property)
        if (g_str_equal(json_get_text(property, "name", ""), TILED_AREA_PROPERTY))
            return property;
    return NULL;
}

/* As empty cells. */
static void place_corners(const json_t *layer, GArray *placed)
{
    g_auto(GStrv) words = g_strsplit(json_get_text(tiled_area_property(layer), "value", ""), " ", 4);
    gint64 area[4];
    for (size_t i = 0; i < G_N_ELEMENTS(area); i++)
        if (!words[i] || !g_ascii_string_to_signed(words[i], 10, i < 2 ? G_MININT32 : 1, G_MAXINT32, &area[i], NULL))
            return;
    g_array_append_vals(placed, (placed_tile[]){{area[0], area[1]}, {area[0] + area[2] - 1, area[1] + area[3] - 1}}, 2);
}

static bool join_chunks(const json_t *layer, const json_t *chunks, tiled_cells *cells, GError **error)
{
    g_autoptr(GArray) placed = g_array_new(false, false, sizeof(placed_tile));
    place_corners(layer, placed);
    for (size_t i = 0; i < json_array_size(chunks); i++)
        if (!collect_chunk(layer, json_array_get(chunks, i), placed, error))
            return false;
    if (placed->len == 0)
        return fail(error, ERROR_INPUT, "it is infinite and has no tiles, so it has no size");
    const placed_tile *tiles = &g_array_index(placed, placed_tile, 0);
    placed_tile low = tiles[0];
    placed_tile high = tiles[0];
    for (guint i = 0; i < placed->len; i++) {
        low = (placed_tile){MIN(low.x, tiles[i].x), MIN(low.y, tiles[i].y)};
        high = (placed_tile){MAX(high.x, tiles[i].x), MAX(high.y, tiles[i].y)};
    }
    *cells = (tiled_cells){low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
    if (!check_size(cells->width, cells->height, error))
        return false;
    cells->ids = g_new0(uint32_t, (size_t)(cells->width * cells->height));
    for (guint i = 0; i < placed->len; i++)
        cells->ids[(tiles[i].y - low.y) * cells->width + tiles[i].x - low.x] = tiles[i].id;
    return true;
}

bool tiled_cells_read(const json_t *layer, tiled_cells *cells, GError **error)
{
    const json_t *chunks = json_object_get(layer, "chunks");
    if (chunks ? join_chunks(layer, chunks, cells, error) : read_block(layer, layer, cells, error))
        return true;
    g_autofree char *line =
        json_object_get(layer, "line") ? g_strdup_printf(" on line %ld", json_get_integer(layer, "line", 0)) : NULL;
    g_prefix_error(error, "in the layer \"%s\"%s, ", json_get_text(layer, "name", ""), line ? line : "");
    return false;
}

void tiled_cells_clear(tiled_cells *cells)
{
    g_free(cells->ids);
}
