#include "model/batch.h"

#include "base/error.h"
#include "base/names.h"
#include "base/random.h"

/* A random real setting keeps about this many digits of its range, so that a person can read and retype it. */
enum { SETTING_DIGITS = 6 };

batch *batch_new(description *about, uint32_t seed)
{
    batch *created = g_atomic_rc_box_new0(batch);
    created->about = description_ref(about);
    created->seed = seed;
    created->points = g_array_new(false, false, sizeof(double));
    created->metrics = g_array_new(false, false, sizeof(guint));
    return created;
}

void batch_add_point(batch *batch, const double *values)
{
    g_array_append_vals(batch->points, values, (guint)batch->about->parameter_count);
    batch->rows += batch->repeats;
}

void batch_add_row(batch *batch, typed_seed seed, const double *values)
{
    batch->repeats = 1;
    seed_list_add(&batch->seeds, &seed);
    batch_add_point(batch, values);
}

void batch_take(batch *batch, size_t samples)
{
    size_t there = batch->about->rows;
    batch->rows = there > 0 ? MIN(samples, there) : samples;
    batch->shuffled = samples < there;
}

batch *batch_like(const batch *model)
{
    batch *created = batch_new(model->about, model->seed);
    g_array_append_vals(created->metrics, model->metrics->data, model->metrics->len);
    return created;
}

batch *batch_select(const batch *batch, const GArray *rows)
{
    struct batch *selected = batch_like(batch);
    double inputs[COLUMN_FIRST_PARAMETER + MAX_PARAMETERS] = {0};
    for (guint i = 0; i < rows->len; i++) {
        for (size_t column = 0; column < batch_metric_column(batch, 0); column++)
            batch_expand(batch, column, g_array_index(rows, size_t, i), 1, &inputs[column]);
        batch_add_row(selected, batch_seed(batch, g_array_index(rows, size_t, i)), inputs + COLUMN_FIRST_PARAMETER);
    }
    return selected;
}

size_t batch_add_metric(batch *batch, size_t position)
{
    for (guint i = 0; i < batch->metrics->len; i++)
        if (g_array_index(batch->metrics, guint, i) == position)
            return i;
    guint added = (guint)position;
    g_array_append_val(batch->metrics, added);
    return batch->metrics->len - 1;
}

bool batch_choose_metrics(batch *batch, const json_t *names, GError **error)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        int position = description_find_metric(batch->about, json_string_value(json_array_get(names, i)), error);
        if (position < 0)
            return false;
        batch_add_metric(batch, (size_t)position);
    }
    for (size_t i = 0; json_array_size(names) == 0 && i < batch->about->metric_count; i++)
        if (batch->about->metrics[i].is_default)
            batch_add_metric(batch, i);
    return true;
}

bool batch_measures(const batch *batch, const char *name)
{
    for (guint i = 0; i < batch->metrics->len; i++)
        if (g_str_equal(batch_metric(batch, i)->name, name))
            return true;
    return false;
}

bool batch_is_timed(const batch *batch)
{
    for (guint i = 0; i < batch->metrics->len; i++)
        if (batch_metric(batch, i)->is_volatile)
            return true;
    return false;
}

const char *batch_column_name(const batch *batch, size_t column)
{
    if (column == COLUMN_SEED)
        return "seed";
    if (column < batch_metric_column(batch, 0))
        return batch->about->parameters[column - COLUMN_FIRST_PARAMETER].name;
    if (column < batch_failed_column(batch))
        return batch_metric(batch, column - batch_metric_column(batch, 0))->name;
    return "failed";
}

int batch_find_column(const batch *batch, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t column = 0; column <= batch_failed_column(batch); column++)
        g_ptr_array_add(names, (char *)batch_column_name(batch, column));
    return names_require(name, names, "column", error);
}

/* Each step maps the 31-bit numbers one to one, so no two rows share a seed. */
static uint32_t scramble(uint32_t number, uint64_t key)
{
    uint32_t bits = (number + (uint32_t)key) & MAX_SEED;
    bits = ((bits ^ bits >> 15) * 0x2c1b3c6d ^ (uint32_t)(key >> 32)) & MAX_SEED;
    bits = (bits ^ bits >> 12) * 0x297a2d39 & MAX_SEED;
    return bits ^ bits >> 15;
}

/* Maps the numbers below `count` one to one: a Feistel network on the next power of 4, repeated until it lands there.
 */
static uint32_t permute(uint32_t number, size_t count, uint64_t key)
{
    enum { ROUNDS = 8 };
    guint half = (g_bit_storage(count - 1) + 1) / 2;
    uint32_t mask = (1U << half) - 1;
    do {
        for (uint64_t round = 0; round < ROUNDS; round++) {
            uint32_t low = number & mask;
            number = low << half | ((number >> half ^ (uint32_t)rf_mix_bits(key + (round << 32 | low))) & mask);
        }
    } while (number >= count);
    return number;
}

static void expand_seeds(const batch *batch, size_t first_row, size_t count, double *values)
{
    uint64_t key = rng_new(batch->seed, COLUMN_SEED).state;
    for (size_t row = first_row; row < first_row + count; row++) {
        uint32_t number = (uint32_t)(batch->same_seeds ? row % batch->repeats : row);
        if (batch->seeds.count > 0)
            *values++ = seed_list_number(&batch->seeds, number);
        else if (batch->shuffled && number < batch->about->rows)
            *values++ = permute(number, batch->about->rows, key) + 1;
        else
            *values++ = batch->about->rows > 0 ? number + 1 : scramble(number, key);
    }
}

