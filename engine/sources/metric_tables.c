/* Tables of metrics that were measured elsewhere, as a source: a row for each of theirs. Several files are joined by
 * their columns' names. */
#include "sources/metric_tables.h"

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/tables/cell.h"
#include "formats/tables/json_lines.h"
#include "formats/tables/json_table.h"
#include "formats/tables/sheet_numbers.h"
#include "model/seed_table.h"
#include "sources/levels_or_table.h"
#include "sources/source.h"
#include "sources/unread_files.h"

#include <string.h>

/* A column of words with at most this many different ones gets a number for each, so that it can filter rows. */
enum { MOST_CATEGORIES = 24, MOST_NAMED_ROWS = 200000, MOST_NOTES = 20 };

typedef struct column {
    char *name;
    GArray *numbers;  /* of double; NULL for a column of words */
    GPtrArray *words; /* shorter than the table where later files lack it */
} column;

typedef struct metric_tables {
    source source;
    size_t rows, notes;
    GPtrArray *columns, *metrics;
    const column *failures, *names;
    GStringChunk *text;
    const bundle *files;
} metric_tables;

static const char *word_at(const column *column, size_t row)
{
    return column && row < column->words->len ? column->words->pdata[row] : NULL;
}

static bool means_no_error(const char *cell)
{
    static const char *const WORDS[] = {"ok", "okay", "no", "no error", "false", "success", "pass", "passed"};
    for (size_t i = 0; cell && i < G_N_ELEMENTS(WORDS); i++)
        if (g_ascii_strcasecmp(cell, WORDS[i]) == 0)
            return true;
    return cell_is_undefined(cell);
}

static content make(source *source, rf_sample *sample, const double *settings)
{
    const char *failure = word_at(((metric_tables *)source)->failures, (guint)sample->seed.number - 1);
    if (!means_no_error(failure))
        rf_fail(sample, "%s", failure);
    return (content){&OTHER_CONTENT};
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    const GArray *numbers = ((column *)((metric_tables *)source)->metrics->pdata[metric])->numbers;
    return sample->seed.number <= numbers->len ? g_array_index(numbers, double, (guint)sample->seed.number - 1) : NAN;
}

static json_t *draw(source *source, rf_sample *sample, content content)
{
    const GPtrArray *columns = ((metric_tables *)source)->columns;
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < columns->len; i++) {
        const column *each = columns->pdata[i];
        bool has_number = each->numbers && sample->seed.number <= each->numbers->len;
        double number = has_number ? g_array_index(each->numbers, double, (guint)sample->seed.number - 1) : NAN;
        if (word_at(each, (guint)sample->seed.number - 1))
            g_string_append_printf(text, "%s: %s\n", each->name, word_at(each, (guint)sample->seed.number - 1));
        else if (has_number)
            g_string_append_printf(text, fabs(number) < 1e15 && number == rint(number) ? "%s: %.0f\n" : "%s: %g\n",
                                   each->name, number);
    }
    return json_pack("{s:s, s:o, s:I}", "kind", "text", "text", json_text(text->str), "row",
                     (json_int_t)sample->seed.number);
}

static json_t *call(source *source, const char *name, const json_t *arguments, GError **error)
{
    return g_str_equal(name, "baseline")
               ? seed_table_read(bundle_file_at(((metric_tables *)source)->files, 0)->bytes, error)
               : NULL;
}

static const source_methods METHODS = {make, measure, draw, call};

static bool claims(const bundle *files)
{
    g_autoptr(GPtrArray) found = table_files_among(files);
    return found->len > 0;
}

/* A name that one file uses twice gets a column for each use. Between files, letter case does not matter. */
static column *column_to_fill(metric_tables *tables, const char *given)
{
    g_autofree char *name = g_strdup(given);
    int uses = 1;
    column *alike = NULL;
    for (guint i = 0; i < tables->columns->len; i++) {
        column *each = tables->columns->pdata[i];
        bool is_free = each->words->len <= tables->rows && (!each->numbers || each->numbers->len <= tables->rows);
        if (is_free && g_ascii_strcasecmp(each->name, name) == 0)
            alike = each;
        if (!g_str_equal(each->name, name))
            continue;
        if (is_free)
            return each;
        g_free(name);
        name = g_strdup_printf("%s_%d", given, ++uses);
    }
    if (alike)
        return alike;
    column *added = g_new(column, 1);
    *added = (column){g_steal_pointer(&name), NULL, g_ptr_array_new()};
    g_ptr_array_add(tables->columns, added);
    return added;
}

