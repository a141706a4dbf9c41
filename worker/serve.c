#include "worker/serve.h"

#include "base/error.h"
#include "sources/carried_state.h"
#include "sources/variables.h"
#include "worker/confine.h"
#include "worker/last_words.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct worker {
    FILE *requests, *replies;
    row_buffer *row_buffer;
    source *source;
    rf_sample sample;
} worker;

/* Takes the message. */
static void send_message(const worker *worker, json_t *message)
{
    json_dumpf(message, worker->replies, JSON_COMPACT);
    json_decref(message);
    if (fputc('\n', worker->replies) == EOF || fflush(worker->replies) != 0)
        _exit(EXIT_FAILURE);
}

static void send_reply(const worker *worker, json_t *answer, const GError *error)
{
    if (error)
        send_message(worker, json_pack("{s:o, s:i}", "error", json_text(error->message), "kind", error_kind_of(error)));
    else
        send_message(worker, json_pack("{s:o?}", "answer", answer));
}

static row_order begin_order(const json_t *request, guint metrics[MAX_METRICS], const double *settings, double *values)
{
    const json_t *positions = json_object_get(request, "metrics");
    for (size_t i = 0; i < json_array_size(positions); i++)
        metrics[i] = (guint)json_integer_value(json_array_get(positions, i));
    return (row_order){
        .settings = settings, .metrics = metrics, .metric_count = json_array_size(positions), .values = values};
}

static bool make_row(worker *worker, const row_order *order)
{
    atomic_store_explicit(&worker->row_buffer->output_length, 0, memory_order_relaxed);
    char *refusal = worker->row_buffer->refusal;
    *refusal = '\0';
    rf_sample *sample = &worker->sample;
    bool is_made = source_make_row(worker->source, sample, order);
    size_t length = *refusal && !is_made ? strlen(sample->failure) : 0;
    if (*refusal && is_made)
        sample_remark(sample, "%s. The generator went on without it.", refusal);
    else if (*refusal && !strstr(sample->failure, "a generator can"))
        g_snprintf(sample->failure + length, sizeof sample->failure - length, ", after %s", refusal);
    return is_made;
}

/* Every row can be shown, if only by what it printed. Takes the picture. */
static json_t *finish_picture(json_t *picture)
{
    if (!picture)
        picture = json_pack("{s:s}", "kind", "none");
    g_autofree char *output = last_words_output();
    if (output)
        json_object_set_new(picture, "output", json_string(output));
    return picture;
}

static void send_note(worker *worker, size_t row, bool is_made, json_t *const *picture)
{
    const rf_sample *sample = &worker->sample;
    json_t *note = is_made ? json_pack("{s:i, s:o*, s:O*}", "row", (int)row, "picture",
                                       picture ? finish_picture(*picture) : NULL, "categories", sample->categories)
                           : json_pack("{s:i, s:o, s:b}", "row", (int)row, "error", json_text(sample->failure),
                                       "timed_out", json_get_flag(sample->given, "timed_out"));
    send_message(worker, json_pack("{s:o}", "note", note));
}

static json_t *measure(worker *worker, const json_t *request)
{
    size_t rows = (size_t)json_get_integer(request, "measure", 0);
    size_t pictures = (size_t)json_get_integer(request, "pictures", 0);
    size_t parameters = worker->source->about->parameter_count;
    const json_t *given = json_object_get(request, "given");
    const json_t *spelled = json_object_get(request, "seeds");
    const double *seeds = worker->row_buffer->cells;
    const double *parameter_columns = seeds + rows;
    double *metric_columns = worker->row_buffer->cells + (1 + parameters) * rows;
    guint metrics[MAX_METRICS];
    double settings[MAX_PARAMETERS];
    double values[MAX_METRICS];
    row_order order = begin_order(request, metrics, settings, values);
    order.draws_level = json_get_flag(request, "levels");
    json_t *answer = json_object();

    for (size_t row = 0; row < rows && !atomic_load_explicit(&worker->row_buffer->stop, memory_order_relaxed); row++) {
        json_t *picture = NULL;
        order.picture = row < pictures ? &picture : NULL;
        if (spelled) {
            seed_from_json(json_array_get(spelled, row), &order.seed, NULL);
        } else {
            order.seed.number = (gint64)seeds[row];
        }
        worker->sample.given = given ? json_array_get(given, row) : NULL;
        for (size_t i = 0; i < parameters; i++)
            settings[i] = parameter_columns[i * rows + row];
        bool is_made = make_row(worker, &order);
        for (size_t i = 0; is_made && i < order.metric_count; i++)
            metric_columns[i * rows + row] = values[i];
        if (!is_made || order.picture || worker->sample.categories)
            send_note(worker, row, is_made, order.picture);
        if (!worker->sample.keeps_state && source_restore(worker->source, NULL) && json_object_size(answer) == 0)
            json_object_set_new(answer, "changed_state", json_integer((json_int_t)row));
        atomic_store_explicit(&worker->row_buffer->rows_done, (unsigned)row + 1, memory_order_release);
    }
    json_auto_t *changed = json_get_flag(request, "checks_state") ? json_array() : NULL;
    if (changed && source_restore(worker->source, changed) && json_array_size(changed) > 0)
        json_object_set_new(answer, "changed_state", json_integer(0));
    if (worker->sample.remarks)
        json_object_set_new(answer, "remarks", g_steal_pointer(&worker->sample.remarks));
    return answer;
}

