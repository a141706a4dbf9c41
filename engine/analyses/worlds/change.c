#include "analyses/worlds/change.h"

#include "base/portable_math.h"
#include "stats/summary.h"

enum { MOST_FLOWS = 300, METRICS_NAMED = 3 };

/* The table's columns, after x, y and z. */
enum { SHIFT = PLACE_AXES, APPEARED, VANISHED, HEAD_AFTER, DIMENSIONS = HEAD_AFTER + PLACE_AXES };
enum { COLUMNS = DIMENSIONS + 2 * SPACE_DIMENSIONS };

/* What a side lacks is NaN. */
typedef struct movement {
    double head[2][PLACE_AXES];
    double point[2][SPACE_DIMENSIONS];
    double shift;
} movement;

static double moved(const change *change, const movement *movement, size_t dimension)
{
    return (movement->point[1][dimension] - movement->point[0][dimension]) / change->space->units[dimension];
}

static movement movement_of(const change *change, size_t row)
{
    pair pair = g_array_index(change->pairs, struct pair, row);
    guint rows[] = {pair.before, pair.after};
    spool *spools[] = {change->base->measured, change->changed->measured};
    movement movement;
    for (int side = 0; side < 2; side++) {
        const double *measured = rows[side] == NO_PLACE ? NULL : spool_row(spools[side], rows[side]);
        for (size_t axis = 0; axis < PLACE_AXES; axis++)
            movement.head[side][axis] = measured ? measured[axis] : NAN;
        for (size_t i = 0; i < SPACE_DIMENSIONS; i++)
            movement.point[side][i] = NAN;
        if (measured)
            space_locate(change->space, measured, movement.point[side]);
    }
    movement.shift = hypotenuse(moved(change, &movement, change->axes[0]), moved(change, &movement, change->axes[1]));
    return movement;
}

static void write_row(size_t row, double *values, void *context)
{
    const change *change = context;
    pair pair = g_array_index(change->pairs, struct pair, row);
    movement movement = movement_of(change, row);
    for (size_t axis = 0; axis < PLACE_AXES; axis++) {
        values[axis] = movement.head[pair.before == NO_PLACE][axis];
        values[HEAD_AFTER + axis] = movement.head[1][axis];
    }
    values[SHIFT] = movement.shift;
    values[APPEARED] = pair.before == NO_PLACE;
    values[VANISHED] = pair.after == NO_PLACE;
    for (size_t i = 0; i < (size_t)2 * SPACE_DIMENSIONS; i++)
        values[DIMENSIONS + i] = movement.point[i % 2][i / 2];
}

static metric on_one_side(const metric *about, bool is_after, GPtrArray *names)
{
    metric named = *about;
    char *name = g_strconcat(about->name, is_after ? "_after" : "_before", NULL);
    g_ptr_array_add(names, name);
    named.name = name;
    return named;
}

bool change_show(const change *change, const study *study, GError **error)
{
    metric columns[COLUMNS] = {
        [SHIFT] = {"shift", "How far the place moved, in standard deviations.", 0, NAN, true},
        [APPEARED] = {"appeared", "1 if the place is only in the changed world.", 0, 1, true},
        [VANISHED] = {"vanished", "1 if the place is only in the base world.", 0, 1, true},
    };
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t axis = 0; axis < PLACE_AXES; axis++) {
        columns[axis] = PLACE_METRICS[axis];
        columns[HEAD_AFTER + axis] = on_one_side(&PLACE_METRICS[axis], true, names);
    }
    for (size_t i = 0; i < (size_t)2 * SPACE_DIMENSIONS; i++)
        columns[DIMENSIONS + i] = on_one_side(space_dimension(i / 2), i % 2, names);
    computed_table shifts = {
        change->changed->name, change->changed->source, columns, COLUMNS, change->pairs->len, write_row,
        (void *)change};
    return study->sampler->show(study->sampler, &shifts, error);
}

/* [x before, y before, x after, y after], on the two axes. */
static json_t *flow_of(const change *change, const movement *movement)
{
    json_t *flow = json_array();
    for (size_t i = 0; i < 4; i++)
        json_array_append_new(flow, json_measure(movement->point[i / 2][change->axes[i % 2]]));
    return flow;
}

static json_t *metrics_moved_most(const change *change, const movement *movement)
{
    json_t *names = json_array();
    double ceiling = INFINITY;
    for (int rank = 0; rank < METRICS_NAMED; rank++) {
        double most = 0;
        size_t which = 0;
        for (size_t i = 0; i < ISOVIST_METRICS; i++) {
            double size = fabs(moved(change, movement, i));
            which = size > most && size < ceiling ? i : which;
            most = size > most && size < ceiling ? size : most;
        }
        if (most > 0)
            json_array_append_new(names, json_string(space_dimension(which)->name));
        ceiling = most;
    }
    return names;
}

typedef struct ranked {
    double shift;
    size_t row;
} ranked;

static int largest_first(const void *one, const void *other)
{
    double first = ((const ranked *)one)->shift;
    double second = ((const ranked *)other)->shift;
    return (first < second) - (first > second);
}

