/* PNG tile maps: a pixel, or a square of pixels, a cell. A cell is named by its colour, or by a hash of its picture. */
#include "base/digest.h"
#include "base/error.h"
#include "base/names.h"
#include "formats/levels/layers.h"
#include "formats/levels/pixels.h"

#include <string.h>

/* Flat squares smaller than this may be chance, and not a map that was drawn large. */
enum { SMALLEST_LIKELY_SCALE = 4, HASH_DIGITS = 6 };

static bool claims(const bundle_file *file)
{
    return name_has_ending(file->name, ".png");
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
    if (image->width == 0)
        return 1;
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

static bool is_one_colour(const uint32_t *colours, size_t size)
{
    return memcmp(colours, colours + 1, size - sizeof *colours) == 0;
}

static char *name_of(const uint32_t *colours, size_t size)
{
    return is_one_colour(colours, size) ? g_strdup_printf("#%06x", colours[0] & 0xffffff)
                                        : g_strdup_printf("tile_%.*s", HASH_DIGITS, digest_of(colours, size).text);
}

static void copy_square(const pixels *image, size_t side, size_t cell, uint32_t *square)
{
    size_t across = image->width / side;
    const uint32_t *corner = image->colours + (cell / across * image->width + cell % across) * side;
    for (size_t y = 0; y < side; y++)
        memcpy(square + y * side, corner + y * image->width, side * sizeof *square);
}

/* How many of the image's different tiles the option "solid" names. */
static guint count_listed(const pixels *image, size_t side, const char *option)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree uint32_t *square = g_new0(uint32_t, (side * side));
    guint count = 0;
    for (size_t cell = 0; cell < image->width / side * (image->height / side); cell++) {
        copy_square(image, side, cell, square);
        char *name = name_of(square, side * side * sizeof *square);
        count += g_hash_table_add(seen, name) && named_tile_is_listed(option, name);
    }
    return count;
}

/* A colour picker gives colours as they are shown. Gives the image so, if that is how "solid" names them. */
static pixels *shown_if_named_so(const bundle *files, const bundle_file *file, const pixels *stored, size_t side)
{
    const char *option = json_get_text(files->options, "solid", NULL);
    g_autoptr(pixels) shown = option && stored->has_gamma ? pixels_decode_as_shown(file->bytes) : NULL;
    return shown && count_listed(shown, side, option) > count_listed(stored, side, option) ? g_steal_pointer(&shown)
                                                                                           : NULL;
}

/* `written` is what a level that Rangefinder wrote says of its tiles, by their colours. */
static uint8_t tile_for(level_set *set, const bundle *files, const json_t *written, GBytes *square, bool has_clear)
{
    gsize size;
    const uint32_t *colours = g_bytes_get_data(square, &size);
    bool is_flat = is_one_colour(colours, size);
    uint32_t colour = colours[size / sizeof *colours / 2] & 0xffffff;
    if (is_flat && colours[0] == 0)
        return level_set_named_tile(set, files, (named_tile){EMPTY_TILE_NAME, false, TILE_NO_COLOUR});
    if (!is_flat)
        level_set_explain_solidity(set, NULL);
    g_autofree char *name = name_of(colours, size);
    const json_t *facts = json_object_get(written, name);
    if (written && !json_object_get(facts, "solid"))
        level_set_explain_solidity(set, NULL);
    if (facts)
        return level_set_named_tile(set, files, named_tile_from_json(facts, name, colour));
    return level_set_named_tile(set, files, (named_tile){name, has_clear || is_dark(colour), colour});
}

/* It has one colour, or a dark one and a light one. */
static bool is_told_by_shade(const level_set *set, GHashTable *seen)
{
    g_autoptr(GList) cells = g_hash_table_get_values(seen);
    guint dark = 0;
    for (const GList *each = cells; each; each = each->next)
        dark += is_dark(set->legend.tiles[*(const uint8_t *)each->data].colour);
    return g_hash_table_size(seen) == 1 || (g_hash_table_size(seen) == 2 && dark == 1);
}

static void fill_level(level_set *set, const bundle *files, const pixels *image, const json_t *written, size_t side,
                       level *level)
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
        copy_square(image, side, cell, square);
        const uint8_t *earlier = g_hash_table_lookup(seen, key);
        level->tiles[cell] = earlier ? *earlier : tile_for(set, files, written, key, has_clear);
        if (!earlier)
            g_hash_table_insert(seen, g_bytes_new(square, square_bytes), &level->tiles[cell]);
    }
    if (written)
        level_set_explain_solidity(set, "The images say which of their tiles are solid");
    else if (has_clear)
        level_set_explain_solidity(set, "Every cell that is not clear was taken as solid");
    else
        level_set_explain_solidity(set, is_told_by_shade(set, seen) ? "Dark cells were taken as solid" : NULL);
}

static bool read_image(const bundle *files, const bundle_file *file, level_set *set, GError **error)
{
    g_autoptr(pixels) image = pixels_decode(file->bytes, error);
    if (!image)
        return false;
    json_auto_t *written = image->legend ? json_loads(image->legend, 0, NULL) : NULL;
    /* An image that was scaled since it was written may still carry its legend. */
    gint64 columns = json_get_integer(written, "columns", 0);
    gint64 known = columns > 0 && image->width % (size_t)columns == 0 ? (gint64)image->width / columns : 0;
    gint64 asked = json_get_integer(files->options, "tile_size", known);
    size_t side = asked > 0 ? (size_t)asked : likely_scale(image);
    if (image->width % side != 0 || image->height % side != 0)
        return fail(error, ERROR_INPUT, "it is %zu by %zu pixels, which is not a whole number of tiles of %zu",
                    image->width, image->height, side);
    if (asked <= 0)
        level_set_note(set, "A cell was taken to be %zu by %zu pixels (the option \"tile_size\" changes this).", side,
                       side);
    level *level = level_set_add(set, file->name, (gint64)(image->width / side), (gint64)(image->height / side), error);
    g_autoptr(pixels) shown = level ? shown_if_named_so(files, file, image, side) : NULL;
    if (level)
        fill_level(set, files, shown ? shown : image, json_object_get(written, "tiles"), side, level);
    return level != NULL;
}

const level_format PNG_LEVEL_FORMAT = {claims, read_image, RANK_IMAGE};
