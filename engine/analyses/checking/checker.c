#include "analyses/checking/checker.h"

#include "base/error.h"
#include "base/text.h"
#include "stats/filter.h"

#include <math.h>
#include <string.h>

/* Each failure costs a new process, or a whole time-out, and the check has already failed. */
enum { MOST_FAILURES = 1000, FEWEST_TIMEOUTS = 3, MOST_WAITING_SECONDS = 20, MOST_FAILURE_GROUPS = 10 };

static void free_requirement(void *data)
{
    requirement *requirement = data;
    g_free(requirement->text);
    g_clear_pointer(&requirement->condition, expression_free);
    g_free(requirement->failure);
    g_free(requirement->failure_key);
    g_free(requirement->tendency);
    g_array_unref(requirement->trials);
    json_decref(requirement->measured);
    g_free(requirement);
}

static requirement *add_requirement(checker *checker, const char *text)
{
    requirement *added = g_new0(requirement, 1);
    added->text = g_strdup(text);
    added->trials = g_array_new(false, false, sizeof(trial));
    added->measured = json_array();
    added->tendency = g_malloc0_n(checker->source->about->parameter_count + 1, sizeof *added->tendency);
    g_ptr_array_add(checker->requirements, added);
    return added;
}

/* Cuts "except 1 in 1,000" or "except 0.1%" from the end, and gives that rate. */
static bool cut_allowance(char *text, double *allowed, GError **error)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("(?i)[\\s,]+(?:except|but for)\\s+(?:at most\\s+)?(?=[\\d.])", text, 0, 0);
    if (g_strv_length(parts) < 2)
        return true;
    g_autoptr(GString) rate = g_string_new(g_strstrip(parts[1]));
    g_string_replace(rate, "%", " in 100", 1);
    g_string_replace(rate, "/", " in ", 1);
    g_string_replace(rate, ",000", "000", 0);
    g_auto(GStrv) sides = g_strsplit(rate->str, " in ", 2);
    double count;
    double among = 1;
    if (!text_to_number(g_strstrip(sides[0]), &count) || (sides[1] && !text_to_number(g_strstrip(sides[1]), &among)) ||
        !(count >= 0 && count < among))
        return fail(error, ERROR_INPUT,
                    "In \"%.80s\", how often it may break is written like \"except 1 in 1,000\" or \"except 2%%\".",
                    text);
    *allowed = count / among;
    text[strlen(parts[0])] = '\0';
    return true;
}

/* A known case is tried against the requirement that it broke, unless the check has been given others. */
static void add_requirements_of_known(checker *checker, json_t *texts)
{
    const study *study = checker->study;
    bool is_taken = json_get_flag(study->options, "only_known") || json_array_size(texts) == 0;
    json_auto_t *seen = json_pack("{s:b}", NO_FAILURE, true);
    for (size_t i = 0; i < json_array_size(texts); i++)
        json_object_set_new(seen, json_string_value(json_array_get(texts, i)) ?: "", json_true());
    size_t index;
    json_t *known;
    json_array_foreach(json_object_get(study->options, "known_cases"), index, known) {
        const char *text = json_get_text(known, "requirement", NO_FAILURE);
        if (json_object_get(seen, text))
            continue;
        json_object_set_new(seen, text, json_true());
        g_autofree char *condition = g_strdup(text);
        g_autoptr(GError) problem = NULL;
        if (is_taken && json_array_size(texts) < MOST_REQUIREMENTS &&
            cut_allowance(condition, &(double){0}, &problem) &&
            filter_add_metrics_of(checker->model, condition, true, &problem))
            json_array_append_new(texts, json_string(text));
        else
            study_remark(study, "Some known cases broke \"%s\", which is not checked now.%s%s", text,
                         problem ? " " : "", problem ? problem->message : "");
    }
}

