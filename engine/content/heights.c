/* Heights as content: terrain, or any other field of real numbers. */
#include "content/relief.h"
#include "content/values.h"
#include "grid/grid.h"

#include <xxhash.h>

enum { MEAN, SD, ROUGHNESS, PEAKS, LOWEST, HIGHEST };

static const metric METRICS[] = {
    [MEAN] = {"height_mean", "The mean height of the cells.", NAN, NAN, true},
    [SD] = {"height_sd", "The standard deviation of the cells' heights.", 0, NAN, true},
    [ROUGHNESS] = {"roughness", "The mean difference in height between cells that share a side.", 0, NAN, true},
    [PEAKS] = {"peaks", "How many cells are higher than all of their eight neighbours.", 0, NAN, true},
    [LOWEST] = {"height_min", "The height of the lowest cell.", NAN, NAN, false},
    [HIGHEST] = {"height_max", "The height of the highest cell.", NAN, NAN, false},
    {NULL},
};

rf_heights *rf_heights_new(rf_sample *sample, int width, int height)
{
    if (!grid_size_is_allowed(width, height))
        rf_fail(sample, "heights cannot be %d by %d: a side is 1 to %d cells", width, height, GRID_MAX_SIDE);
    rf_heights *made = arena_new(&sample->arena, rf_heights, 1);
    *made = (rf_heights){width, height, arena_new0(&sample->arena, double, width *height)};
    return made;
}

static GArray *add_metrics(json_t *description, const content_traits *traits)
{
    return content_add_stock_metrics(description, METRICS);
}

static double mean(const rf_heights *land)
{
    double sum = 0;
    for (int i = 0; i < land->width * land->height; i++)
        sum += land->cells[i];
    return sum / (land->width * land->height);
}

static double standard_deviation(const rf_heights *land)
{
    double middle = mean(land);
    double squares = 0;
    for (int i = 0; i < land->width * land->height; i++)
        squares += (land->cells[i] - middle) * (land->cells[i] - middle);
    return sqrt(squares / (land->width * land->height));
}

static double roughness(const rf_heights *land)
{
    double across = 0;
    double down = 0;
    const double *cell = land->cells;
    for (int y = 0; y < land->height; y++)
        for (int x = 0; x < land->width; x++, cell++) {
            across += x > 0 ? fabs(*cell - cell[-1]) : 0;
            down += y > 0 ? fabs(*cell - cell[-land->width]) : 0;
        }
    return (across + down) / (2 * land->width * land->height - land->width - land->height);
}

static bool is_peak(const rf_heights *land, int x, int y)
{
    const double *own = &land->cells[y * land->width + x];
    for (int row = MAX(y - 1, 0); row <= MIN(y + 1, land->height - 1); row++)
        for (int column = MAX(x - 1, 0); column <= MIN(x + 1, land->width - 1); column++) {
            const double *other = &land->cells[row * land->width + column];
            if (other != own && !(*own > *other))
                return false;
        }
    return true;
}

static double peaks(const rf_heights *land)
{
    int count = 0;
    for (int y = 0; y < land->height; y++)
        for (int x = 0; x < land->width; x++)
            count += is_peak(land, x, y);
    return count;
}

static double measure(rf_sample *sample, const void *data, const GArray *list, size_t index, void **cache)
{
    static double (*const MEASURES[])(const rf_heights *) = {
        [MEAN] = mean,   [SD] = standard_deviation, [ROUGHNESS] = roughness,
        [PEAKS] = peaks, [LOWEST] = heights_lowest, [HIGHEST] = heights_highest};
    return MEASURES[g_array_index(list, int, index)](data);
}

static json_t *draw(rf_sample *sample, const void *data)
{
    return relief_draw(sample, data);
}

static uint64_t hash(const void *data)
{
    const rf_heights *land = data;
    return XXH3_64bits_withSeed(land->cells, sizeof(double) * (size_t)(land->width * land->height),
                                (XXH64_hash_t)land->width);
}

static const void *read_heights(rf_sample *sample, const json_t *value)
{
    const json_t *rows = value_rows(sample, value, "heights");
    if (!json_is_array(json_array_get(rows, 0)))
        value_refuse(sample, value, "heights");
    rf_heights *land = rf_heights_new(sample, (int)value_width(sample, rows), (int)json_array_size(rows));
    for (int y = 0; y < land->height; y++)
        for (int x = 0; x < land->width; x++) {
            const json_t *cell = json_array_get(json_array_get(rows, (size_t)y), (size_t)x);
            if (!json_is_number(cell))
                rf_fail(sample, "row %d, cell %d is not a finite number", y + 1, x + 1);
            land->cells[y * land->width + x] = json_number_value(cell);
        }
    return land;
}

static json_t *to_json(const void *data)
{
    const rf_heights *land = data;
    json_t *rows = json_array();
    for (int y = 0; y < land->height; y++) {
        json_t *row = json_array();
        for (int x = 0; x < land->width; x++)
            json_array_append_new(row, json_measure(land->cells[y * land->width + x]));
        json_array_append_new(rows, row);
    }
    return rows;
}

const content_kind HEIGHTS_CONTENT = {"heights", add_metrics,          measure,           draw,
                                      hash,      .read = read_heights, .to_json = to_json};