static bool is_apart(const json_t *listed, const double *head, double spacing)
{
    for (size_t i = 0; i < json_array_size(listed); i++) {
        double square = 0;
        for (size_t axis = 0; axis < PLACE_AXES; axis++)
            square += pow(head[axis] - json_get_number(json_array_get(listed, i), PLACE_METRICS[axis].name, 0), 2);
        if (square < spacing * spacing)
            return false;
    }
    return true;
}

static json_t *list_top(const change *change, const GArray *ranking, const study *study, size_t table_index)
{
    json_t *top = json_array();
    size_t wanted = (size_t)json_get_integer(study->options, "top", 0);
    double spacing = json_get_number(study->options, "spacing", 0);
    for (guint i = 0; i < ranking->len && json_array_size(top) < wanted; i++) {
        ranked next = g_array_index(ranking, ranked, i);
        if (next.shift == 0)
            break;
        movement movement = movement_of(change, next.row);
        const double *head = movement.head[0];
        if (is_apart(top, head, spacing))
            json_array_append_new(top, json_pack("{s:o, s:o, s:o, s:o, s:s, s:I, s:I, s:o, s:o}", "x",
                                                 json_measure(head[0]), "y", json_measure(head[1]), "z",
                                                 json_measure(head[2]), "shift", json_measure(next.shift), "world",
                                                 change->changed->name, "table", (json_int_t)table_index, "row",
                                                 (json_int_t)next.row, "flow", flow_of(change, &movement), "moved_most",
                                                 metrics_moved_most(change, &movement)));
    }
    return top;
}

static double median_of(const GArray *ranking)
{
    guint count = ranking->len;
    if (count == 0)
        return NAN;
    return (g_array_index(ranking, ranked, count / 2).shift + g_array_index(ranking, ranked, (count - 1) / 2).shift) /
           2;
}

/* Over the pairs that have a shift. */
typedef struct totals {
    summary shift, point[2][SPACE_DIMENSIONS];
    size_t appeared, vanished;
} totals;

static GArray *rank_pairs(const change *change, totals *totals)
{
    GArray *ranking = g_array_new(false, false, sizeof(ranked));
    for (guint row = 0; row < change->pairs->len; row++) {
        totals->appeared += g_array_index(change->pairs, pair, row).before == NO_PLACE;
        totals->vanished += g_array_index(change->pairs, pair, row).after == NO_PLACE;
        movement movement = movement_of(change, row);
        if (isnan(movement.shift))
            continue;
        g_array_append_vals(ranking, &(ranked){movement.shift, row}, 1);
        summary_add(&totals->shift, &movement.shift, 1);
        for (size_t i = 0; i < (size_t)2 * SPACE_DIMENSIONS; i++)
            summary_add(&totals->point[i % 2][i / 2], &movement.point[i % 2][i / 2], 1);
    }
    g_array_sort(ranking, largest_first);
    return ranking;
}

/* Evenly through the ranking, so that large and small shifts appear in their true proportion. */
static json_t *sample_flows(const change *change, const GArray *ranking)
{
    json_t *flows = json_array();
    size_t count = MIN(ranking->len, MOST_FLOWS);
    for (size_t i = 0; i < count; i++) {
        movement movement =
            movement_of(change, g_array_index(ranking, ranked, (2 * i + 1) * ranking->len / (2 * count)).row);
        json_array_append_new(flows, flow_of(change, &movement));
    }
    return flows;
}

json_t *change_summarise(const change *change, const study *study, size_t table_index)
{
    totals totals = {0};
    g_autoptr(GArray) ranking = rank_pairs(change, &totals);
    movement mean;
    for (size_t i = 0; i < (size_t)2 * SPACE_DIMENSIONS; i++)
        mean.point[i % 2][i / 2] = summary_mean(&totals.point[i % 2][i / 2]);
    json_t *metrics = json_object();
    for (size_t i = 0; i < ISOVIST_METRICS; i++)
        json_object_set_new(metrics, space_dimension(i)->name, json_measure(moved(change, &mean, i)));
    size_t paired = change->pairs->len - totals.appeared - totals.vanished;
    if (paired > ranking->len)
        study_remark(study, "In %s, %zu of %zu paired places have an undefined metric, and so no shift.",
                     change->changed->name, paired - ranking->len, paired);
    json_t *json =
        json_pack("{s:s, s:I, s:I, s:I, s:I, s:I}", "name", change->changed->name, "table", (json_int_t)table_index,
                  "paired", (json_int_t)paired, "appeared", (json_int_t)totals.appeared, "vanished",
                  (json_int_t)totals.vanished, "undefined", (json_int_t)(paired - ranking->len));
    json_object_set_new(json, "mean_shift", json_measure(summary_mean(&totals.shift)));
    json_object_set_new(json, "median_shift", json_measure(median_of(ranking)));
    json_object_set_new(json, "max_shift", json_measure(ranking->len > 0 ? totals.shift.max : NAN));
    json_object_set_new(json, "trend", flow_of(change, &mean));
    json_object_set_new(json, "metric_changes", metrics);
    json_object_set_new(json, "top", list_top(change, ranking, study, table_index));
    json_object_set_new(json, "flows", sample_flows(change, ranking));
    return json;
}
