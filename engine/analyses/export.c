/* export: a selection of samples as a zip of level files. */
#include "analyses/export.h"

#include "analyses/ranges.h"
#include "base/error.h"
#include "base/text.h"
#include "formats/archives/archive.h"
#include "formats/writers/level_files.h"
#include "formats/writers/table_csv.h"
#include "formats/writers/value_files.h"
#include "stats/filter.h"

#include <math.h>

enum { USUAL_SAMPLES = 100, USUAL_LIMIT = 1000, MOST_LEVELS = 10000, MOST_BYTES = 256 << 20 };

/* With a limit and no number of samples, it goes on until it has that many levels, or has tried this many for each. */
enum { SAMPLES_PER_LEVEL = 1000 };

static const option OPTIONS[] = {
    FORMAT_OPTION,
    {"limit", OPTION_INTEGER, "How many levels to save. Without \"samples\", it samples until it has them.", NULL, 1,
     MOST_LEVELS},
    RANGE_OPTIONS("100"),
    {NULL},
};

typedef struct selection {
    filter *filter;
    size_t limit, tried, failed, matching;
    bool stops_at_limit;
    GArray *rows;
    const table_csv *writer;
    GString *index;  /* the chosen rows as CSV */
    GArray *metrics; /* of double: those of each chosen row in turn */
} selection;

static bool has_enough(const selection *selection)
{
    return selection->stops_at_limit && selection->matching == selection->limit;
}

/* It stops the run, with no error, once it has enough. */
static bool select_rows(table *rows, void *context, GError **error)
{
    selection *selection = context;
    g_autofree bool *passes = filter_apply(selection->filter, rows);
    for (size_t row = 0; row < rows->rows && !has_enough(selection); row++) {
        const row_note *note = table_note(rows, row);
        selection->tried++;
        selection->failed += note && note->failure;
        if (note && selection->failed == USUAL_SAMPLES && selection->tried == USUAL_SAMPLES &&
            selection->stops_at_limit)
            return fail(error, ERROR_INPUT, "The first %d samples failed. The last: %s", USUAL_SAMPLES, note->failure);
        if (!passes[row] || (note && note->failure) || selection->matching++ >= selection->limit)
            continue;
        size_t number = rows->first_row + row;
        g_array_append_val(selection->rows, number);
        for (guint i = 0; i < rows->batch->metrics->len; i++)
            g_array_append_val(selection->metrics, table_metric(rows, i)[row]);
        g_autoptr(table) single = table_slice(rows, number, 1);
        table_csv_append(selection->writer, selection->index, single);
    }
    return !has_enough(selection);
}

/* A level's own name may have come from anywhere, so only its plain characters go into a path. */
static char *file_name_of(const json_t *sample, const char *type, const GRegex *unplain, GHashTable *taken)
{
    g_autofree char *plain = g_regex_replace_literal(unplain, json_get_text(sample, "name", ""), -1, 0, "_", 0, NULL);
    g_autofree char *stem = g_strndup(plain, strlen(plain) - g_str_has_suffix(plain, "_"));
    if (*stem && g_hash_table_add(taken, g_utf8_casefold(stem, -1)))
        return g_strdup_printf("%s.%s", stem, type);
    return g_strdup_printf("%s%s%s.%s", stem, *stem ? "~" : "seed_", seed_text(seed_get(sample, "seed")).spelling,
                           type);
}

/* A level is made again to be saved, and must be the one that was chosen and listed. */
static bool check_repeated(const json_t *sample, const table *levels, size_t row, const double *measured,
                           GError **error)
{
    const json_t *picture = json_object_get(sample, "picture");
    const char *failure =
        json_get_text(sample, "error", json_get_flag(picture, "failed") ? json_get_text(picture, "text", "") : NULL);
    if (failure)
        return fail(error, ERROR_INPUT, "Seed %s could not be drawn, so its level cannot be saved. %s",
                    seed_text(seed_get(sample, "seed")).spelling, failure);
    for (guint i = 0; i < levels->batch->metrics->len; i++) {
        const char *name = batch_metric(levels->batch, i)->name;
        double again = table_metric(levels, i)[row];
        if (again != measured[i] && !batch_metric(levels->batch, i)->is_volatile &&
            !(isnan(again) && isnan(measured[i])))
            return fail(error, ERROR_INPUT,
                        "Seed %s gave another \"%s\" when it was made again, so its level cannot be saved. Look for "
                        "randomness that does not come from the sample.",
                        seed_text(seed_get(sample, "seed")).spelling, name);
    }
    return true;
}

