#include "formats/writers/value_files.h"

#include "base/error.h"
#include "base/text.h"

#include <math.h>
#include <png.h>
#include <stdint.h>
#include <string.h>

static bool is_of(const json_t *picture, const char *content)
{
    return g_str_equal(json_get_text(picture, "content", ""), content);
}

static bool is_drawn_as_level(const json_t *picture)
{
    return json_object_get(picture, "rows") || json_object_get(picture, "shapes");
}

const char *value_usual_type(const json_t *picture)
{
    if (is_drawn_as_level(picture) || !json_object_get(picture, "value") || is_of(picture, "text"))
        return "txt";
    return is_of(picture, "heights") ? "csv" : "json";
}

bool value_is_saved_as(const json_t *picture, const char *type)
{
    return g_str_equal(type, "json") || g_str_equal(type, "csv") ||
           (json_object_get(picture, "value") && !is_drawn_as_level(picture));
}

static GBytes *write_numbers(const json_t *rows, char separator)
{
    GString *text = g_string_new("");
    for (size_t y = 0; y < json_array_size(rows); y++) {
        const json_t *row = json_array_get(rows, y);
        for (size_t x = 0; x < json_array_size(row); x++) {
            text_append_number(text, json_number_value(json_array_get(row, x)));
            g_string_append_c(text, x + 1 < json_array_size(row) ? separator : '\n');
        }
    }
    return g_string_free_to_bytes(text);
}

/* 16-bit grey, as engines import it: from 0 to 1 or, for heights beyond those, from the lowest to the highest. */
static GBytes *write_height_map(const json_t *rows)
{
    size_t width = json_array_size(json_array_get(rows, 0));
    size_t cells = width * json_array_size(rows);
    g_autofree double *heights = g_new(double, cells);
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < cells; i++) {
        heights[i] = json_number_value(json_array_get(json_array_get(rows, i / width), i % width));
        low = fmin(low, heights[i]);
        high = fmax(high, heights[i]);
    }
    bool is_unit = low >= 0 && high <= 1;
    g_autofree uint16_t *greys = g_new(uint16_t, cells);
    for (size_t i = 0; i < cells; i++)
        greys[i] = (uint16_t)rint(G_MAXUINT16 * (is_unit      ? heights[i]
                                                 : high > low ? (heights[i] - low) / (high - low)
                                                              : 0));
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (uint32_t)width,
                     .height = (uint32_t)json_array_size(rows),
                     .format = PNG_FORMAT_LINEAR_Y};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *bytes = g_malloc(size);
    png_image_write_to_memory(&png, bytes, &size, false, greys, 0, NULL);
    return g_bytes_new_take(g_realloc(bytes, size), size);
}

static GBytes *write_line(const char *text)
{
    return g_string_free_to_bytes(g_string_append_c(g_string_new(text), '\n'));
}

GBytes *value_write(const json_t *picture, const char *type, GError **error)
{
    const json_t *value = json_object_get(picture, "value") ?: json_object_get(picture, "rows");
    bool is_text = g_str_equal(type, "txt");
    if (is_of(picture, "heights") && (is_text || g_str_equal(type, "csv")))
        return write_numbers(value, is_text ? ' ' : ',');
    if (is_of(picture, "heights") && g_str_equal(type, "png"))
        return write_height_map(value);
    if (is_text && json_is_string(value))
        return write_line(json_string_value(value));
    if (!value || !(is_text || g_str_equal(type, "json")))
        return fail_null(error, ERROR_INPUT, "These samples cannot be saved as %s. Choose %s.", type,
                         value_usual_type(picture));
    g_autofree char *text =
        json_dumps(value, JSON_ENCODE_ANY | (is_of(picture, "heights") ? JSON_COMPACT : JSON_INDENT(2)));
    return write_line(text);
}
