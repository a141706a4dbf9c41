#include "formats/writers/drawing.h"

#include "base/error.h"
#include "base/portable_math.h"
#include "grid/grid.h"

/* A shape is its kind, its colour and then its numbers. */
enum { FIRST_NUMBER = 2 };

static void read_rows(const json_t *rows, drawing *drawn)
{
    size_t tiles = json_array_size(drawn->legend);
    gunichar glyphs[LEGEND_TILES] = {0};
    for (size_t tile = 0; tile < tiles; tile++)
        glyphs[tile] = g_utf8_get_char(json_get_text(json_array_get(drawn->legend, tile), "glyph", ""));
    for (size_t y = 0; y < drawn->height; y++) {
        const char *at = json_string_value(json_array_get(rows, y));
        for (size_t x = 0; at && *at && x < drawn->width; x++, at = g_utf8_next_char(at)) {
            gunichar glyph = *at & 0x80 ? g_utf8_get_char(at) : (gunichar)*at;
            uint8_t *cell = &drawn->cells[y * drawn->width + x];
            while (*cell + 1U < tiles && glyphs[*cell] != glyph)
                ++*cell;
        }
    }
}

/* The first colour is the background's. The others' glyphs follow from the colour, so that levels agree on them. */
static uint8_t tile_of_colour(drawing *drawn, const char *colour)
{
    size_t count = json_array_size(drawn->legend);
    gunichar glyph = count == 0 ? '-' : 'A' + g_str_hash(colour) % ('Z' - 'A' + 1);
    for (size_t tile = 0; tile < count; tile++)
        if (g_str_equal(json_get_text(json_array_get(drawn->legend, tile), "name", ""), colour) ||
            count == LEGEND_TILES)
            return (uint8_t)tile;
    for (size_t tile = 0; tile < count;) {
        bool is_taken = g_utf8_get_char(json_get_text(json_array_get(drawn->legend, tile), "glyph", "")) == glyph;
        glyph += is_taken || !g_unichar_isalpha(glyph);
        tile = is_taken || !g_unichar_isalpha(glyph) ? 0 : tile + 1;
    }
    char text[8] = "";
    g_unichar_to_utf8(glyph, text);
    json_array_append_new(drawn->legend, json_pack("{s:s, s:s, s:b, s:o}", "name", colour, "glyph", text, "solid",
                                                   count > 0, "colour", json_sprintf("%.7s", colour)));
    return (uint8_t)count;
}

static double number_of(const json_t *shape, size_t index)
{
    return json_number_value(json_array_get(shape, FIRST_NUMBER + index));
}

static bool polygon_holds(const json_t *shape, double x, double y)
{
    size_t count = (json_array_size(shape) - FIRST_NUMBER) / 2;
    bool is_inside = false;
    for (size_t i = 0; i < count; i++) {
        size_t next = (i + 1) % count;
        double from_x = number_of(shape, 2 * i);
        double from_y = number_of(shape, 2 * i + 1);
        double to_x = number_of(shape, 2 * next);
        double to_y = number_of(shape, 2 * next + 1);
        is_inside ^= (from_y > y) != (to_y > y) && x < from_x + (to_x - from_x) * (y - from_y) / (to_y - from_y);
    }
    return is_inside;
}

static size_t cell_at(double place, size_t most)
{
    return (size_t)CLAMP(floor(place + 0.5), 0, (double)most);
}

/* A rectangle takes at least one cell, so that small things are not lost. */
static void paint(drawing *drawn, const json_t *shape)
{
    const char *kind = json_string_value(json_array_get(shape, 0));
    const char *colour = json_string_value(json_array_get(shape, 1));
    if (!kind || !colour || g_str_equal(kind, "line") || g_str_equal(kind, "text"))
        return;
    uint8_t tile = tile_of_colour(drawn, colour);
    double x = number_of(shape, 0);
    double y = number_of(shape, 1);
    bool is_rectangle = g_str_equal(kind, "rectangle");
    bool is_circle = g_str_equal(kind, "circle");
    double radius = is_circle ? number_of(shape, 2) : 0;
    double box[] = {x - radius, y - radius, x + radius, y + radius};
    for (size_t i = 2; !is_circle && i + FIRST_NUMBER < json_array_size(shape); i++) {
        double place = is_rectangle ? box[i % 2] + fmax(number_of(shape, i), 1) : number_of(shape, i);
        box[i % 2] = fmin(box[i % 2], place);
        box[i % 2 + 2] = fmax(box[i % 2 + 2], place);
    }
    for (size_t row = cell_at(box[1], drawn->height); row < cell_at(box[3], drawn->height); row++)
        for (size_t column = cell_at(box[0], drawn->width); column < cell_at(box[2], drawn->width); column++) {
            double middle_x = (double)column + 0.5;
            double middle_y = (double)row + 0.5;
            if (is_rectangle || (is_circle ? hypotenuse(middle_x - x, middle_y - y) <= radius
                                           : polygon_holds(shape, middle_x, middle_y)))
                drawn->cells[row * drawn->width + column] = tile;
        }
}

bool drawing_from_picture(const json_t *picture, drawing *drawn, GError **error)
{
    const json_t *rows = json_object_get(picture, "rows");
    const json_t *shapes = json_object_get(picture, "shapes");
    const char *first = json_string_value(json_array_get(rows, 0));
    if (first)
        *drawn = (drawing){json_incref(json_object_get(picture, "legend")), (size_t)g_utf8_strlen(first, -1),
                           json_array_size(rows)};
    else
        *drawn = (drawing){json_array(), cell_at(json_get_number(picture, "width", 0), G_MAXINT),
                           cell_at(json_get_number(picture, "height", 0), G_MAXINT)};
    size_t tiles = json_array_size(drawn->legend);
    if (!grid_size_is_allowed((gint64)drawn->width, (gint64)drawn->height) || tiles > LEGEND_TILES ||
        (first ? tiles == 0 : !shapes))
        return fail(error, ERROR_INPUT, "Only samples that are drawn as tiles or shapes can be saved as level files.");
    drawn->cells = g_malloc0(drawn->width * drawn->height);
    if (first)
        read_rows(rows, drawn);
    for (size_t i = 0; !first && i < json_array_size(shapes); i++)
        paint(drawn, json_array_get(shapes, i));
    if (json_array_size(drawn->legend) == 0)
        tile_of_colour(drawn, "#ffffff");
    return true;
}

void drawing_clear(drawing *drawn)
{
    json_decref(drawn->legend);
    g_free(drawn->cells);
}
