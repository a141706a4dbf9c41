#include "stats/overlay.h"

#include "base/error.h"

#include <string.h>

enum { AXES = 3 };

/* A place with no value, such as a new roof, gives way to one that has a value and is less than this far below it. */
enum { UNDEFINED_HANDICAP = 16 };

struct overlay {
    map_frame frame;
    const batch *batch;
    size_t pixels, column_count;
    size_t columns[AXES + OVERLAY_MAX_COLUMNS]; /* x, y and z, then those that were asked for */
    int32_t *rows;
    float *heights, *values;
};

overlay *overlay_new(const batch *batch, box box, const json_t *columns, GError **error)
{
    if (box_is_empty(box) || json_array_size(columns) == 0)
        return fail_null(error, ERROR_USAGE, "An overlay needs a box that is not empty, and a column.");
    g_autoptr(overlay) created = g_new0(overlay, 1);
    *created = (overlay){map_frame_of(box), batch, .column_count = MIN(json_array_size(columns), OVERLAY_MAX_COLUMNS)};
    for (size_t i = 0; i < AXES + created->column_count; i++) {
        const char *name =
            i < AXES ? (const char *[]){"x", "y", "z"}[i] : json_string_value(json_array_get(columns, i - AXES));
        int column = batch_find_column(batch, name, error);
        if (column < 0)
            return NULL;
        created->columns[i] = (size_t)column;
    }
    created->pixels = (size_t)created->frame.width * (size_t)created->frame.height;
    created->rows = memset(g_new(int32_t, created->pixels), -1, created->pixels * sizeof(int32_t));
    created->heights = g_new0(float, created->pixels);
    created->values = g_new0(float, created->pixels * created->column_count);
    return g_steal_pointer(&created);
}

static double prominence(double height, double value)
{
    return isnan(value) ? height - UNDEFINED_HANDICAP : height;
}

bool overlay_add(table *table, void *context, GError **error)
{
    overlay *overlay = context;
    const map_frame *frame = &overlay->frame;
    const double *xs = table_column(table, overlay->columns[0]);
    const double *ys = table_column(table, overlay->columns[1]);
    const double *zs = table_column(table, overlay->columns[2]);
    const double *firsts = table_column(table, overlay->columns[AXES]);
    for (size_t row = 0; row < table->rows; row++) {
        if (!(fabs(xs[row]) + fabs(ys[row]) + fabs(zs[row]) < G_MAXINT))
            continue;
        place head = {(int)xs[row], (int)ys[row], (int)zs[row]};
        if (!box_holds(frame->box, head))
            continue;
        size_t pixel = (size_t)((head.z - frame->box.low.z) / frame->step) * (size_t)frame->width +
                       (size_t)((head.x - frame->box.low.x) / frame->step);
        if (overlay->rows[pixel] >= 0 &&
            prominence(overlay->heights[pixel], overlay->values[pixel]) >= prominence(head.y, firsts[row]))
            continue;
        overlay->rows[pixel] = (int32_t)(table->first_row + row);
        overlay->heights[pixel] = (float)head.y;
        for (size_t i = 0; i < overlay->column_count; i++)
            overlay->values[i * overlay->pixels + pixel] = (float)table_column(table, overlay->columns[AXES + i])[row];
    }
    return true;
}

json_t *overlay_to_json(const overlay *overlay)
{
    const map_frame *frame = &overlay->frame;
    size_t bytes = overlay->pixels * sizeof(float);
    json_t *columns = json_object();
    for (size_t i = 0; i < overlay->column_count; i++)
        json_object_set_new(columns, batch_column_name(overlay->batch, overlay->columns[AXES + i]),
                            json_bytes(overlay->values + i * overlay->pixels, bytes));
    return json_pack("{s:o, s:i, s:i, s:i, s:o, s:o, s:o}", "box", box_to_json(frame->box), "step", frame->step,
                     "width", frame->width, "height", frame->height, "rows", json_bytes(overlay->rows, bytes),
                     "heights", json_bytes(overlay->heights, bytes), "columns", columns);
}

void overlay_free(overlay *overlay)
{
    g_free(overlay->rows);
    g_free(overlay->heights);
    g_free(overlay->values);
    g_free(overlay);
}
