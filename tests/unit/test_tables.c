/* Batches, tables, plots and numbers: the properties that caching and resuming rest on. */
#include "check.h"

#include "base/random.h"
#include "base/text.h"
#include "stats/plot.h"
#include "stats/subsample.h"
#include "stats/summary.h"

enum { ROWS = 5000 };

static batch *example_batch(size_t rows)
{
    json_auto_t *json = description_begin("other");
    description_add_parameter(json, &(parameter){"share", PARAMETER_REAL, -1, 1, 0});
    description_add_parameter(json, &(parameter){"count", PARAMETER_INT, 2, 5, 3});
    description_add_metric(json, &(metric){"across", "", NAN, NAN, true});
    description_add_metric(json, &(metric){"up", "", NAN, NAN, true});
    g_autoptr(description) about = description_parse(json, NULL);
    batch *made = batch_new(about, 42);
    batch_choose_metrics(made, NULL, NULL);
    batch_add_point(made, (double[]){0, 3});
    made->rows = rows;
    parameter_set_put(&made->varied, 0, true);
    parameter_set_put(&made->varied, 1, true);
    return made;
}

/* The second metric is the first's mirror image with some noise, and both drift, so that the axes must grow. */
static table *example_table(batch *rule)
{
    table *rows = table_new(rule, 0, rule->rows);
    rng random = rng_new(1, 0);
    for (size_t row = 0; row < rule->rows; row++) {
        table_metric(rows, 0)[row] = 1e6 + rng_normal(&random) + (double)row / 500;
        table_metric(rows, 1)[row] = row % 50 == 7 ? NAN : 1e6 - table_metric(rows, 0)[row] + 0.1 * rng_normal(&random);
    }
    return rows;
}

/* `more` is the JSON of further options. */
static json_t *plot_with(const char *more, const table *whole, size_t piece)
{
    json_auto_t *given = json_pack("{s:s, s:s}", "x", "across", "y", "up");
    json_object_update_new(given, json_loads(more, 0, NULL));
    json_auto_t *options = options_check((const option *const[]){PLOT_OPTIONS, NULL}, given, NULL);
    g_autoptr(plot) plot = plot_new(whole->batch, options, NULL);
    /* As for a run that streams, the plot is brought up to date whenever its rows have doubled. */
    for (size_t there = piece; plot_next_row(plot) < whole->rows; there *= 2)
        do {
            for (size_t row = plot_next_row(plot); row < MIN(there, whole->rows); row += piece) {
                g_autoptr(table) part = table_slice(whole, row, MIN(piece, whole->rows - row));
                plot_add(part, plot, NULL);
            }
        } while (plot_refit(plot, false));
    return plot_to_json(plot);
}

static json_t *plot_in_pieces(const table *whole, size_t piece)
{
    return plot_with("{}", whole, piece);
}

static void no_two_rows_share_a_seed(void **state)
{
    g_autoptr(batch) rule = example_batch(300000);
    g_autoptr(table) rows = table_new(rule, 0, rule->rows);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t row = 0; row < rule->rows; row++) {
        double seed = table_column(rows, COLUMN_SEED)[row];
        assert_true(seed >= 0 && seed <= MAX_SEED && g_hash_table_add(seen, GSIZE_TO_POINTER((gsize)seed + 1)));
    }
}

static void a_row_is_the_same_wherever_its_table_begins_and_after_being_stored(void **state)
{
    g_autoptr(batch) rule = example_batch(ROWS);
    json_auto_t *stored = batch_to_json(rule);
    g_autoptr(batch) loaded = batch_from_json(rule->about, stored, NULL);
    g_autoptr(table) whole = table_new(rule, 0, ROWS);
    g_autoptr(table) part = table_new(loaded, 1234, 100);
    for (size_t column = 0; column < batch_metric_column(rule, 0); column++)
        assert_memory_equal(table_column(whole, column) + 1234, table_column(part, column), 100 * sizeof(double));
    assert_string_equal(batch_digest(rule).text, batch_digest(loaded).text);
}