typedef struct saving {
    const selection *selection;
    const char *type;
    const GRegex *unplain;
    GHashTable *taken;
    bundle *files;
    bool knows_solidity, is_side_on;
    json_t *legend; /* for text files */
    size_t bytes;
} saving;

/* Tiles that nobody has called open must not read back as open. */
static GBytes *write_level(const saving *saving, json_t *picture, GError **error)
{
    if (value_is_saved_as(picture, saving->type))
        return value_write(picture, saving->type, error);
    json_auto_t *written = saving->knows_solidity ? json_incref(picture) : json_deep_copy(picture);
    const json_t *tiles = json_object_get(written, "legend");
    for (size_t i = 0; !saving->knows_solidity && i < json_array_size(tiles); i++)
        json_object_del(json_array_get(tiles, i), "solid");
    if (saving->knows_solidity && g_str_equal(saving->type, "txt"))
        level_add_to_legend(written, saving->is_side_on, saving->legend);
    if (g_str_equal(saving->type, "tmj"))
        level_add_tile_images(written, saving->taken, saving->files);
    return level_write(written, saving->type, error);
}

static void add_legend(const saving *saving)
{
    if (json_object_size(saving->legend) == 0)
        return;
    char *text = json_dumps(saving->legend, JSON_INDENT(2));
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    bundle_add_file(saving->files, "legend.json", bytes);
}

static bool save_levels(table *levels, void *context, GError **error)
{
    saving *saving = context;
    for (size_t row = 0; row < levels->rows; row++) {
        json_auto_t *sample = table_row_to_json(levels, row);
        json_object_set(sample, "picture", table_note(levels, row) ? table_note(levels, row)->picture : NULL);
        size_t first_value = (levels->first_row + row) * levels->batch->metrics->len;
        if (!check_repeated(sample, levels, row, &g_array_index(saving->selection->metrics, double, first_value),
                            error))
            return false;
        saving->type = saving->type ?: value_usual_type(json_object_get(sample, "picture"));
        g_autoptr(GBytes) bytes = write_level(saving, json_object_get(sample, "picture"), error);
        if (!bytes)
            return false;
        saving->bytes += g_bytes_get_size(bytes);
        if (saving->bytes > MOST_BYTES)
            return fail(error, ERROR_TOO_LARGE, "The levels come to more than %d MB. Save at most %zu with \"limit\".",
                        MOST_BYTES >> 20, levels->first_row + row);
        g_autofree char *name = file_name_of(sample, saving->type, saving->unplain, saving->taken);
        bundle_add_file(saving->files, name, bytes);
    }
    return true;
}

