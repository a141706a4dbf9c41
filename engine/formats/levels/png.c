/* PNG tile maps: a pixel, or a square of pixels, a cell. A cell is named by its colour, or by a hash of its picture. */
#include "base/digest.h"
#include "base/error.h"
#include "base/names.h"
#include "formats/levels/layers.h"

#include <png.h>
#include <string.h>

/* Flat squares smaller than this may be chance, and not a map that was drawn large. */
enum { SMALLEST_LIKELY_SCALE = 4, MOST_PIXELS = 1 << 26, HASH_DIGITS = 6 };

typedef struct pixels {
    size_t width, height;
    uint32_t *colours; /* 0xAARRGGBB, and 0 wherever it is clear */
} pixels;

static bool claims(const bundle_file *file)
{
    return name_has_ending(file->name, ".png");
}

static bool decode(const bundle_file *file, pixels *image, GError **error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes)))
        return fail(error, ERROR_INPUT, "it is not a valid PNG: %s", png.message);
    if ((guint64)png.width * png.height > MOST_PIXELS) {
        png_image_free(&png);
        return fail(error, ERROR_TOO_LARGE, "it has more than %d pixels", MOST_PIXELS);
    }
    png.format = PNG_FORMAT_BGRA;
    *image = (pixels){png.width, png.height, g_new(uint32_t, ((size_t)png.width * png.height))};
    if (!png_image_finish_read(&png, NULL, image->colours, 0, NULL))
        return fail(error, ERROR_INPUT, "it is not a valid PNG: %s", png.message);
    for (size_t i = 0; i < image->width * image->height; i++) {
        uint32_t colour = GUINT32_FROM_LE(image->colours[i]);
        image->colours[i] = colour >> 24 ? colour : 0;
    }
    return true;
}

static size_t common_divisor(size_t first, size_t second)
{
    while (second > 0) {
        size_t rest = first % second;
        first = second;
        second = rest;
    }
    return first;
}

/* The side of the largest squares on whose edges every change of colour lies. */
static size_t likely_scale(const pixels *image)
{
    size_t side = common_divisor(image->width, image->height);
    bool changes = false;
    for (size_t i = 0; side >= SMALLEST_LIKELY_SCALE && i < image->width * image->height; i++) {
        if (i % image->width > 0 && image->colours[i] != image->colours[i - 1])
            side = common_divisor(side, i % image->width);
        if (i >= image->width && image->colours[i] != image->colours[i - image->width])
            side = common_divisor(side, i / image->width);
        changes = changes || image->colours[i] != image->colours[0];
    }
    return changes && side >= SMALLEST_LIKELY_SCALE ? side : 1;
}

static bool is_dark(uint32_t colour)
{
    return 0.2126 * (colour >> 16 & 0xff) + 0.7152 * (colour >> 8 & 0xff) + 0.0722 * (colour & 0xff) < 0x80;
}

static uint8_t tile_for(level_set *set, const bundle *files, GBytes *square, bool has_clear)
{
    gsize size;
    const uint32_t *colours = g_bytes_get_data(square, &size);
    bool is_flat = memcmp(colours, colours + 1, size - sizeof *colours) == 0;
    uint32_t colour = colours[size / sizeof *colours / 2] & 0xffffff;
    if (is_flat && colours[0] == 0)
        return level_set_named_tile(set, files, (named_tile){EMPTY_TILE_NAME, false, TILE_NO_COLOUR});
    if (!is_flat)
        level_set_explain_solidity(set, NULL);
    g_autofree char *name = is_flat ? g_strdup_printf("#%06x", colour)
                                    : g_strdup_printf("tile_%.*s", HASH_DIGITS, digest_of(colours, size).text);
    return level_set_named_tile(set, files, (named_tile){name, has_clear || is_dark(colour), colour});
}

static void fill_level(level_set *set, const bundle *files, const pixels *image, size_t side, level *level)
{
    bool has_clear = false;
    for (size_t i = 0; i < image->width * image->height; i++)
        has_clear = has_clear || image->colours[i] == 0;
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    size_t across = (size_t)level->width;
    size_t square_bytes = side * side * sizeof(uint32_t);
    g_autofree uint32_t *square = g_malloc0(square_bytes);
    g_autoptr(GBytes) key = g_bytes_new_static(square, square_bytes);
    for (size_t cell = 0; cell < across * (size_t)level->height; cell++) {
        const uint32_t *corner = image->colours + (cell / across * image->width + cell % across) * side;
        for (size_t y = 0; y < side; y++)
            memcpy(square + y * side, corner + y * image->width, side * sizeof *square);
        const uint8_t *earlier = g_hash_table_lookup(seen, key);
        level->tiles[cell] = earlier ? *earlier : tile_for(set, files, key, has_clear);
        if (!earlier)
            g_hash_table_insert(seen, g_bytes_new(square, square_bytes), &level->tiles[cell]);
    }
    const char *by_shade = g_hash_table_size(seen) <= 2 ? "Dark cells were taken as solid" : NULL;
    level_set_explain_solidity(set, has_clear ? "Every cell that is not clear was taken as solid" : by_shade);
}

static bool read_image(const bundle *files, const bundle_file *file, level_set *set, GError **error)
{
    pixels image = {0};
    bool decoded = decode(file, &image, error);
    g_autofree uint32_t *colours = image.colours;
    if (!decoded || !colours)
        return false;
    gint64 asked = json_get_integer(files->options, "tile_size", 0);
    size_t side = asked > 0 ? (size_t)asked : likely_scale(&image);
    if (image.width % side != 0 || image.height % side != 0)
        return fail(error, ERROR_INPUT, "it is %zu by %zu pixels, which is not a whole number of tiles of %zu",
                    image.width, image.height, side);
    if (asked <= 0)
        level_set_note(set, "A cell was taken to be %zu by %zu pixels (the option \"tile_size\" changes this).", side,
                       side);
    level *level = level_set_add(set, file->name, (gint64)(image.width / side), (gint64)(image.height / side), error);
    if (level)
        fill_level(set, files, &image, side, level);
    return level != NULL;
}

const level_format PNG_LEVEL_FORMAT = {claims, read_image, .is_last_resort = true};