static void points_with_the_same_seeds_differ_only_by_their_settings(void **state)
{
    g_autoptr(batch) example = example_batch(0);
    g_autoptr(batch) rule = batch_new(example->about, 1);
    rule->repeats = 3;
    rule->same_seeds = true;
    batch_add_point(rule, (double[]){0.25, 2});
    batch_add_point(rule, (double[]){0.5, 4});
    g_autoptr(table) rows = table_new(rule, 0, rule->rows);
    assert_memory_equal(table_column(rows, COLUMN_SEED), table_column(rows, COLUMN_SEED) + 3, 3 * sizeof(double));
    assert_memory_equal(table_column(rows, COLUMN_FIRST_PARAMETER + 1), ((double[]){2, 2, 2, 4, 4, 4}),
                        6 * sizeof(double));
}

static void a_summary_keeps_its_digits_far_from_zero(void **state)
{
    summary summary = {0};
    summary_add(&summary,
                (double[]){1e12 + 2, NAN, 1e12 + 4, 1e12 + 4, 1e12 + 4, 1e12 + 5, 1e12 + 5, 1e12 + 7, 1e12 + 9}, 9);
    assert_int_equal(summary.count, 8);
    assert_near(summary_mean(&summary), 1e12 + 5, 0);
    assert_near(summary_deviation(&summary), sqrt(32.0 / 7), 1e-15);
    summary_add(&summary, (double[]){1e200}, 1);
    assert_true(isnan(summary_deviation(&summary)));
}

static void a_plot_holds_every_defined_row_however_they_arrive(void **state)
{
    g_autoptr(batch) rule = example_batch(ROWS);
    g_autoptr(table) whole = example_table(rule);
    json_auto_t *at_once = plot_in_pieces(whole, ROWS);
    json_auto_t *bit_by_bit = plot_in_pieces(whole, 7);
    assert_int_equal(json_get_integer(at_once, "plotted", 0), ROWS - ROWS / 50);
    assert_near(json_get_number(at_once, "correlation", 0), -1, 0.001);
    assert_true(json_equal(at_once, bit_by_bit));
    json_auto_t *row_by_row = plot_in_pieces(whole, 1);
    assert_true(json_equal(at_once, row_by_row));
}

static const char *const PLOT_KINDS[] = {
    "{}",
    "{\"shape\": \"square\", \"tails\": true, \"x_bins\": 200, \"y_bins\": 1}",
    "{\"x_log\": true, \"y_log\": true}",
    "{\"x_range\": [0, 1], \"y_range\": [3, 70], \"y_log\": true}",
    "{\"x_range\": [-1e308, 1e308], \"y_range\": [0, 1e-320]}",
};

static void a_plot_of_lattices_and_tails_is_the_same_however_they_arrive(void **state)
{
    g_autoptr(batch) rule = example_batch(ROWS);
    g_autoptr(table) whole = table_new(rule, 0, ROWS);
    rng random = rng_new(2, 0);
    for (size_t row = 0; row < ROWS; row++) {
        size_t numerator = row / 100;
        table_metric(whole, 0)[row] = round(100 * (double)numerator / 49) / 100;
        table_metric(whole, 1)[row] = floor(exp(2 + 2 * rng_normal(&random)));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(PLOT_KINDS); i++) {
        json_auto_t *at_once = plot_with(PLOT_KINDS[i], whole, ROWS);
        json_auto_t *bit_by_bit = plot_with(PLOT_KINDS[i], whole, 7);
        assert_true(json_equal(at_once, bit_by_bit));
    }
}

static void every_row_is_in_a_bin_or_beyond_whatever_its_size(void **state)
{
    static const double SIZES[] = {0, 5e-324, 1e-300, 1e-7, 0.1, 1, 3, 1e15, 1e17, 1e300, 1.7e308};
    enum { FEW = 60, TRIALS = 400 };
    g_autoptr(batch) rule = example_batch(FEW);
    g_autoptr(table) whole = table_new(rule, 0, FEW);
    rng random = rng_new(3, 0);
    for (size_t trial = 0; trial < TRIALS; trial++) {
        for (size_t column = 0; column < 2; column++) {
            double first = SIZES[rng_below(&random, G_N_ELEMENTS(SIZES))] * (trial % 3 ? 1 : -1);
            double step = SIZES[rng_below(&random, G_N_ELEMENTS(SIZES))];
            size_t points = 1 + rng_below(&random, 30);
            for (size_t row = 0; row < FEW; row++)
                table_metric(whole, column)[row] = fmin(first + step * (double)rng_below(&random, points), 1.7e308);
        }
        json_auto_t *plot = plot_with(PLOT_KINDS[trial % G_N_ELEMENTS(PLOT_KINDS)], whole, FEW);
        const json_t *cells = json_object_get(plot, "cells");
        double counted = json_get_number(plot, "beyond", 0);
        for (size_t i = 2; i < json_array_size(cells); i += 4)
            counted += json_number_value(json_array_get(cells, i));
        assert_near(counted, FEW, 1);
        const json_t *range = json_object_get(json_object_get(plot, "x"), "range");
        assert_true(json_number_value(json_array_get(range, 0)) < json_number_value(json_array_get(range, 1)));
    }
}

