#include "toolkit/picture.h"

#include "grid/grid.h"
#include "toolkit/sample.h"
#include "voxel/voxels.h"

enum { CHANNELS = 4 };

rf_picture *picture_from_json(rf_sample *sample, json_t *json)
{
    rf_picture *picture = arena_new(&sample->arena, rf_picture, 1);
    *picture = (rf_picture){sample, sample_keep(sample, json)};
    return picture;
}

rf_picture *rf_picture_of_grid(rf_sample *sample, const rf_grid *grid)
{
    return picture_from_json(sample, grid_to_picture(grid));
}

rf_picture *rf_picture_of_voxels(rf_sample *sample, const rf_voxels *world)
{
    return picture_from_json(sample, voxels_to_picture(world));
}

rf_picture *rf_picture_of_text(rf_sample *sample, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return picture_from_json(sample, json_pack("{s:s, s:o}", "kind", "text", "text", json_text(text)));
}

/* Authors' colours are 0xTTRRGGBB, so that one with no top byte is opaque. */
static uint32_t to_rgba(uint32_t colour)
{
    return colour << 8 | ~colour >> 24;
}

rf_picture *rf_picture_of_pixels(rf_sample *sample, int width, int height, const uint32_t *colours)
{
    if (width < 1 || height < 1 || width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE)
        rf_fail(sample, "an image cannot be %d by %d: a side is 1 to %d pixels", width, height, PICTURE_MAX_SIDE);
    uint32_t *pixels = arena_new(&sample->arena, uint32_t, width * height);
    for (int i = 0; i < width * height; i++)
        pixels[i] = GUINT32_TO_BE(to_rgba(colours[i]));
    g_autofree char *base64 = g_base64_encode((const guchar *)pixels, (gsize)width * (gsize)height * CHANNELS);
    return picture_from_json(
        sample, json_pack("{s:s, s:i, s:i, s:s}", "kind", "image", "width", width, "height", height, "pixels", base64));
}

rf_picture *rf_picture_new(rf_sample *sample, double width, double height, uint32_t background)
{
    if (!(width > 0 && height > 0 && isfinite(width * height)))
        rf_fail(sample, "a picture cannot be %g by %g", width, height);
    rf_picture *picture = picture_from_json(
        sample, json_pack("{s:s, s:f, s:f, s:[]}", "kind", "shapes", "width", width, "height", height, "shapes"));
    rf_draw_rectangle(picture, 0, 0, width, height, background);
    return picture;
}

static json_t *add_shape(rf_picture *picture, const char *name, uint32_t colour, const double *numbers, int count)
{
    json_t *shapes = json_object_get(picture->json, "shapes");
    if (!shapes)
        rf_fail(picture->sample, "shapes can only be drawn on a picture from rf_picture_new");
    if (json_array_size(shapes) == PICTURE_MAX_SHAPES)
        rf_fail(picture->sample, "a picture may have at most %d shapes", PICTURE_MAX_SHAPES);
    json_t *shape = json_pack("[s, o]", name, json_sprintf("#%08x", to_rgba(colour)));
    for (int i = 0; i < count; i++)
        json_array_append_new(shape, json_measure(numbers[i]));
    json_array_append_new(shapes, shape);
    return shape;
}

void rf_draw_rectangle(rf_picture *picture, double x, double y, double width, double height, uint32_t colour)
{
    add_shape(picture, "rectangle", colour, (double[]){x, y, width, height}, 4);
}

void rf_draw_circle(rf_picture *picture, double x, double y, double radius, uint32_t colour)
{
    add_shape(picture, "circle", colour, (double[]){x, y, radius}, 3);
}

void rf_draw_line(rf_picture *picture, double x1, double y1, double x2, double y2, double thickness, uint32_t colour)
{
    add_shape(picture, "line", colour, (double[]){x1, y1, x2, y2, thickness}, 5);
}

void rf_draw_polygon(rf_picture *picture, const double *corners, int count, uint32_t colour)
{
    add_shape(picture, "polygon", colour, corners, 2 * count);
}

void rf_draw_text(rf_picture *picture, double x, double y, double size, const char *text, uint32_t colour)
{
    json_array_append_new(add_shape(picture, "text", colour, (double[]){x, y, size}, 3), json_text(text));
}
