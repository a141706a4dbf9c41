#include "analyses/discovery/candidates.h"

#include "analyses/discovery/conventions.h"
#include "base/error.h"
#include "base/text.h"
#include "model/exposure.h"

#include <math.h>
#include <string.h>

enum { MOST_CANDIDATES = 500 };

/* However small the default, the search goes this far: past both ends of a chance (or, if it is named as one, of a
 * percentage), and through a short list. */
static const double LEAST_REAL_REACH = 2;
static const double LEAST_WHOLE_SCALE = 4;

static const char *const TYPE_NAMES[] = {
    [PARAMETER_INT] = "int", [PARAMETER_REAL] = "float", [PARAMETER_BOOL] = "bool", [PARAMETER_CHOICE] = "choice"};

static void clear_candidate(void *data)
{
    candidate *cleared = data;
    g_free(cleared->name);
    json_decref(cleared->choices);
    json_decref(cleared->context);
    json_decref(cleared->moved);
    json_decref(cleared->ends[0]);
    json_decref(cleared->ends[1]);
}

static void narrow(candidate *candidate, const json_t *limits, const char *reason)
{
    if (json_get_number(limits, "min", -INFINITY) >= candidate->floor) {
        candidate->floor = json_get_number(limits, "min", 0);
        candidate->floor_reason = reason;
    }
    if (json_get_number(limits, "max", INFINITY) <= candidate->ceiling) {
        candidate->ceiling = json_get_number(limits, "max", 0);
        candidate->ceiling_reason = reason;
    }
}

/* All of a variable's choices, or those in `kept` and the one that it holds. */
static json_t *choices_of(const json_t *variable, const json_t *kept)
{
    const json_t *names = json_object_get(variable, "choices");
    json_t *choices = json_array();
    for (size_t i = 0; i < json_array_size(names); i++) {
        double value = exposure_value(variable, (double)i);
        bool is_kept = !kept || value == json_get_number(variable, "default", 0);
        for (size_t j = 0; j < json_array_size(kept); j++)
            is_kept = is_kept || json_equal(json_array_get(kept, j), json_array_get(names, i));
        if (is_kept)
            json_array_append_new(
                choices, json_pack("{s:O, s:o}", "name", json_array_get(names, i), "value", json_measure(value)));
    }
    return choices;
}

/* A whole number that is written as positive is a count, a size or a position. */
static void keep_from_going_below(candidate *candidate)
{
    bool is_whole = candidate->type == PARAMETER_INT;
    bool is_size = is_whole && candidate->initial > 1 && is_named_a_size(candidate->variable);
    bool is_amount = is_named_an_amount(candidate->variable) || is_named_a_chance(candidate->variable);
    if (candidate->initial >= 0 && (is_amount || (is_whole && candidate->initial > 0))) {
        candidate->floor = is_size;
        candidate->floor_reason = is_size ? "size" : "zero";
    }
}

static candidate candidate_of(const description *about, const json_t *variable, const json_t *chosen, double reach)
{
    const char *name = json_get_text(variable, "name", "");
    candidate made = {name,
                      description_free_name(about->json, json_get_text(chosen, "name", name)),
                      PARAMETER_INT,
                      json_get_flag(variable, "loose"),
                      json_get_number(variable, "default", 0),
                      -G_MAXDOUBLE,
                      G_MAXDOUBLE};
    for (parameter_type type = 0; type < G_N_ELEMENTS(TYPE_NAMES); type++)
        if (g_str_equal(json_get_text(variable, "type", ""), TYPE_NAMES[type]))
            made.type = type;
    if (made.type == PARAMETER_INT && made.is_loose && g_str_equal(json_get_text(chosen, "type", ""), "float"))
        made.type = PARAMETER_REAL;
    made.has_limits = json_is_number(json_object_get(chosen, "min"));
    if (made.type == PARAMETER_CHOICE && made.has_limits && json_object_get(variable, "values"))
        made.type = PARAMETER_INT;
    if (made.type == PARAMETER_CHOICE) {
        made.choices = choices_of(variable, json_object_get(chosen, "kept"));
        made.lost_choices = json_object_get(chosen, "kept") != NULL;
        return made;
    }
    made.reach = made.type != PARAMETER_REAL ? reach * fmax(fabs(made.initial), LEAST_WHOLE_SCALE)
                 : made.initial != 0         ? reach * fabs(made.initial)
                                             : LEAST_REAL_REACH;
    if (is_named_a_chance(name) && made.initial > 1)
        made.reach = fmax(made.reach, 100);
    double furthest = fmax(made.reach, (is_named_a_chance(name) ? 100 : 1) * LEAST_REAL_REACH);
    json_auto_t *within_reach = json_pack("{s:o, s:o}", "min", json_measure(-furthest), "max", json_measure(furthest));
    json_auto_t *of_a_flag = json_pack("{s:i, s:i}", "min", 0, "max", 1);
    narrow(&made, made.has_limits ? chosen : within_reach, made.has_limits ? "limit" : "reach");
    if (!made.has_limits)
        keep_from_going_below(&made);
    narrow(&made, made.type == PARAMETER_BOOL ? of_a_flag : variable, "type");
    if (made.type != PARAMETER_REAL) {
        made.floor = ceil(made.floor);
        made.ceiling = floor(made.ceiling);
    }
    return made;
}