typed_seed batch_seed(const batch *batch, size_t row)
{
    if (batch->seeds.count > 0)
        return seed_list_at(&batch->seeds, batch->same_seeds ? row % batch->repeats : row);
    double number = 0;
    expand_seeds(batch, row, 1, &number);
    return seed_of_number((gint64)number);
}

static void expand_at_random(const batch *batch, size_t column, size_t first_row, size_t count, double *values)
{
    const parameter *varied = &batch->about->parameters[column - COLUMN_FIRST_PARAMETER];
    uint64_t key = rng_new(batch->seed, column).state;
    for (size_t i = 0; i < count; i++)
        values[i] = setting_at_share(varied, rf_bits_to_unit(rf_mix_bits(key + (first_row + i) * 0x9e3779b97f4a7c15)));
    if (varied->type != PARAMETER_REAL || varied->max == varied->min)
        return;
    double scale = pow(10, CLAMP(SETTING_DIGITS - ceil(log10(varied->max - varied->min)), 0, 300));
    for (size_t i = 0; i < count; i++) {
        double rounded = rint(values[i] * scale) / scale;
        values[i] = CLAMP(rounded, varied->min, varied->max);
    }
}

void batch_expand(const batch *batch, size_t column, size_t first_row, size_t count, double *values)
{
    if (column == COLUMN_SEED) {
        expand_seeds(batch, first_row, count, values);
        return;
    }
    size_t position = column - COLUMN_FIRST_PARAMETER;
    if (parameter_set_has(&batch->varied, position)) {
        expand_at_random(batch, column, first_row, count, values);
        return;
    }
    size_t repeats = batch->repeats ? batch->repeats : G_MAXSIZE;
    for (size_t done = 0; done < count;) {
        size_t row = first_row + done;
        double value = g_array_index(batch->points, double, row / repeats * batch->about->parameter_count + position);
        for (size_t left = MIN(count - done, repeats - row % repeats); left > 0; left--)
            values[done++] = value;
    }
}

static digest digest_of_array(GArray *array)
{
    return digest_of(array->data, (size_t)array->len * g_array_get_element_size(array));
}

static digest digest_of_seeds(const seed_list *seeds)
{
    json_auto_t *spelled = seeds->spellings ? seed_list_to_json(seeds) : NULL;
    g_autofree char *text = spelled ? json_to_text(spelled) : g_strdup("");
    return seeds->numbers && !spelled ? digest_of_array(seeds->numbers) : digest_of_text(text);
}

digest batch_digest(const batch *batch)
{
    g_autofree char *rule = g_strdup_printf("%u %zu %d %s %s %s %s%s", batch->seed, batch->repeats, batch->same_seeds,
                                            digest_of(&batch->varied, sizeof batch->varied).text,
                                            digest_of_array(batch->points).text, digest_of_seeds(&batch->seeds).text,
                                            digest_of_array(batch->metrics).text, batch->shuffled ? " shuffled" : "");
    return digest_of_text(rule);
}

json_t *batch_to_json(const batch *batch)
{
    json_t *points = json_array();
    for (guint i = 0; i < batch->points->len; i++)
        json_array_append_new(points, json_measure(g_array_index(batch->points, double, i)));
    json_t *seeds = seed_list_to_json(&batch->seeds);
    json_t *varied = json_array();
    for (size_t i = 0; i < batch->about->parameter_count; i++)
        if (parameter_set_has(&batch->varied, i))
            json_array_append_new(varied, json_string(batch->about->parameters[i].name));
    json_t *metrics = json_array();
    for (guint i = 0; i < batch->metrics->len; i++)
        json_array_append_new(metrics, json_string(batch_metric(batch, i)->name));
    return json_pack("{s:I, s:I, s:I, s:b, s:b, s:o, s:o, s:o, s:o, s:O*}", "rows", (json_int_t)batch->rows, "seed",
                     (json_int_t)batch->seed, "repeats", (json_int_t)batch->repeats, "same_seeds", batch->same_seeds,
                     "shuffled", batch->shuffled, "points", points, "seeds", seeds, "varied", varied, "metrics",
                     metrics, "where", batch->where);
}

batch *batch_from_json(description *about, const json_t *json, GError **error)
{
    g_autoptr(batch) parsed = batch_new(about, (uint32_t)json_get_integer(json, "seed", 0));
    parsed->rows = (size_t)json_get_integer(json, "rows", 0);
    parsed->repeats = (size_t)json_get_integer(json, "repeats", 0);
    parsed->same_seeds = json_get_flag(json, "same_seeds");
    parsed->shuffled = json_get_flag(json, "shuffled");
    parsed->where = json_incref(json_object_get(json, "where"));
    size_t index;
    json_t *each;
    json_array_foreach(json_object_get(json, "points"), index, each) {
        double value = json_number_value(each);
        g_array_append_val(parsed->points, value);
    }
    const json_t *metrics = json_object_get(json, "metrics");
    if (!seed_list_from_json(&parsed->seeds, json_object_get(json, "seeds"), error) ||
        !settings_free_parameters(about, NULL, json_object_get(json, "varied"), &parsed->varied, error) ||
        (json_array_size(metrics) > 0 && !batch_choose_metrics(parsed, metrics, error)))
        return NULL;
    return g_steal_pointer(&parsed);
}

batch *batch_ref(batch *batch)
{
    return g_atomic_rc_box_acquire(batch);
}

static void clear_batch(void *data)
{
    batch *batch = data;
    description_unref(batch->about);
    g_array_unref(batch->points);
    seed_list_clear(&batch->seeds);
    g_array_unref(batch->metrics);
    json_decref(batch->where);
}

void batch_unref(batch *batch)
{
    g_atomic_rc_box_release_full(batch, clear_batch);
}
