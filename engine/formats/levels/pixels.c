#include "formats/levels/pixels.h"

#include "base/error.h"
#include "formats/writers/level_files.h"

#include <png.h>
#include <string.h>

enum { MOST_PIXELS = 1 << 26, CHANNELS = 4 };

typedef struct decoding {
    const uint8_t *next;
    size_t left;
    pixels *image;
    GError **error;
} decoding;

static void take_bytes(png_struct *png, uint8_t *into, size_t size)
{
    decoding *decoding = png_get_io_ptr(png);
    if (size > decoding->left)
        png_error(png, "it is cut short");
    memcpy(into, decoding->next, size);
    decoding->next += size;
    decoding->left -= size;
}

static void give_up(png_struct *png, const char *message)
{
    g_set_error(((decoding *)png_get_error_ptr(png))->error, error_domain(), ERROR_INPUT, "it is not a valid PNG: %s",
                message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_struct *png, const char *message)
{
}

/* Samples of 16 bits keep their high byte, unless they are all small numbers, as labels are. */
static void narrow_samples(uint8_t *samples, size_t count)
{
    bool are_labels = true;
    for (size_t i = 0; i < count; i++)
        are_labels &= i % CHANNELS == CHANNELS - 1 || samples[2 * i] == 0;
    for (size_t i = 0; i < count; i++)
        samples[i] = samples[2 * i + (are_labels && i % CHANNELS < CHANNELS - 1)];
}

static void settle_colours(pixels *image)
{
    for (size_t i = 0; i < image->width * image->height; i++) {
        uint32_t colour = GUINT32_FROM_LE(image->colours[i]);
        image->colours[i] = colour >> 24 ? colour : 0;
    }
}

static bool read_pixels(png_struct *png, png_info *info, pixels *image, GError **error)
{
    png_read_info(png, info);
    *image = (pixels){png_get_image_width(png, info), png_get_image_height(png, info)};
    size_t count = image->width * image->height;
    if (count > MOST_PIXELS)
        return fail(error, ERROR_TOO_LARGE, "it has more than %d pixels", MOST_PIXELS);
    image->has_gamma = png_get_bit_depth(png, info) == 16 || png_get_valid(png, info, PNG_INFO_gAMA);
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_set_bgr(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_bytes = png_get_rowbytes(png, info);
    image->colours = g_malloc0(row_bytes * image->height);
    for (size_t row = 0; row < image->height * (size_t)passes; row++)
        png_read_row(png, (uint8_t *)image->colours + row % image->height * row_bytes, NULL);
    if (png_get_bit_depth(png, info) == 16)
        narrow_samples((uint8_t *)image->colours, count * CHANNELS);
    settle_colours(image);
    png_text *texts;
    for (int i = png_get_text(png, info, &texts, NULL) - 1; i >= 0 && !image->legend; i--)
        if (g_str_equal(texts[i].key, PNG_LEGEND_KEYWORD))
            image->legend = g_strdup(texts[i].text);
    return true;
}

static bool try_reading(png_struct *png, png_info *info, decoding *decoding)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_pixels(png, info, decoding->image, decoding->error);
}

pixels *pixels_decode(GBytes *file, GError **error)
{
    g_autoptr(pixels) image = g_new0(pixels, 1);
    decoding decoding = {g_bytes_get_data(file, NULL), g_bytes_get_size(file), image, error};
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoding, give_up, ignore_warning);
    png_info *info = png_create_info_struct(png);
    png_set_read_fn(png, &decoding, take_bytes);
    bool is_read = try_reading(png, info, &decoding);
    png_destroy_read_struct(&png, &info, NULL);
    return is_read ? g_steal_pointer(&image) : NULL;
}

pixels *pixels_decode_as_shown(GBytes *file)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, g_bytes_get_data(file, NULL), g_bytes_get_size(file)))
        return NULL;
    png.format = PNG_FORMAT_BGRA;
    g_autoptr(pixels) image = g_new(pixels, 1);
    *image = (pixels){png.width, png.height, g_new0(uint32_t, ((size_t)png.width * png.height))};
    if (!png_image_finish_read(&png, NULL, image->colours, 0, NULL))
        return NULL;
    settle_colours(image);
    return g_steal_pointer(&image);
}

char *pixels_to_url(const pixels *image)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (uint32_t)image->width,
                     .height = (uint32_t)image->height,
                     .format = G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    g_autofree uint8_t *bytes = g_malloc(size);
    png_image_write_to_memory(&png, bytes, &size, false, image->colours, 0, NULL);
    g_autofree char *base64 = g_base64_encode(bytes, size);
    return g_strconcat("data:image/png;base64,", base64, NULL);
}

void pixels_free(pixels *image)
{
    if (!image)
        return;
    g_free(image->colours);
    g_free(image->legend);
    g_free(image);
}
