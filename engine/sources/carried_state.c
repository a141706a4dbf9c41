#include "sources/carried_state.h"

#include "base/clock.h"
#include "model/batch.h"

#include <string.h>

static const double COSTLY_RATIO = 1.5;
static const double NEGLIGIBLE_SECONDS = 20e-6;

typedef struct pass {
    json_t *rows;
    double *values; /* of each row in turn */
    double seconds; /* of the quickest row but the first, which warms up */
} pass;

/* NULL if the row failed. */
static json_t *make_row(source *source, rf_sample *sample, const row_order *order, double *seconds)
{
    if (setjmp(sample->escape))
        return NULL;
    double began = processor_seconds();
    made_row row = source_make(source, sample, order->settings);
    for (size_t i = 0; i < order->metric_count; i++)
        order->values[i] = source_measure(&row, sample, order->metrics[i]);
    *seconds = processor_seconds() - began;
    for (size_t i = 0; i < order->metric_count; i++)
        order->values[i] = source->about->metrics[order->metrics[i]].is_volatile ? 0 : order->values[i];
    json_t *picture = source_draw(&row, sample);
    return json_pack("[o, o?]", json_bytes(order->values, order->metric_count * sizeof(double)), picture);
}

static pass make_pass(source *source, rf_sample *sample, const row_order *order, size_t rows)
{
    pass made = {json_array(), g_new0(double, rows * order->metric_count + 1), INFINITY};
    for (uint32_t i = 0; i < rows; i++) {
        double seconds = INFINITY;
        typed_seed seed = seed_after(&order->seed, i);
        sample_begin(sample, &seed);
        json_t *row = make_row(source, sample, order, &seconds);
        memcpy(made.values + i * order->metric_count, order->values, order->metric_count * sizeof(double));
        json_array_append_new(made.rows, row ? row : json_null());
        made.seconds = i > 0 ? fmin(made.seconds, seconds) : INFINITY;
    }
    return made;
}

/* How many rows are unlike the one before. */
static size_t count_changes(const json_t *rows)
{
    size_t changes = 0;
    for (size_t i = 1; i < json_array_size(rows); i++)
        changes += !json_equal(json_array_get(rows, i), json_array_get(rows, i - 1));
    return changes;
}

/* Whether the metric goes both up and down, by far more than the seed alone moves it. A leak drifts one way. */
static bool jumps_about(const pass *restored, const pass *carried, size_t metric, size_t metrics)
{
    enum { FAR = 2, FEWEST_JUMPS = 2 };
    size_t end = json_array_size(carried->rows) * metrics;
    double usual = 0;
    for (size_t at = metrics + metric; at < end; at += metrics)
        usual = fmax(usual, fabs(restored->values[at] - restored->values[at - metrics]));
    int ups = 0;
    int downs = 0;
    for (size_t at = metrics + metric; at < end; at += metrics) {
        ups += carried->values[at] - carried->values[at - metrics] > FAR * usual;
        downs += carried->values[at - metrics] - carried->values[at] > FAR * usual;
    }
    return ups >= FEWEST_JUMPS && downs >= FEWEST_JUMPS;
}

/* Whether some metric only rises or only falls, as a count of the samples does, and none goes both ways. */
static bool only_counts(const pass *carried, size_t metrics)
{
    size_t rows = json_array_size(carried->rows);
    bool has_counter = false;
    for (size_t metric = 0; metric < metrics; metric++) {
        size_t ups = 0;
        size_t downs = 0;
        for (size_t at = metrics + metric; at < rows * metrics; at += metrics) {
            ups += carried->values[at] > carried->values[at - metrics];
            downs += carried->values[at] < carried->values[at - metrics];
        }
        if (ups > 0 && downs > 0)
            return false;
        has_counter |= ups + downs == rows - 1;
    }
    return has_counter;
}

json_t *carried_state_examine(source *source, rf_sample *sample, const row_order *order, size_t rows)
{
    sample->keeps_state = false;
    pass restored = make_pass(source, sample, order, rows);
    source_restore(source, NULL);
    sample->keeps_state = true;
    pass carried = make_pass(source, sample, order, rows);
    json_t *names = json_array();
    source_restore(source, names);

    bool is_chance = count_changes(restored.rows) == 0 && 2 * count_changes(carried.rows) >= rows &&
                     !only_counts(&carried, order->metric_count);
    for (size_t i = 0; i < order->metric_count; i++)
        is_chance |= jumps_about(&restored, &carried, i, order->metric_count);
    json_t *answer = json_pack("{s:o, s:b, s:b, s:b}", "variables", names, "matters",
                               !json_equal(restored.rows, carried.rows), "is_chance", is_chance, "is_costly",
                               restored.seconds > COSTLY_RATIO * carried.seconds + NEGLIGIBLE_SECONDS);
    json_decref(restored.rows);
    json_decref(carried.rows);
    g_free(restored.values);
    g_free(carried.values);
    /* A few rows show whether state matters, but cannot tell a leak from chance. */
    if (!json_get_flag(answer, "matters") || is_chance || rows >= CARRIED_STATE_ROWS)
        return answer;
    json_decref(answer);
    return carried_state_examine(source, sample, order, CARRIED_STATE_ROWS);
}
