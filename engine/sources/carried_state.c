#include "sources/carried_state.h"

#include "base/clock.h"
#include "model/batch.h"

static const double COSTLY_RATIO = 1.5;
static const double NEGLIGIBLE_SECONDS = 20e-6;

typedef struct pass {
    json_t *rows;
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
    json_t *picture = source_draw(&row, sample);
    return json_pack("[o, o?]", json_bytes(order->values, order->metric_count * sizeof(double)), picture);
}

static pass make_pass(source *source, rf_sample *sample, const row_order *order, size_t rows)
{
    pass made = {json_array(), INFINITY};
    for (uint32_t i = 0; i < rows; i++) {
        double seconds = INFINITY;
        sample_begin(sample, (order->seed + i) & MAX_SEED);
        json_t *row = make_row(source, sample, order, &seconds);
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

json_t *carried_state_examine(source *source, rf_sample *sample, const row_order *order, size_t rows)
{
    sample->keeps_state = false;
    pass restored = make_pass(source, sample, order, rows);
    source_restore(source, NULL);
    sample->keeps_state = true;
    pass carried = make_pass(source, sample, order, rows);
    json_t *names = json_array();
    source_restore(source, names);

    bool is_chance = count_changes(restored.rows) == 0 && 2 * count_changes(carried.rows) >= rows;
    json_t *answer = json_pack("{s:o, s:b, s:b, s:b}", "variables", names, "matters",
                               !json_equal(restored.rows, carried.rows), "is_chance", is_chance, "is_costly",
                               restored.seconds > COSTLY_RATIO * carried.seconds + NEGLIGIBLE_SECONDS);
    json_decref(restored.rows);
    json_decref(carried.rows);
    return answer;
}