/* For the calls that name one row, as sampler.h's fetch_arguments does. */
typedef struct single_row {
    row_order order;
    guint metrics[MAX_METRICS];
    double settings[MAX_PARAMETERS];
    double values[MAX_METRICS];
} single_row;

static void read_single_row(const worker *worker, const json_t *arguments, single_row *row)
{
    const json_t *inputs = json_object_get(arguments, "inputs");
    row->order = begin_order(arguments, row->metrics, row->settings, row->values);
    seed_from_json(json_array_get(inputs, 0), &row->order.seed, NULL);
    for (size_t i = 0; i < worker->source->about->parameter_count; i++)
        row->settings[i] = json_number_value(json_array_get(inputs, 1 + i));
}

static json_t *examine_carried_state(worker *worker, const json_t *arguments)
{
    single_row first;
    read_single_row(worker, arguments, &first);
    return carried_state_examine(worker->source, &worker->sample, &first.order,
                                 (size_t)json_get_integer(arguments, "rows", 0));
}

static json_t *fetch(worker *worker, const json_t *arguments)
{
    single_row row;
    read_single_row(worker, arguments, &row);
    json_t *picture = NULL;
    row.order.picture = &picture;
    if (!make_row(worker, &row.order))
        return json_pack("{s:o, s:o}", "failure", json_text(worker->sample.failure), "picture", finish_picture(NULL));
    json_t *measured = json_array();
    for (size_t i = 0; i < row.order.metric_count; i++)
        json_array_append_new(measured, json_measure(row.values[i]));
    return json_pack("{s:o, s:o, s:O*}", "values", measured, "picture", finish_picture(picture), "categories",
                     worker->sample.categories);
}

static json_t *answer(worker *worker, const json_t *request, GError **error)
{
    const char *name = json_get_text(request, "call", NULL);
    const json_t *arguments = json_object_get(request, "arguments");
    worker->sample.keeps_state = json_get_flag(request, "keeps_state");
    if (!name)
        return measure(worker, request);
    if (g_str_equal(name, "describe"))
        return json_incref(worker->source->description);
    worker->sample.given = json_array_get(json_object_get(request, "given"), 0);
    if (g_str_equal(name, "fetch"))
        return fetch(worker, arguments);
    if (g_str_equal(name, "carried_state"))
        return examine_carried_state(worker, arguments);
    if (g_str_equal(name, "variables"))
        return variables_describe(worker->source, error);
    if (g_str_equal(name, "probe"))
        return variables_probe(worker->source, &worker->sample, arguments, json_object_get(request, "given"), error);
    return source_call(worker->source, name, arguments, error);
}

static bool open_source(worker *worker, GError **error)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(BUNDLE_DESCRIPTOR, false, error);
    if (!mapped)
        return false;
    g_autoptr(GBytes) packed = g_mapped_file_get_bytes(mapped);
    close(BUNDLE_DESCRIPTOR);
    close(ROW_BUFFER_DESCRIPTOR);
    confine_worker(g_bytes_get_size(packed));
    worker->source = source_open(bundle_unpack(packed, false), error);
    return worker->source != NULL;
}

int worker_serve(void)
{
    static worker worker;
    worker.requests = fdopen(CHANNEL_DESCRIPTOR, "r");
    worker.replies = fdopen(CHANNEL_DESCRIPTOR, "w");
    worker.row_buffer = mmap(NULL, sizeof(row_buffer), PROT_READ | PROT_WRITE, MAP_SHARED, ROW_BUFFER_DESCRIPTOR, 0);
    if (!worker.requests || !worker.replies || worker.row_buffer == MAP_FAILED)
        return EXIT_FAILURE;
    last_words_begin(worker.row_buffer);

    g_autoptr(GError) error = NULL;
    bool opened = open_source(&worker, &error);
    send_reply(&worker, NULL, error);
    g_autofree char *line = NULL;
    size_t capacity = 0;
    while (opened && getline(&line, &capacity, worker.requests) > 0) {
        json_auto_t *request = json_loads(line, 0, NULL);
        json_t *result = answer(&worker, request, &error);
        send_reply(&worker, result, error);
        g_clear_error(&error);
    }
    return EXIT_SUCCESS;
}
