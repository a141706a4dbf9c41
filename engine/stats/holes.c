/* A hole is a box of empty cells with rows beyond each of its four sides, whose border is too full for the emptiness to
 * be chance. */
#include "stats/landmarks.h"

#include <gsl/gsl_statistics_double.h>

enum { SIDE = 16, MOST_HOLES = 3, LEAST_EXPECTED_ROWS = 12 };

/* Cells from `left` up to but not including `right`, and so on. */
typedef struct box {
    int left, right, bottom, top;
} box;

typedef struct field {
    double low[2], step[2];
    int counts[SIDE][SIDE];
    bool is_taken[SIDE][SIDE];
} field;

static int rows_in(const field *field, box area)
{
    int rows = 0;
    for (int y = MAX(area.bottom, 0); y < MIN(area.top, SIDE); y++)
        for (int x = MAX(area.left, 0); x < MIN(area.right, SIDE); x++)
            rows += field->counts[y][x];
    return rows;
}

static bool is_free(const field *field, box area)
{
    for (int y = area.bottom; y < area.top; y++)
        for (int x = area.left; x < area.right; x++)
            if (field->counts[y][x] > 0 || field->is_taken[y][x])
                return false;
    return true;
}

/* How many rows the box would hold if it were as full as the two cells' depth beyond its emptiest side. */
static double expected_in(const field *field, box area)
{
    double across = fmin(rows_in(field, (box){area.left - 2, area.left, area.bottom, area.top}),
                         rows_in(field, (box){area.right, area.right + 2, area.bottom, area.top}));
    double up = fmin(rows_in(field, (box){area.left, area.right, area.bottom - 2, area.bottom}),
                     rows_in(field, (box){area.left, area.right, area.top, area.top + 2}));
    return fmin(across * (area.right - area.left), up * (area.top - area.bottom)) / 2;
}

static double best_box_from(const field *field, int left, int bottom, double most, box *best)
{
    for (int right = left + 1; right < SIDE; right++)
        for (box area = {left, right, bottom, bottom + 1}; area.top < SIDE && is_free(field, area); area.top++)
            if (expected_in(field, area) > most) {
                most = expected_in(field, area);
                *best = area;
            }
    return most;
}

static json_t *range_of(const field *field, int axis, int from, int to)
{
    return json_pack("[o, o]", json_measure(field->low[axis] + from * field->step[axis]),
                     json_measure(field->low[axis] + to * field->step[axis]));
}

static int cell_of(const field *field, int axis, double value)
{
    double place = (value - field->low[axis]) / field->step[axis];
    return place > 0 ? (int)MIN(place, SIDE - 1) : 0;
}

json_t *landmarks_holes(const cloud *cloud, size_t x, size_t y)
{
    json_t *holes = json_array();
    field field = {0};
    for (int axis = 0; cloud->count > 0 && axis < 2; axis++) {
        double high;
        gsl_stats_minmax(&field.low[axis], &high, cloud->values + (axis ? y : x), cloud->width, cloud->count);
        field.step[axis] = (high - field.low[axis]) / SIDE;
    }
    for (size_t point = 0; point < cloud->count; point++)
        field.counts[cell_of(&field, 1, cloud_point(cloud, point)[y])]
                    [cell_of(&field, 0, cloud_point(cloud, point)[x])]++;
    while (json_array_size(holes) < MOST_HOLES) {
        box best = {0};
        double most = LEAST_EXPECTED_ROWS;
        for (int cell = 0; cell < SIDE * SIDE; cell++)
            most = best_box_from(&field, cell % SIDE, cell / SIDE, most, &best);
        if (best.right == 0)
            break;
        for (int row = best.bottom; row < best.top; row++)
            for (int column = best.left; column < best.right; column++)
                field.is_taken[row][column] = true;
        json_array_append_new(holes, json_pack("{s:o, s:o}", "x", range_of(&field, 0, best.left, best.right), "y",
                                               range_of(&field, 1, best.bottom, best.top)));
    }
    return holes;
}