static bool read_requirements(checker *checker, GError **error)
{
    json_auto_t *texts = json_array();
    json_array_extend(texts, json_object_get(checker->study->options, "require"));
    json_array_extend(texts, json_object_get(checker->source->about->json, "requirements"));
    add_requirements_of_known(checker, texts);
    g_autoptr(GPtrArray) conditions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i)) ?: "";
        if (!g_hash_table_add(seen, (char *)text))
            continue;
        if (conditions->len == MOST_REQUIREMENTS)
            return fail(error, ERROR_TOO_LARGE, "A check may have at most %d requirements.", MOST_REQUIREMENTS);
        char *condition = g_strdup(text);
        g_ptr_array_add(conditions, condition);
        if (!cut_allowance(condition, &add_requirement(checker, text)->allowed, error) ||
            !filter_add_metrics_of(checker->model, condition, true, error))
            return false;
    }
    /* The others show a hunt which way is unusual, and a generator's own metrics may crash too. */
    if ((checker->hunts || checker->model->metrics->len == 0) && !json_object_get(checker->study->options, "metrics"))
        batch_choose_metrics(checker->model, NULL, NULL);
    for (guint i = 0; i < conditions->len; i++)
        ((requirement *)checker->requirements->pdata[i])->condition =
            filter_parse(checker->model, conditions->pdata[i], true, NULL);
    return true;
}

checker *checker_new(const study *study, GError **error)
{
    g_autoptr(checker) made = g_new0(checker, 1);
    made->study = study;
    made->source = study->sources[0];
    made->requirements = g_ptr_array_new_with_free_func(free_requirement);
    const description *about = made->source->about;
    made->random_bins = g_malloc0_n(about->parameter_count + 1, sizeof *made->random_bins);
    parameter_set named;
    made->model = study_batch(study, made->source, &made->base, &named, error);
    bool wants_all = json_get_flag(study->options, "all_settings");
    if (!made->model || (wants_all && !settings_free_parameters(about, &named, json_object_get(study->options, "vary"),
                                                                &made->free, error)))
        return NULL;
    if (!wants_all && json_object_get(study->options, "vary"))
        return fail_null(error, ERROR_USAGE, "\"vary\" goes with \"all_settings\".");
    for (size_t i = 0; i < about->parameter_count; i++)
        made->hunts |= parameter_set_has(&made->free, i);
    if (!json_object_get(study->options, "metrics"))
        g_array_set_size(made->model->metrics, 0);
    return read_requirements(made, error) ? g_steal_pointer(&made) : NULL;
}

/* Failures at one line are one fault, whatever other numbers their messages hold. */
static char *failure_key(const char *failure)
{
    g_autoptr(GRegex) numbers =
        g_regex_new("(\\.\\w+:\\d+|status \\d+|line \\d+)(*SKIP)(*F)|(0x)?-?\\d[\\d.a-f]*", 0, 0, NULL);
    return g_regex_replace_literal(numbers, failure, -1, 0, "#", 0, NULL);
}

static requirement *group_of(checker *checker, const row_note *note)
{
    size_t groups = 0;
    requirement *last = NULL;
    g_autofree char *key = NULL;
    for (guint i = 0; i < checker->requirements->len; i++) {
        requirement *each = checker->requirements->pdata[i];
        if (each->condition)
            continue;
        if (g_str_equal(each->failure, note->failure) ||
            g_str_equal(each->failure_key, key = key ?: failure_key(note->failure)))
            return each;
        last = each;
        groups++;
    }
    if (groups == MOST_FAILURE_GROUPS) {
        study_remark(checker->study, "There are over %d reasons for failing, and the rest are counted with the last.",
                     MOST_FAILURE_GROUPS);
        return last;
    }
    requirement *added = add_requirement(checker, NO_FAILURE);
    added->failure = g_strdup(note->failure);
    added->failure_key = failure_key(note->failure);
    added->timed_out = note->timed_out;
    return added;
}

static void add_to_bins(const checker *checker, size_t (*bins)[TENDENCY_BINS], table *rows, size_t first, size_t end)
{
    const description *about = checker->source->about;
    for (size_t i = 0; checker->hunts && i < about->parameter_count; i++) {
        const parameter *each = &about->parameters[i];
        const double *values = table_column(rows, COLUMN_FIRST_PARAMETER + i);
        double scale = TENDENCY_BINS / (each->max - each->min + (each->type != PARAMETER_REAL));
        for (size_t row = first; row < end && isfinite(scale); row++)
            bins[i][(size_t)MIN((values[row] - each->min) * scale, TENDENCY_BINS - 1)]++;
    }
}

