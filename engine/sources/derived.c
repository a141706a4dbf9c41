#include "sources/derived.h"

#include "base/error.h"
#include "base/names.h"

#include <string.h>

enum { MOST_FORMULAS = 32 };

typedef struct term {
    double weight;
    int metric; /* -1 for a constant */
} term;

typedef struct formula {
    GArray *terms;
    bool is_logistic;
} formula;

/* "- 2 * density", "density" or "+ 0.3" */
static bool parse_term(char *text, const GPtrArray *metrics, term *parsed, GError **error)
{
    double sign = *g_strstrip(text) == '-' ? -1 : 1;
    char *rest = g_strchug(text + (*text == '-' || *text == '+'));
    char *end;
    double number = g_ascii_strtod(rest, &end);
    const char *after = end + strspn(end, " ");
    bool has_number = end != rest && isfinite(number) && (!*after || *after == '*');
    *parsed = (term){sign * (has_number ? number : 1), -1};
    if (has_number && !*after)
        return true;
    parsed->metric = names_require(has_number ? after + 1 + strspn(after + 1, " ") : rest, metrics, "metric", error);
    if (parsed->metric < 0)
        g_prefix_error(error, "A formula is a weighted sum, with spaces round each + and -. ");
    return parsed->metric >= 0;
}

static bool add_formula(source *source, const char *text, GPtrArray *metrics, GError **error)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\s*([^=]+?)\\s*=\\s*(?|(logistic)\\((.*)\\)|()(.*\\S))\\s*$", text, 0, 0);
    if (g_strv_length(parts) < 4)
        return fail(error, ERROR_INPUT, "\"%.60s\" is not a formula such as: roomy = 2 * openness - density", text);
    formula parsed = {g_array_new(false, false, sizeof(term)), *parts[2] != '\0'};
    g_array_append_val(source->derived_metrics, parsed);
    g_auto(GStrv) terms = g_regex_split_simple("(?<![\\s*])\\s+(?=[+-]\\s)", parts[3], 0, 0);
    for (char **each = terms; *each; each++) {
        term next;
        if (!parse_term(*each, metrics, &next, error))
            return false;
        g_array_append_val(parsed.terms, next);
    }
    description_add_metric(source->description,
                           &(metric){parts[1], text, parsed.is_logistic ? 0 : NAN, parsed.is_logistic ? 1 : NAN, true});
    g_ptr_array_add(metrics, g_strdup(parts[1]));
    return true;
}

bool derived_describe(source *source, const char *formulas, GError **error)
{
    const json_t *described = json_object_get(source->description, "metrics");
    g_autoptr(GPtrArray) metrics = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < json_array_size(described); i++)
        g_ptr_array_add(metrics, g_strdup(json_get_text(json_array_get(described, i), "name", "")));
    source->first_derived = metrics->len;
    source->derived_metrics = g_array_new(false, false, sizeof(formula));
    g_auto(GStrv) each = g_regex_split_simple("(?<!share_);", formulas, 0, 0);
    if (g_strv_length(each) > MOST_FORMULAS)
        return fail(error, ERROR_TOO_LARGE, "A source may have at most %d derived metrics.", MOST_FORMULAS);
    for (char **text = each; *text; text++)
        if (*g_strstrip(*text) && !add_formula(source, *text, metrics, error))
            return false;
    return true;
}

double derived_measure(made_row *row, rf_sample *sample, size_t index)
{
    const formula *chosen = &g_array_index(row->source->derived_metrics, formula, index);
    double sum = 0;
    for (guint i = 0; i < chosen->terms->len; i++) {
        term each = g_array_index(chosen->terms, term, i);
        sum += each.weight * (each.metric < 0 ? 1 : source_measure(row, sample, (size_t)each.metric));
    }
    return chosen->is_logistic ? 1 / (1 + exp(-sum)) : sum;
}
