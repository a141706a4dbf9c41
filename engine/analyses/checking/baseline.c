#include "analyses/checking/baseline.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

int baseline_column(const baseline *old, const char *name)
{
    const json_t *columns = json_object_get(old->read, "columns");
    for (size_t i = 0; i < json_array_size(columns); i++)
        if (g_ascii_strcasecmp(json_string_value(json_array_get(columns, i)) ?: "", name) == 0)
            return (int)i;
    return -1;
}

const char *baseline_cell(const baseline *old, size_t row, int column)
{
    return json_string_value(json_array_get(json_array_get(old->rows, row), (size_t)column)) ?: "";
}

bool baseline_open(baseline *opened, sampler *sampler, const study_source *source, GError **error)
{
    *opened = (baseline){source->name, sampler->call(sampler, source, &(source_request){"baseline"}, error)};
    opened->rows = json_object_get(opened->read, "rows");
    if (!opened->read)
        return false;
    int hash = baseline_column(opened, "hash");
    if (hash < 0 || json_array_size(opened->rows) == 0)
        return fail(
            error, ERROR_INPUT,
            "%s needs the columns \"seed\" and \"hash\". Make it with: rangefinder era SOURCE --metrics hash --csv %s",
            source->name, source->name);
    for (size_t row = 0; row < json_array_size(opened->rows); row++) {
        const char *cell = baseline_cell(opened, row, hash);
        bool is_whole = *cell ? !cell[strspn(cell, "0123456789.e+")]
                              : *baseline_cell(opened, row, baseline_column(opened, "error")) != '\0';
        if (!is_whole)
            return fail(
                error, ERROR_INPUT,
                "Row %zu of %s has the hash \"%.40s\". A spreadsheet may have rounded it, so make the file again.",
                row + 1, source->name, cell);
    }
    return true;
}

static bool read_setting(const baseline *old, size_t row, const parameter *own, double *value, GError **error)
{
    const char *cell = baseline_cell(old, row, baseline_column(old, own->name));
    double number;
    json_auto_t *given = !own->choices && text_to_number(cell, &number) ? json_measure(number) : json_string(cell);
    return setting_from_json(own, given, value, error);
}

bool baseline_add_row(const baseline *old, size_t row, const settings *usual, const parameter_set *varied, batch *rows,
                      GError **error)
{
    typed_seed seed;
    settings chosen = *usual;
    bool is_read = seed_parse(baseline_cell(old, row, baseline_column(old, "seed")), &seed, error);
    for (size_t i = 0; is_read && i < rows->about->parameter_count; i++)
        is_read = !parameter_set_has(varied, i) ||
                  read_setting(old, row, &rows->about->parameters[i], &chosen.values[i], error);
    if (is_read)
        batch_add_row(rows, seed, chosen.values);
    else
        g_prefix_error(error, "Row %zu of %s: ", row + 1, old->name);
    return is_read;
}

parameter_set baseline_varied(const baseline *old, sampler *sampler, const description *about, const settings *usual)
{
    parameter_set varied = {0};
    for (size_t i = 0; i < about->parameter_count; i++) {
        int column = baseline_column(old, about->parameters[i].name);
        size_t same = 1;
        while (same < json_array_size(old->rows) &&
               g_str_equal(baseline_cell(old, same, column), baseline_cell(old, 0, column)))
            same++;
        parameter_set_put(&varied, i, same < json_array_size(old->rows));
        double value;
        if (column >= 0 && !parameter_set_has(&varied, i) &&
            !(read_setting(old, 0, &about->parameters[i], &value, NULL) && value == usual->values[i]))
            sampler_remark(
                sampler, "%s was made with %s = %.40s, and the new samples were not (the option \"set\" changes this).",
                old->name, about->parameters[i].name, baseline_cell(old, 0, column));
    }
    return varied;
}

void baseline_clear(baseline *old)
{
    json_decref(old->read);
}