static void a_subsample_is_fair_and_the_same_however_its_stream_is_cut(void **state)
{
    enum { STREAM = 100000, KEPT = 1000, PERIOD = 8 };
    g_autofree double *values = g_new(double, STREAM);
    for (size_t i = 0; i < STREAM; i++)
        values[i] = (double)i;
    subsample at_once = subsample_new(KEPT);
    subsample bit_by_bit = subsample_new(KEPT);
    subsample_add(&at_once, values, STREAM);
    for (size_t i = 0; i < STREAM; i += 25)
        subsample_add(&bit_by_bit, values + i, 25);
    assert_in_range(at_once.count, KEPT / 2, KEPT);
    assert_int_equal(at_once.count, bit_by_bit.count);
    assert_memory_equal(at_once.values, bit_by_bit.values, at_once.count * sizeof(double));
    assert_near(at_once.values[at_once.count / 2], STREAM / 2.0, 300);
    double phases[PERIOD] = {0};
    for (size_t i = 0; i < at_once.count; i++)
        phases[(size_t)at_once.values[i] % PERIOD] += 1 / (double)at_once.count;
    for (size_t phase = 0; phase < PERIOD; phase++)
        assert_near(phases[phase], 1.0 / PERIOD, 0.04);
    subsample_clear(&at_once);
    subsample_clear(&bit_by_bit);
}

static double in_bins(const json_t *plot, const char *axis, double value)
{
    const json_t *range = json_object_get(json_object_get(plot, axis), "range");
    double low = json_number_value(json_array_get(range, 0));
    return 40 * (value - low) / (json_number_value(json_array_get(range, 1)) - low);
}

static void a_row_falls_in_the_hexagon_whose_centre_is_nearest(void **state)
{
    g_autoptr(batch) rule = example_batch(ROWS);
    g_autoptr(table) whole = example_table(rule);
    json_auto_t *plot = plot_in_pieces(whole, ROWS);
    const json_t *cells = json_object_get(plot, "cells");
    assert_true(json_array_size(cells) > 100);
    for (size_t i = 0; i < json_array_size(cells); i += 4) {
        json_int_t line = json_integer_value(json_array_get(cells, i + 1));
        json_int_t example = json_integer_value(json_array_get(cells, i + 3));
        double across = fabs(in_bins(plot, "x", table_metric(whole, 0)[example]) -
                             json_number_value(json_array_get(cells, i)) - (line % 2 ? 0.5 : 0));
        double up = fabs(in_bins(plot, "y", table_metric(whole, 1)[example]) - (double)line);
        assert_true(across <= 0.5 + 1e-6 && up <= (2 - 2 * across) / 3 + 1e-6);
    }
}

static void any_number_reads_back_exactly(void **state)
{
    rng random = rng_new(2, 0);
    for (int i = 0; i < 20000; i++) {
        double number = ldexp(rng_normal(&random), (int)rng_below(&random, 2000) - 1000);
        assert_near(g_ascii_strtod(number_text(number).text, NULL), number, 0);
    }
    assert_string_equal(number_text(0.45).text, "0.45");
    assert_string_equal(number_text(2000000000).text, "2000000000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_two_rows_share_a_seed),
        cmocka_unit_test(a_row_is_the_same_wherever_its_table_begins_and_after_being_stored),
        cmocka_unit_test(points_with_the_same_seeds_differ_only_by_their_settings),
        cmocka_unit_test(a_summary_keeps_its_digits_far_from_zero),
        cmocka_unit_test(a_plot_holds_every_defined_row_however_they_arrive),
        cmocka_unit_test(a_plot_of_lattices_and_tails_is_the_same_however_they_arrive),
        cmocka_unit_test(every_row_is_in_a_bin_or_beyond_whatever_its_size),
        cmocka_unit_test(a_subsample_is_fair_and_the_same_however_its_stream_is_cut),
        cmocka_unit_test(a_row_falls_in_the_hexagon_whose_centre_is_nearest),
        cmocka_unit_test(any_number_reads_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
