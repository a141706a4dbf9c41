#include "formats/levels/array.h"

#include "base/error.h"
#include "formats/levels/layers.h"

#include <math.h>

enum { SMALL_NUMBERS = 256 };

/* An image has a few channels, and is larger than that each way. Layers with faults have them in few cells. */
enum { MOST_CHANNELS = 4, SMALLEST_IMAGE = 8, FAULTY_ONE_IN = 20 };

/* Wide enough for probabilities in 16 bits. */
static const double SUM_TOLERANCE = 0.01;

/* An axis that was taken out of an array. */
typedef struct axis {
    size_t length, stride;
} axis;

double array_double_at(const array *array, size_t position)
{
    return ((const double *)array->items)[position];
}

void array_lay_out(array *array, bool is_fortran_order)
{
    size_t stride = 1;
    for (int i = 0; i < array->dimensions; i++) {
        int each = is_fortran_order ? i : array->dimensions - 1 - i;
        array->strides[each] = stride;
        stride *= array->shape[each];
    }
}

static axis take_axis(array *array, int index)
{
    axis taken = {array->shape[index], array->strides[index]};
    for (array->dimensions--; index < array->dimensions; index++) {
        array->shape[index] = array->shape[index + 1];
        array->strides[index] = array->strides[index + 1];
    }
    return taken;
}

/* Whether the values along this axis are shares of 1 at every cell, or at nearly every one. */
static bool is_layers(array cells, int index, bool allows_faults)
{
    axis layers = take_axis(&cells, index);
    size_t count = 1;
    for (int i = 0; i < cells.dimensions; i++)
        count *= cells.shape[i];
    size_t allowed = allows_faults ? count / FAULTY_ONE_IN : 0;
    for (size_t cell = 0; cell < count; cell++) {
        size_t position = 0;
        size_t rest = cell;
        for (int i = cells.dimensions - 1; i >= 0; rest /= cells.shape[i--])
            position += rest % cells.shape[i] * cells.strides[i];
        double sum = 0;
        for (size_t layer = 0; layer < layers.length; layer++) {
            double share = cells.item(&cells, position + layer * layers.stride);
            sum += share >= 0 ? share : NAN;
        }
        if (!(fabs(sum - 1) <= SUM_TOLERANCE) && allowed-- == 0)
            return false;
    }
    return true;
}

/* Layers come last, or just before the rows. Gives an axis of no length if there are none. */
static axis take_layers(array *cells)
{
    int last = cells->dimensions - 1;
    for (int index = last; !cells->has_characters && cells->dimensions > 2 && index >= last - 2; index -= 2)
        if (is_layers(*cells, index, false))
            return take_axis(cells, index);
    return (axis){0};
}

static double number_at(const array *cells, axis layers, size_t position)
{
    double greatest = cells->item(cells, position);
    size_t likeliest = 0;
    for (size_t layer = 1; layer < layers.length; layer++) {
        double share = cells->item(cells, position + layer * layers.stride);
        likeliest = share > greatest ? layer : likeliest;
        greatest = fmax(greatest, share);
    }
    return layers.length > 0 ? (double)likeliest : greatest;
}

static int tile_for(level_set *set, const array *cells, double number, GError **error)
{
    if (!cells->has_characters)
        return level_set_numbered_tile(set, number, error);
    char name[8] = "";
    g_unichar_to_utf8(number > 0 && g_unichar_validate((gunichar)number) ? (gunichar)number : ' ', name);
    return level_set_tile(set, name, error);
}

static bool add_level(level_set *set, const char *name, const array *cells, axis layers, size_t start, GError **error)
{
    level *level = level_set_add(set, name, (gint64)cells->shape[1], (gint64)cells->shape[0], error);
    if (!level)
        return false;
    uint8_t known[SMALL_NUMBERS] = {0};
    uint8_t *cell = level->tiles;
    for (size_t y = 0; y < cells->shape[0]; y++)
        for (size_t x = 0; x < cells->shape[1]; x++) {
            double number = number_at(cells, layers, start + y * cells->strides[0] + x * cells->strides[1]);
            bool is_small = number >= 0 && number < SMALL_NUMBERS && number == (int)number;
            int tile = is_small && known[(int)number] ? known[(int)number] : tile_for(set, cells, number, error);
            if (tile < 0)
                return false;
            if (is_small)
                known[(int)number] = (uint8_t)tile;
            *cell++ = (uint8_t)tile;
        }
    return true;
}

/* Read as many levels, it would be cut along the wrong axis. */
static bool seems_layered(const array *cells)
{
    return cells->dimensions == 3 && !cells->has_characters &&
           ((cells->shape[2] <= MOST_CHANNELS && MIN(cells->shape[0], cells->shape[1]) >= SMALLEST_IMAGE) ||
            is_layers(*cells, 2, true) || is_layers(*cells, 0, true));
}

static bool refuse_shape(const array *given, const char *reason, GError **error)
{
    g_autoptr(GString) shape = g_string_new("");
    for (int i = 0; i < given->dimensions; i++)
        g_string_append_printf(shape, "%s%zu", i ? ", " : "", given->shape[i]);
    return fail(error, ERROR_INPUT, "its shape is (%s), %s", shape->str, reason);
}

bool array_add_levels(level_set *set, const char *name, const array *given, GError **error)
{
    array cells = *given;
    for (int i = cells.dimensions - 1; i >= 0; i--) {
        if (cells.shape[i] == 0)
            return fail(error, ERROR_INPUT, "it is empty");
        if (cells.shape[i] == 1 && cells.dimensions > 2)
            take_axis(&cells, i);
    }
    axis layers = take_layers(&cells);
    if (layers.length == 0 && (cells.dimensions == 4 || (given->dimensions == 3 && seems_layered(&cells))))
        return refuse_shape(
            given,
            "and it seems to have layers or colours that do not add up to 1 in every cell; save one number for each "
            "cell, as argmax gives, or, if it is N levels, give it the shape (N, 1, rows, columns)",
            error);
    if (cells.dimensions < 2 || cells.dimensions > 3)
        return refuse_shape(given,
                            "but a level is rows and columns, with an axis before them for many levels, and one of "
                            "one-hot layers at most",
                            error);
    if (layers.length > 0)
        level_set_note(set, "An axis of %zu layers that add up to 1 was read as the tiles 0 to %zu.", layers.length,
                       layers.length - 1);
    level_set_explain_solidity(set, NULL);
    if (cells.dimensions == 2)
        return add_level(set, name, &cells, layers, 0, error);
    axis levels = take_axis(&cells, 0);
    for (size_t i = 0; i < levels.length; i++) {
        g_autofree char *numbered = g_strdup_printf("%s/%zu", name, i);
        if (!add_level(set, numbered, &cells, layers, i * levels.stride, error))
            return false;
    }
    return true;
}
