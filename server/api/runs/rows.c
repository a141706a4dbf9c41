/* Showing rows. A row's picture is made again from its seed, and is shown only if the metrics come out as stored. */
#include "api/runs/rows.h"

#include "api/operations.h"
#include "base/error.h"
#include "base/yield.h"
#include "stats/filter.h"

enum { MOST_ROWS = 200, MOST_PICTURE_BYTES = 32 << 20 };

static const option OPTIONS[] = {
    {"rows", OPTION_LIST, "The rows to show, numbered from 0. Without it, the first that pass the filters.",
     .max = MOST_ROWS},
    {"filters", OPTION_LIST, "Only rows that meet these conditions, each as text or as {column, min, max}."},
    {"offset", OPTION_INTEGER, "How many of the rows that pass to leave out.", "0", 0, MAX_ROWS},
    {"limit", OPTION_INTEGER, "How many rows to show.", "12", 0, MOST_ROWS},
    {"pictures", OPTION_FLAG, "Make the pictures that were not kept.", "true"},
    {"table", OPTION_INTEGER, "Which of the job's tables, from 0.", "0", 0, G_MAXINT},
    {NULL},
};

json_t *row_with_kept_picture(const table *rows, size_t row)
{
    json_t *shown = table_row_to_json(rows, row);
    const row_note *note = table_note(rows, row);
    if (note && note->picture)
        json_object_set(shown, "picture", note->picture);
    return shown;
}

typedef struct selection {
    filter *filter;
    size_t offset, limit, matching;
    json_t *rows;
} selection;

static bool select_from(table *rows, void *context, GError **error)
{
    selection *selection = context;
    g_autofree bool *passes = filter_apply(selection->filter, rows);
    size_t matching = selection->matching;
    size_t row = 0;
    for (; row < rows->rows && matching < selection->offset + selection->limit; row++)
        if (passes[row] && matching++ >= selection->offset)
            json_array_append_new(selection->rows, row_with_kept_picture(rows, row));
    for (; row < rows->rows; row++)
        matching += passes[row];
    selection->matching = matching;
    return true;
}

static bool select_by_filter(run_table *run, const json_t *options, selection *selection, GError **error)
{
    if (!filter_from_json(selection->filter, run->batch, json_object_get(options, "filters"), error))
        return false;
    selection->offset = (size_t)json_get_integer(options, "offset", 0);
    selection->limit = (size_t)json_get_integer(options, "limit", 0);
    if (!filter_is_empty(selection->filter))
        return run_table_scan(run, 0, select_from, selection, error);
    /* Every row passes, so only those that are shown need be read. */
    size_t rows = run->rows;
    selection->matching = selection->offset;
    while (selection->matching < MIN(rows, selection->offset + selection->limit)) {
        g_autoptr(table) chunk = run_table_read(run, selection->matching, error);
        if (!chunk || !select_from(chunk, selection, error))
            return false;
    }
    selection->matching = rows;
    return true;
}

static bool select_by_number(run_table *run, const json_t *numbers, selection *selection, GError **error)
{
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        const json_t *number = json_array_get(numbers, i);
        if (!json_is_integer(number) || json_integer_value(number) < 0)
            return fail(error, ERROR_USAGE, "\"rows\" must be a list of whole numbers, from 0.");
        g_autoptr(table) rows = run_table_read(run, (size_t)json_integer_value(number), error);
        if (!rows)
            return false;
        json_array_append_new(selection->rows, row_with_kept_picture(rows, 0));
    }
    selection->matching = json_array_size(numbers);
    return true;
}

/* The row is asked for by names, not positions, since a newer engine may describe the source in another order. */
static json_t *make_again(loaded_source *source, const json_t *row, const requester *requester, GError **error)
{
    g_autoptr(batch) single = batch_new(source->about, 0);
    settings chosen;
    if (!settings_from_json(source->about, json_object_get(row, "parameters"), &chosen, NULL, error))
        return NULL;
    batch_add_row(single, seed_get(row, "seed"), chosen.values);
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(row, "metrics"), name, value) {
        int position = description_find_metric(source->about, name, error);
        if (position < 0)
            return NULL;
        if (!source->about->metrics[position].is_volatile)
            batch_add_metric(single, (size_t)position);
    }
    json_auto_t *arguments = fetch_arguments(single, 0);
    json_auto_t *answer = loaded_source_call(source, &(source_request){"fetch", arguments}, requester, error);
    return answer ? fetch_to_row(single, 0, answer) : NULL;
}

static bool has_same_metrics(const json_t *again, const json_t *row)
{
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(again, "metrics"), name, value)
        if (!json_equal(value, json_object_get(json_object_get(row, "metrics"), name)))
            return false;
    return !json_object_get(again, "error");
}

static void explain_absence(json_t *row, const char *reason)
{
    json_object_set_new(row, "no_picture", json_string(reason));
}

static bool add_pictures(const request *request, const run_table *run, json_t *rows, GError **error)
{
    requester requester = job_requester(request->job, true);
    requester.person = request->caller.person;
    requester.cancelled = NULL;
    g_autoptr(loaded_source) source = NULL;
    g_autoptr(GError) past_quota = NULL;
    size_t bytes = 0;
    size_t index;
    json_t *row;
    json_array_foreach(rows, index, row) {
        if (json_object_get(row, "picture") || json_object_get(row, "error"))
            continue;
        if (g_str_equal(json_get_text(run->batch->about->json, "content", ""), "derived")) {
            explain_absence(row, "This row was worked out from others, and has no picture.");
            continue;
        }
        if (!run->repeatable) {
            explain_absence(row, "This generator cannot make a sample twice, and this one's picture was not kept.");
            continue;
        }
        if (bytes > MOST_PICTURE_BYTES) {
            explain_absence(row, "The pictures before this one fill an answer. Ask for fewer rows at a time.");
            continue;
        }
        if (past_quota || !request_may_compute(request, &past_quota)) {
            explain_absence(row, past_quota->message);
            continue;
        }
        if (!source) {
            g_autoptr(bundle) files = run_table_files(run, error);
            source = files ? loaded_source_open(request->app->services.scheduler, files, &requester, error) : NULL;
        }
        json_auto_t *again = source ? make_again(source, row, &requester, error) : NULL;
        if (!again || !yield(error))
            return false;
        bytes += json_dumpb(again, NULL, 0, JSON_COMPACT);
        if (has_same_metrics(again, row))
            json_copy_member(row, again, "picture");
        else
            explain_absence(
                row, "This seed now makes a sample with other metrics than those stored. Run the analysis again.");
    }
    return true;
}

static json_t *show_rows(request *request, GError **error)
{
    run_table *run = job_table(request->job, (size_t)json_get_integer(request->options, "table", 0), error);
    if (!run)
        return NULL;
    json_auto_t *rows = json_array();
    g_auto(filter) filter = {0};
    selection selection = {.filter = &filter, .rows = rows};
    const json_t *numbers = json_object_get(request->options, "rows");
    bool selected = numbers ? select_by_number(run, numbers, &selection, error)
                            : select_by_filter(run, request->options, &selection, error);
    if (!selected || (json_get_flag(request->options, "pictures") && !add_pictures(request, run, rows, error)))
        return NULL;
    return json_pack("{s:O, s:I}", "rows", rows, "matching", (json_int_t)selection.matching);
}

const operation SHOW_ROWS = {"Show some of a job's rows, with their pictures.", show_rows, OPTIONS};