static void append_column(metric_tables *tables, const char *name, const GPtrArray *cells, const double *values)
{
    static const double UNDEFINED = NAN;
    column *column = column_to_fill(tables, name);
    if (!values) {
        g_ptr_array_set_size(column->words, (int)tables->rows);
        for (guint row = 0; row < cells->len; row++)
            g_ptr_array_add(column->words,
                            cells->pdata[row] ? g_string_chunk_insert(tables->text, cells->pdata[row]) : NULL);
        return;
    }
    if (!column->numbers)
        column->numbers = g_array_new(false, false, sizeof(double));
    while (column->numbers->len < tables->rows)
        g_array_append_val(column->numbers, UNDEFINED);
    g_array_append_vals(column->numbers, values, cells->len);
}

static header_choice header_choice_of(const bundle *files)
{
    if (!json_object_get(files->options, "header"))
        return HEADER_FIND;
    return g_str_equal(json_get_text(files->options, "header", ""), "no") ? HEADER_NO : HEADER_YES;
}

static sheet *read_sheet(const bundle *files, const char *name, const char *text, GError **error)
{
    if (json_lines_is_name(name))
        return sheet_from_json_lines(text, error);
    json_auto_t *rows = name_has_ending(name, ".json") ? json_table_parse(text) : NULL;
    return rows ? sheet_from_json_rows(rows, error) : sheet_from_csv(text, header_choice_of(files), error);
}

static bool add_file(metric_tables *tables, const bundle *files, const bundle_file *file, GError **error)
{
    g_autofree char *text = text_decode(file->bytes, error);
    if (!text)
        return false;
    g_autoptr(sheet) read = read_sheet(files, file->name, text, error);
    const char *decimal = json_get_text(files->options, "decimal", "");
    char mark = g_str_equal(decimal, "comma") ? ',' : '.';
    g_autoptr(GPtrArray) numbers = read ? sheet_to_numbers(read, *decimal ? mark : 0, error) : NULL;
    if (!numbers)
        return false;
    bool has_numbers = false;
    for (guint i = 0; i < numbers->len; i++)
        has_numbers = has_numbers || numbers->pdata[i];
    if (!has_numbers)
        return fail(error, ERROR_INPUT, "it has no %s", read->lines->len > 0 ? "column of numbers" : "rows");
    for (guint i = 0; i < numbers->len; i++)
        append_column(tables, read->names->pdata[i], read->columns->pdata[i], numbers->pdata[i]);
    for (guint i = 0; i < read->notes->len; i++)
        if (tables->notes++ < MOST_NOTES)
            description_add_note(tables->source.description, "In %s, %s.", file->name, (char *)read->notes->pdata[i]);
    tables->rows += read->lines->len;
    return true;
}

static bool is_called(const column *column, const char *pattern)
{
    return g_regex_match_simple(pattern, column->name, G_REGEX_CASELESS, 0);
}

/* Adds the words to `choices`. Gives a sentence that lists their numbers, or NULL if they are too many. */
static char *number_categories(column *column, json_t *choices)
{
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    g_autoptr(GString) help = g_string_new("");
    for (guint row = 0; row < column->words->len && seen->len <= MOST_CATEGORIES; row++) {
        char *word = column->words->pdata[row];
        guint position = seen->len;
        if (word && !g_ptr_array_find_with_equal_func(seen, word, g_str_equal, &position)) {
            g_string_append_printf(help, "%s%u is \"%s\"", seen->len ? ", " : "", seen->len, word);
            g_ptr_array_add(seen, word);
            json_array_append_new(choices, json_text(word));
        }
        double number = word ? (double)position : NAN;
        g_array_append_val(numbers, number);
    }
    if (seen->len == 0 || seen->len > MOST_CATEGORIES)
        return NULL;
    column->numbers = g_steal_pointer(&numbers);
    return g_strconcat(help->str, ".", NULL);
}