GArray *candidates_new(const description *about, const json_t *variables, const json_t *only, double reach,
                       GError **error)
{
    size_t count = json_array_size(json_array_size(only) > 0 ? only : variables);
    if (count > MOST_CANDIDATES)
        return fail_null(
            error, ERROR_TOO_LARGE,
            "There are %zu variables, and at most %d are tried at once. Name some with the option \"only\".", count,
            MOST_CANDIDATES);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    for (size_t i = 0; i < count; i++) {
        const json_t *chosen = json_array_get(only, i);
        int position = chosen ? exposure_require(variables, json_get_text(chosen, "variable", ""), error) : (int)i;
        if (position < 0)
            return NULL;
        candidate made = candidate_of(about, json_array_get(variables, (size_t)position), chosen, reach);
        const char *reason = json_get_text(json_array_get(variables, (size_t)position), "left_out", "");
        if (g_str_equal(reason, "compile_time"))
            made.left_out = "compile_time";
        else if (*reason && !chosen)
            made.left_out = "written";
        else if (fabs(made.initial) > MOST_STEPS)
            made.left_out = "too_large";
        g_array_append_val(candidates, made);
        if (!made.left_out && (made.initial < made.floor || made.initial > made.ceiling))
            return fail_null(error, ERROR_INPUT, "\"%s\" is %s, which is not between its limits.", made.variable,
                             number_text(made.initial).text);
    }
    return g_steal_pointer(&candidates);
}

void candidates_leave_out(GArray *candidates, const json_t *moved, const char *reason)
{
    for (guint i = 0; i < candidates->len; i++) {
        candidate *each = &g_array_index(candidates, candidate, i);
        if (!each->left_out && json_object_get(moved, each->variable))
            each->left_out = reason;
    }
}

static bool is_counted_in(const char *variable, const bundle_file *file)
{
    const char *last_part = strrchr(variable, '.') ? strrchr(variable, '.') + 1 : variable;
    g_autofree char *name = g_regex_escape_string(last_part, -1);
    g_autofree char *pattern = g_strdup_printf(
        "\\b(%s)(?:\\+\\+|--|\\s*[-+]=|\\s*=\\s*[\\w.]*\\b\\1\\s*[-+])|(?:\\+\\+|--)[\\w.]*\\b%s\\b", name, name);
    g_autofree char *text = text_decode(file->bytes, NULL);
    return text && g_regex_match_simple(pattern, text, 0, 0);
}

void candidates_leave_out_counters(GArray *candidates, const bundle *files)
{
    for (guint i = 0; i < candidates->len; i++) {
        candidate *each = &g_array_index(candidates, candidate, i);
        for (guint j = 0; j < files->files->len && !each->left_out; j++)
            if (each->type == PARAMETER_INT && each->initial == 0 &&
                is_counted_in(each->variable, bundle_file_at(files, j)))
                each->left_out = "written";
    }
}

static json_t *parameter_to_json(const candidate *found)
{
    json_auto_t *names = found->choices ? json_array() : NULL;
    double position = found->initial;
    for (size_t i = 0; i < json_array_size(found->choices); i++) {
        json_array_append(names, json_object_get(json_array_get(found->choices, i), "name"));
        if (candidate_choice(found, i) == found->initial)
            position = (double)i;
    }
    json_t *initial = setting_to_json(&(parameter){.type = found->type, .choices = names}, position);
    return json_pack("{s:s, s:s, s:s, s:O, s:O, s:o, s:O*, s:O*, s:O, s:O, s:O}", "name", found->name, "variable",
                     found->variable, "type", TYPE_NAMES[found->type], "min", json_object_get(found->ends[0], "value"),
                     "max", json_object_get(found->ends[1], "value"), "default", initial, "choices", names, "kept",
                     found->lost_choices ? names : NULL, "needs", found->context, "low", found->ends[0], "high",
                     found->ends[1]);
}

json_t *candidates_to_json(const GArray *candidates)
{
    json_t *parameters = json_array();
    json_t *left_out = json_array();
    for (guint i = 0; i < candidates->len; i++) {
        const candidate *each = &g_array_index(candidates, candidate, i);
        if (each->left_out)
            json_array_append_new(left_out, json_pack("{s:s, s:s}", "name", each->variable, "reason", each->left_out));
        else if (each->ends[1])
            json_array_append_new(parameters, parameter_to_json(each));
    }
    g_autofree char *expose = exposure_to_text(parameters, NULL);
    return json_pack("{s:o, s:o, s:s?}", "parameters", parameters, "left_out", left_out, "expose", expose);
}
