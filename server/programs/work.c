#include "programs/work.h"

#include "content/content.h"
#include "execution/loaded_source.h"
#include "model/exposure.h"

#include <math.h>

static const char *stage_of(const bundle *files)
{
    const char *stage = json_get_text(files->options, "stage", NULL);
    return stage || files->members->len == 0 ? stage : stage_of(files->members->pdata[0]);
}

/* The program knows an exposed parameter only as its variable. */
static json_t *row_to_make(const description *about, typed_seed seed, const double *values)
{
    json_t *settings = json_object();
    json_t *variables = json_object();
    for (size_t i = 0; i < about->parameter_count; i++) {
        const json_t *described = about->parameters[i].json;
        const char *variable = json_get_text(described, "variable", NULL);
        if (variable)
            json_object_set_new(variables, variable, json_measure(exposure_value(described, values[i])));
        else
            settings_add_to_json(settings, about->parameters[i].declared, &about->parameters[i], values[i]);
    }
    return json_pack("{s:o, s:o, s:o}", "seed", seed_to_json(&seed), "settings", settings, "variables", variables);
}

static json_t *rows_to_probe(const description *about, const json_t *arguments)
{
    settings chosen;
    settings_from_json(about, NULL, &chosen, NULL, NULL);
    json_auto_t *variables = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(arguments, "values"), name, value) {
        int position = description_parameter_position(about, name);
        if (position < 0)
            json_object_set(variables, name, value);
        else
            chosen.values[position] = json_number_value(value);
    }
    json_t *rows = json_array();
    for (gint64 i = 0; i < json_get_integer(arguments, "seeds", 1); i++) {
        json_t *row =
            row_to_make(about, seed_of_number(json_get_integer(arguments, "first_seed", 1) + i), chosen.values);
        json_object_update(json_object_get(row, "variables"), variables);
        const json_t *sweep = json_object_get(arguments, "sweep");
        if (sweep)
            json_object_set_new(json_object_get(row, "variables"), json_get_text(sweep, "variable", ""),
                                json_measure(exposure_swept_value(sweep, i + 1)));
        json_array_append_new(rows, row);
    }
    return rows;
}

static bool is_call(const task *task, const char *name)
{
    return g_str_equal(json_get_text(task->request, "call", ""), name);
}

static const json_t *arguments_of(const task *task)
{
    return json_object_get(task->request, "arguments");
}

size_t work_row_count(const task *task)
{
    if (task->table)
        return task->table->rows;
    if (is_call(task, "probe"))
        return (size_t)json_get_integer(arguments_of(task), "seeds", 1);
    return is_call(task, "fetch") || work_is_all_of(task);
}

bool work_is_timed(const task *task)
{
    return task->table && batch_is_timed(task->table->batch);
}

bool work_is_all_of(const task *task)
{
    return is_call(task, CALL_PROGRAM_ROW);
}

/* A program keeps its own time, and by the wall clock, so a straggler there gets whole seconds. */
double work_timeout(const task *task)
{
    double patience = task->pace ? ceil(pace_patience(task->pace, (pace_sample){0}, false)) : INFINITY;
    return fmin(task->requester.timeout, patience);
}

static json_t *row_of(const task *task, size_t row)
{
    const description *about = task->source->about;
    g_autofree double *inputs = g_new0(double, COLUMN_FIRST_PARAMETER + about->parameter_count);
    for (size_t column = 0; column < COLUMN_FIRST_PARAMETER + about->parameter_count; column++)
        inputs[column] = task->table
                             ? table_column(task->table, column)[row]
                             : json_number_value(json_array_get(json_object_get(arguments_of(task), "inputs"), column));
    typed_seed seed = {0};
    if (task->table)
        seed = batch_seed(task->table->batch, task->table->first_row + row);
    else
        seed_from_json(json_array_get(json_object_get(arguments_of(task), "inputs"), COLUMN_SEED), &seed, NULL);
    return row_to_make(about, seed, inputs + COLUMN_FIRST_PARAMETER);
}

static size_t pictures_wanted(const task *task)
{
    if (task->draws_levels && content_kind_of(task->source->about)->has_tiles)
        return 0;
    /* A script that is added to the source sees other content only by its picture, and so does its hash. */
    return !task->table || task->source->files->members->len > 0 ||
                   (!content_kind_of(task->source->about)->hash && batch_measures(task->table->batch, "hash"))
               ? work_row_count(task)
               : task->pictures;
}

json_t *work_to_json(const task *task, size_t first, size_t count)
{
    json_auto_t *probed = is_call(task, "probe") ? rows_to_probe(task->source->about, arguments_of(task)) : NULL;
    json_t *rows = json_array();
    for (size_t row = first; row < first + count; row++)
        json_array_append_new(rows, probed ? json_incref(json_array_get(probed, row)) : row_of(task, row));
    size_t pictures = pictures_wanted(task);
    return json_pack("{s:o, s:s, s:I, s:s?, s:o*}", "rows", rows, "content", content_kind_of(task->source->about)->name,
                     "pictures", (json_int_t)(pictures - MIN(pictures, first)), "stage",
                     json_get_text(arguments_of(task), "stage", stage_of(task->source->files)), "probe",
                     probed ? json_true() : NULL);
}