static void name_rows(metric_tables *tables, const column *names)
{
    json_t *items = json_array();
    for (size_t row = 0; row < tables->rows; row++)
        json_array_append_new(items, json_pack("{s:s}", "name", word_at(names, row) ? word_at(names, row) : ""));
    json_object_set_new(tables->source.description, "items", items);
}

/* A column that is headed as names are, or else a first column of words that has no heading. */
static const column *choose_names(const metric_tables *tables)
{
    const column *unheaded = NULL;
    for (guint i = 0; tables->rows <= MOST_NAMED_ROWS && i < tables->columns->len; i++) {
        const column *each = tables->columns->pdata[i];
        if (!each->numbers && cell_heads_names(each->name))
            return each;
        if (!each->numbers && g_str_equal(each->name, SHEET_INDEX_COLUMN))
            unheaded = each;
    }
    return unheaded;
}

/* Numbers that only label a row would tell any two tables apart, so they are measured only when asked for. */
void metric_tables_describe(json_t *description, metric column)
{
    bool is_reserved = g_strv_contains((const char *const[]){"seed", "error", "failed", NULL}, column.name);
    g_autofree char *name = g_strconcat(is_reserved ? "table_" : "", column.name, NULL);
    column.is_default = column.is_default && !cell_heads_labels(column.name);
    column.name = name;
    description_add_metric(description, &column);
}

static void describe_column(metric_tables *tables, column *column)
{
    json_t *description = tables->source.description;
    bool is_words = !column->numbers;
    if (is_words && is_called(column, "^error$")) {
        tables->failures = column;
        return;
    }
    if (column == tables->names) {
        name_rows(tables, column);
        return;
    }
    json_auto_t *choices = is_words ? json_array() : NULL;
    g_autofree char *help = is_words ? number_categories(column, choices) : g_strdup("A column of the table.");
    bool has_words = false;
    for (guint row = 0; !has_words && row < column->words->len; row++)
        has_words = column->words->pdata[row];
    if (has_words && !is_words)
        description_add_note(description, "In some files \"%s\" is mostly text, and is undefined.", column->name);
    else if (has_words)
        description_add_note(description, "The column \"%s\" holds text, %s.", column->name,
                             help ? "so it is measured only when asked for" : "and was left out");
    if (!help)
        return;
    metric_tables_describe(
        description, is_words ? (metric){column->name, help, 0, (double)json_array_size(choices) - 1, false, choices}
                              : (metric){column->name, help, NAN, NAN, true});
    g_ptr_array_add(tables->metrics, column);
}

static source *open_tables(bundle *files, GError **error)
{
    metric_tables *tables = g_new(metric_tables, 1);
    *tables = (metric_tables){
        .columns = g_ptr_array_new(), .metrics = g_ptr_array_new(), .text = g_string_chunk_new(4096), .files = files};
    source_init(&tables->source, &METHODS, "table");
    g_autofree char *last_problem = NULL;
    g_autoptr(GPtrArray) found = table_files_among(files);
    for (guint i = 0; i < found->len; i++) {
        const bundle_file *file = found->pdata[i];
        g_autoptr(GError) problem = NULL;
        if (add_file(tables, files, file, &problem))
            continue;
        description_add_note(tables->source.description, "%s was left out: %s.", file->name, problem->message);
        g_free(last_problem);
        last_problem = g_strdup_printf("%s cannot be read: %s.", file->name, problem->message);
    }
    if (tables->rows == 0)
        return fail_null(error, ERROR_INPUT, "%s", last_problem ? last_problem : "There is no table.");
    if (tables->notes > MOST_NOTES)
        description_add_note(tables->source.description, "There are %zu more notes like these.",
                             tables->notes - MOST_NOTES);
    if (!levels_or_table_explain(files, tables->source.description, error))
        return NULL;
    unread_files_note(files, found, tables->source.description);
    tables->names = choose_names(tables);
    for (guint i = 0; i < tables->columns->len; i++)
        describe_column(tables, tables->columns->pdata[i]);
    json_object_set_new(tables->source.description, "rows", json_integer((json_int_t)tables->rows));
    return &tables->source;
}

const source_kind METRIC_TABLES_KIND = {"table", claims, open_tables};