static bool add_levels(const study *study, batch *rows, const selection *selection, bundle *files, GError **error)
{
    g_autoptr(batch) chosen = batch_select(rows, selection->rows);
    g_autoptr(GRegex) unplain = g_regex_new("^\\.|\\.\\w{1,5}$|[^\\w .-]", 0, 0, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const json_t *about = study->sources[0]->about->json;
    json_auto_t *legend = json_object();
    saving saving = {selection,
                     json_get_text(study->options, "format", NULL),
                     unplain,
                     taken,
                     files,
                     .knows_solidity = !json_object_get(json_object_get(about, "unavailable"), "density"),
                     .is_side_on = json_get_flag(about, "side_on"),
                     .legend = legend};
    if (!study->sampler->stream(study->sampler, study->sources[0], chosen, TABLE_LEVELS, save_levels, &saving, error))
        return false;
    add_legend(&saving);
    return true;
}

static void remark_on_selection(const study *study, const selection *selection)
{
    if (selection->failed > 0)
        study_remark(study, "%s of %s samples failed, and were left out.", count_text(selection->failed).text,
                     count_text(selection->tried).text);
    if (selection->matching > selection->limit)
        study_remark(study,
                     "Only the first %s of the %s levels that match were saved (the option \"limit\" changes this).",
                     count_text(selection->limit).text, count_text(selection->matching).text);
    if (selection->matching < selection->limit && json_object_get(study->options, "limit"))
        study_remark(study, "Only %s of the %s that were tried match, so there are fewer levels than the limit.",
                     count_text(selection->matching).text, count_text(selection->tried).text);
}

static json_t *save(const study *study, batch *rows, const json_t *filters, size_t limit, bool stops_at_limit,
                    GError **error)
{
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GArray) measured = g_array_new(false, false, sizeof(double));
    g_autoptr(GString) index = g_string_new("");
    g_auto(table_csv) writer = {0};
    table_csv_begin(&writer, index, study->sources[0]->name, rows);
    g_auto(filter) filter = {0};
    selection selection = {.filter = &filter,
                           .limit = limit,
                           .stops_at_limit = stops_at_limit,
                           .rows = chosen,
                           .writer = &writer,
                           .index = index,
                           .metrics = measured};
    study->sampler->expect(study->sampler, selection.stops_at_limit ? limit : rows->rows);
    if (!filter_from_json(selection.filter, rows, filters, error) ||
        (!study->sampler->stream(study->sampler, study->sources[0], rows, TABLE_WORKING, select_rows, &selection,
                                 error) &&
         !has_enough(&selection)))
        return NULL;
    if (chosen->len == 0)
        return fail_null(error, ERROR_INPUT, "None of %s samples succeeded and met the conditions.",
                         count_text(selection.tried).text);
    g_autoptr(bundle) files = bundle_new();
    if (!add_levels(study, rows, &selection, files, error))
        return NULL;
    remark_on_selection(study, &selection);
    g_autoptr(GBytes) index_bytes = g_bytes_new(index->str, index->len);
    bundle_add_file(files, "metrics.csv", index_bytes);
    g_autoptr(GBytes) zip = archive_zip(files);
    return json_pack("{s:i, s:I, s:I, s:{s:s, s:o}}", "levels", (int)chosen->len, "samples",
                     (json_int_t)selection.tried, "matching", (json_int_t)selection.matching, "file", "name",
                     "levels.zip", "base64", json_bytes(g_bytes_get_data(zip, NULL), g_bytes_get_size(zip)));
}

json_t *export_rows(const study *study, batch *rows, GError **error)
{
    return save(study, rows, NULL, rows->rows, false, error);
}

static json_t *run(const study *study, GError **error)
{
    json_auto_t *metrics = range_metrics(study, error);
    size_t limit = (size_t)json_get_integer(study->options, "limit", USUAL_LIMIT);
    bool has_limit = json_object_get(study->options, "limit") != NULL;
    size_t samples = has_limit ? limit * SAMPLES_PER_LEVEL : USUAL_SAMPLES;
    g_autoptr(batch) rows = metrics ? range_batch(study, 0, metrics, samples, error) : NULL;
    json_auto_t *filters = rows ? range_filters(study, rows, error) : NULL;
    if (!filters)
        return NULL;
    bool stops_at_limit =
        has_limit && rows->about->rows == 0 && rows->rows == samples && !json_object_get(study->options, "samples");
    return save(study, rows, filters, limit, stops_at_limit, error);
}

static void print(const json_t *result, GString *text)
{
    g_string_append_printf(text, "The zip holds %ld of the %ld levels that were selected.\n",
                           json_get_integer(result, "levels", 0), json_get_integer(result, "matching", 0));
}

const analysis EXPORT_ANALYSIS = {
    .name = "export",
    .summary = "Save a selection of samples as a zip of text, PNG, Tiled or JSON files.",
    .reading = "Each file is named by its seed, and metrics.csv beside them has their settings and metrics.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .samples = true,
    .makes_file = true,
    .check = range_check,
    .run = run,
    .print = print,
};
