#include "formats/levels/tiled_rewrite.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/levels/tiled_cells.h"

#include <string.h>

/* A tile has the id that it has elsewhere in the level. */
static void change_ids(tiled_cells *cells, const level *level, const uint8_t *tiles, uint32_t wall_id)
{
    uint32_t ids[LEGEND_TILES] = {[RF_WALL] = wall_id};
    for (int cell = 0; cell < level->width * level->height; cell++)
        ids[level->tiles[cell]] = cells->ids[cell] & TILED_ID_BITS;
    for (int cell = 0; cell < level->width * level->height; cell++)
        if (tiles[cell] != level->tiles[cell])
            cells->ids[cell] = ids[tiles[cell]];
}

static char *area_text(const tiled_cells *cells)
{
    return g_strdup_printf("%ld %ld %ld %ld", cells->x, cells->y, cells->width, cells->height);
}

static void keep_area_in_json(json_t *layer, const tiled_cells *cells)
{
    g_autofree char *area = area_text(cells);
    if (!json_is_array(json_object_get(layer, "properties")))
        json_object_set_new(layer, "properties", json_array());
    if (!tiled_area_property(layer))
        json_array_append_new(json_object_get(layer, "properties"),
                              json_pack("{s:s, s:s}", "name", TILED_AREA_PROPERTY, "type", "string"));
    json_object_set_new(tiled_area_property(layer), "value", json_string(area));
}

/* `text` ends where the layer's <data> begins, and the layer's own tag is at `offset`. */
static void keep_area_in_xml(GString *text, size_t offset, const tiled_cells *cells)
{
    g_autofree char *area = area_text(cells);
    g_autofree char *property = g_strdup_printf("<property name=\"" TILED_AREA_PROPERTY "\" value=\"%s\"/>", area);
    const char *old = strstr(text->str + offset, "<property name=\"" TILED_AREA_PROPERTY "\"");
    if (old)
        g_string_erase(text, old - text->str, (gssize)MIN(strcspn(old, ">") + 1, strlen(old)));
    const char *end = g_strrstr(text->str + offset, "</properties>");
    if (end)
        g_string_insert(text, end - text->str, property);
    else
        g_string_append_printf(text, "<properties>%s</properties>", property);
}

static GBytes *rewrite_json(json_t *map, json_t *layer, const tiled_cells *cells)
{
    json_t *data = json_array();
    for (gint64 cell = 0; cell < cells->width * cells->height; cell++)
        json_array_append_new(data, json_integer(cells->ids[cell]));
    json_object_del(layer, "encoding");
    json_object_del(layer, "compression");
    if (json_object_get(layer, "chunks")) {
        keep_area_in_json(layer, cells);
        json_object_set_new(layer, "chunks",
                            json_pack("[{s:I, s:I, s:I, s:I, s:o}]", "x", (json_int_t)cells->x, "y",
                                      (json_int_t)cells->y, "width", (json_int_t)cells->width, "height",
                                      (json_int_t)cells->height, "data", data));
    } else {
        json_object_set_new(layer, "data", data);
    }
    char *text = json_to_text(map);
    return g_bytes_new_take(text, strlen(text));
}

static GBytes *rewrite_xml(const bundle_file *file, const json_t *layer, const tiled_cells *cells, GError **error)
{
    g_autofree char *original = text_decode(file->bytes, error);
    if (!original)
        return NULL;
    /* As when it was parsed, so that the offset holds. */
    g_strchug(original);
    size_t offset = MIN((size_t)json_get_integer(layer, "offset", 0), strlen(original));
    const char *start = strstr(original + offset, "<data");
    const char *end = start ? strstr(start, "</data>") : NULL;
    if (!end)
        return fail_null(error, ERROR_INPUT, "the layer's <data> element cannot be found");
    bool is_infinite = json_object_get(layer, "chunks") != NULL;
    GString *text = g_string_new_len(original, start - original);
    if (is_infinite)
        keep_area_in_xml(text, offset, cells);
    g_string_append(text, "<data encoding=\"csv\">");
    if (is_infinite)
        g_string_append_printf(text, "<chunk x=\"%ld\" y=\"%ld\" width=\"%ld\" height=\"%ld\">", cells->x, cells->y,
                               cells->width, cells->height);
    for (gint64 cell = 0; cell < cells->width * cells->height; cell++)
        g_string_append_printf(text, "%s%s%u", cell ? "," : "", cell % cells->width ? "" : "\n", cells->ids[cell]);
    g_string_append_printf(text, "\n%s%s", is_infinite ? "</chunk>" : "", end);
    return g_string_free_to_bytes(text);
}

GBytes *tiled_rewrite(json_t *map, json_t *layer, const level *level, const uint8_t *tiles, uint32_t wall_id,
                      GError **error)
{
    g_auto(tiled_cells) cells = {0};
    if (!tiled_cells_read(layer, &cells, error))
        return NULL;
    change_ids(&cells, level, tiles, wall_id);
    bool is_xml = json_object_get(map, "element") != NULL;
    return is_xml ? rewrite_xml(level->file, layer, &cells, error) : rewrite_json(map, layer, &cells);
}