static void note_break(checker *checker, requirement *broken, table *rows, size_t row, size_t position,
                       row_origin origin)
{
    broken->found_at = broken->broken++ == 0 ? position : broken->found_at;
    if (origin == ROW_RANDOM) {
        broken->random_broken++;
        add_to_bins(checker, broken->tendency, rows, row, row + 1);
    }
    if (broken->trials->len >= CASES_EACH && origin != ROW_KNOWN)
        return;
    trial kept = {batch_seed(rows->batch, rows->first_row + row), .is_known = origin == ROW_KNOWN};
    for (size_t i = 0; i < checker->source->about->parameter_count; i++)
        kept.settings.values[i] = table_column(rows, COLUMN_FIRST_PARAMETER + i)[row];
    g_array_append_val(broken->trials, kept);
    json_array_append_new(broken->measured, table_row_to_json(rows, row));
}

static void note_failure(checker *checker, const row_note *note, row_origin origin)
{
    checker->failed++;
    checker->timed_out += note->timed_out;
    checker->random_failed += origin == ROW_RANDOM;
    double waited = (double)checker->timed_out * json_get_number(checker->study->options, "timeout", 0);
    if (origin != ROW_KNOWN && checker->source->about->rows == 0 && checker->failed >= MOST_FAILURES)
        checker->stop_reason = "failed";
    if (origin != ROW_KNOWN && checker->timed_out >= FEWEST_TIMEOUTS && waited >= MOST_WAITING_SECONDS)
        checker->stop_reason = "failed or timed out";
}

void checker_judge(checker *checker, table *rows, size_t first, size_t end, row_origin origin)
{
    double *verdicts[MOST_REQUIREMENTS];
    size_t conditions = 0;
    g_autofree bool *is_suspect = g_new0(bool, rows->rows + 1);
    for (; conditions < checker->requirements->len &&
           ((requirement *)checker->requirements->pdata[conditions])->condition;
         conditions++) {
        verdicts[conditions] =
            filter_evaluate(((requirement *)checker->requirements->pdata[conditions])->condition, rows);
        for (size_t row = first; row < end; row++)
            is_suspect[row] |= verdicts[conditions][row] != 1;
    }
    for (guint i = 0; i < rows->notes->len; i++)
        is_suspect[g_array_index(rows->notes, row_note, i).row] |=
            g_array_index(rows->notes, row_note, i).failure != NULL;
    size_t before = checker->made + checker->known;
    for (const bool *found = is_suspect + first;
         !checker->stop_reason && (found = memchr(found, true, (size_t)(is_suspect + end - found))); found++) {
        size_t row = (size_t)(found - is_suspect);
        const row_note *note = table_note(rows, row);
        checker->broken++;
        if (note && note->failure) {
            note_break(checker, group_of(checker, note), rows, row, before + row - first + 1, origin);
            note_failure(checker, note, origin);
            end = checker->stop_reason ? row + 1 : end;
            continue;
        }
        for (size_t i = 0; i < conditions; i++) {
            requirement *each = checker->requirements->pdata[i];
            each->undefined += isnan(verdicts[i][row]);
            if (verdicts[i][row] != 1)
                note_break(checker, each, rows, row, before + row - first + 1, origin);
        }
    }
    *(origin == ROW_KNOWN ? &checker->known : &checker->made) += end - first;
    checker->random_made += origin == ROW_RANDOM ? end - first : 0;
    add_to_bins(checker, checker->random_bins, rows, first, origin == ROW_RANDOM ? end : first);
    while (conditions > 0)
        g_free(verdicts[--conditions]);
}

bool *requirement_breaks(const requirement *requirement, table *rows)
{
    bool *breaks = g_new(bool, rows->rows + 1);
    g_autofree double *verdicts = requirement->condition ? filter_evaluate(requirement->condition, rows) : NULL;
    for (size_t row = 0; row < rows->rows; row++) {
        const row_note *note = table_note(rows, row);
        g_autofree char *key = note && note->failure ? failure_key(note->failure) : NULL;
        breaks[row] = verdicts ? !key && verdicts[row] != 1 : g_strcmp0(key, requirement->failure_key) == 0;
    }
    return breaks;
}

size_t requirement_trials(const checker *checker, const requirement *requirement)
{
    return checker->random_made - (requirement->condition ? checker->random_failed : 0);
}

bool requirement_holds(const checker *checker, const requirement *requirement)
{
    if (requirement->allowed == 0)
        return requirement->broken == 0;
    return (double)requirement->random_broken <=
           requirement->allowed * (double)requirement_trials(checker, requirement) + 1e-9;
}

void checker_free(checker *checker)
{
    g_clear_pointer(&checker->model, batch_unref);
    g_ptr_array_unref(checker->requirements);
    g_free(checker->random_bins);
    g_free(checker);
}
