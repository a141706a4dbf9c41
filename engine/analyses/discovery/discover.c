/* discover: the unannotated variables that change a generator's output, and safe bounds for each. */
#include "analyses/analysis.h"
#include "analyses/discovery/array_checks.h"
#include "analyses/discovery/candidates.h"
#include "analyses/discovery/pairs.h"
#include "analyses/printing.h"
#include "base/error.h"
#include "model/exposure.h"

static const option OPTIONS[] = {
    {"only", OPTION_TEXT, "Try just these variables, within these limits: \"chance:0:1, rounds=steps, mirrored\".",
     .max = 20000},
    {"seeds", OPTION_INTEGER, "How many seeds each value is tried on.", "8", 1, 200},
    {"effort", OPTION_NUMBER,
     "How many seconds each bound may take to try on up to 6,000 seeds; ten times that near a failure.", "0.5", 0,
     3600},
    {"reach", OPTION_NUMBER, "How many times its default a variable may be taken to.", "16", 2, 1e6},
    {"timeout", OPTION_NUMBER, "How many seconds one sample may take at the defaults.", "10", 0.01, 3600},
    {NULL},
};

enum { CLOSER_SEEDS = 200 };

typedef struct search {
    prober prober;
    GArray *candidates;
    const json_t *context; /* of the round in hand, and what it gives alone */
    outcome usual;
} search;

static bool is_open(const candidate *candidate)
{
    return !candidate->left_out && !candidate->context;
}

static guint count_open(const search *search)
{
    guint open = 0;
    for (guint i = 0; i < search->candidates->len; i++)
        open += is_open(&g_array_index(search->candidates, candidate, i));
    return open;
}

static void look_for_effect(void *each, void *context)
{
    search *search = context;
    if (is_open(each) && !json_object_get(search->context, ((candidate *)each)->variable))
        candidate_find_effect(each, &search->prober, search->context, &search->usual);
}

static void look_for_bounds(void *data, void *context)
{
    candidate *each = data;
    if (!each->left_out && each->context && !each->ends[0])
        candidate_find_bounds(each, &((search *)context)->prober);
}

/* Moving many open candidates together shows, in a few probes, whether any is worth trying alone. The first two turns
 * move them all, and the next two send neighbours opposite ways, in case only their difference matters. One may mask
 * another, so later turns move those whose numbers have, or lack, one bit: any two are parted by some bit. */
static bool any_might_matter(search *search)
{
    guint open = count_open(search);
    for (guint turn = 0; turn < 4 + (open > 1 ? 2 * g_bit_storage(open - 1) : 0); turn++) {
        json_auto_t *values = json_deep_copy(search->context);
        for (guint i = 0, number = 0; i < search->candidates->len; i++) {
            const candidate *each = &g_array_index(search->candidates, candidate, i);
            if (!is_open(each))
                continue;
            bool is_low = turn < 4 ? (turn + (turn < 2 ? 0 : number)) % 2 : each->initial == 1;
            if (turn < 4 || (number >> (turn / 2 - 2) & 1) == turn % 2)
                json_object_set_new(values, each->variable,
                                    json_measure(candidate_nudged(each, is_low ? SIDE_LOW : SIDE_HIGH, 1)));
            number++;
        }
        if (json_equal(values, search->context))
            continue;
        outcome together = prober_try(&search->prober, values, PROBE_PLAIN, NULL);
        if (!outcomes_match(&together, &search->usual))
            return true;
    }
    return false;
}

/* Adds to `contexts` one more value on top of `base`, in case it switches other variables on. */
static void add_context(json_t *contexts, const json_t *base, const char *name, double value)
{
    json_auto_t *context = base ? json_deep_copy(base) : json_object();
    json_object_set_new(context, name, json_measure(value));
    for (size_t i = 0; i < json_array_size(contexts); i++)
        if (json_equal(json_array_get(contexts, i), context))
            return;
    json_array_append(contexts, context);
}

/* A flag that was set only on a guess is left as it was, so that it can now be found in its turn. */
static void add_contexts_of(const search *search, json_t *contexts, const candidate *found)
{
    json_auto_t *base = json_deep_copy(found->context);
    for (guint i = 0; i < search->candidates->len; i++)
        if (is_open(&g_array_index(search->candidates, candidate, i)))
            json_object_del(base, g_array_index(search->candidates, candidate, i).variable);
    const double values[] = {found->witness, candidate_end(found, 1), candidate_end(found, 0)};
    for (size_t i = 0; i < (found->choices ? json_array_size(found->choices) : G_N_ELEMENTS(values)); i++) {
        double value = found->choices ? candidate_choice(found, i) : values[i];
        if (value != found->initial)
            add_context(contexts, base, found->variable, value);
    }
}

static void try_context(search *search, json_t *contexts, size_t index)
{
    if (count_open(search) == 0)
        return;
    search->context = json_array_get(contexts, index);
    search->usual = prober_try(&search->prober, search->context, PROBE_PLAIN, NULL);
    if (search->usual.verdict != VERDICT_FINE || (index > 0 && !any_might_matter(search)))
        return;
    for_each_at_once(search->candidates, look_for_effect, search);
    for (guint i = 0; i < search->candidates->len; i++)
        candidates_leave_out(search->candidates, g_array_index(search->candidates, candidate, i).moved, "derived");
    for_each_at_once(search->candidates, look_for_bounds, search);
    for (guint i = 0; i < search->candidates->len; i++) {
        const candidate *each = &g_array_index(search->candidates, candidate, i);
        if (each->context && !each->left_out)
            add_contexts_of(search, contexts, each);
    }
    json_auto_t *so_far = candidates_to_json(search->candidates);
    search->prober.sampler->report(search->prober.sampler, so_far);
}

/* A variable may matter only to a rare sample, as the size of a rare treasure does. */
static void look_closer(search *search)
{
    prober *prober = &search->prober;
    int usual_seeds = prober->seeds;
    prober->seeds = MIN(prober_fine_seeds(prober, prober->usual_seconds), MAX(CLOSER_SEEDS, usual_seeds));
    json_auto_t *contexts = json_pack("[{}, {}]");
    if (prober->seeds > usual_seeds)
        try_context(search, contexts, 1);
    if (count_open(search) > 0)
        sampler_remark(prober->sampler,
                       "Having no effect means changing none of %d samples. The option \"seeds\" tries more.",
                       prober->seeds);
    prober->seeds = usual_seeds;
}

static void try_all_contexts(search *search)
{
    json_auto_t *contexts = json_pack("[{}]");
    const description *about = search->prober.source->about;
    for (size_t i = 0; i < about->parameter_count; i++) {
        const parameter *declared = &about->parameters[i];
        if (declared->held)
            continue;
        add_context(contexts, NULL, declared->name, declared->max);
        add_context(contexts, NULL, declared->name, declared->min);
        for (size_t j = 1; j + 1 < json_array_size(declared->choices); j++)
            add_context(contexts, NULL, declared->name, (double)j);
    }
    size_t tried = 0;
    for (; tried < json_array_size(contexts); tried++)
        try_context(search, contexts, tried);
    /* Two flags may do nothing until both are set. */
    for (guint i = 0; i < search->candidates->len; i++) {
        const candidate *each = &g_array_index(search->candidates, candidate, i);
        bool may_be_flag =
            each->type == PARAMETER_BOOL || (each->type == PARAMETER_INT && each->floor <= 0 && each->ceiling >= 1 &&
                                             (each->initial == 0 || each->initial == 1));
        if (is_open(each) && may_be_flag)
            add_context(contexts, NULL, each->variable, 1 - each->initial);
    }
    for (; tried < json_array_size(contexts); tried++)
        try_context(search, contexts, tried);
    look_closer(search);
    for (guint i = 0; i < search->candidates->len; i++)
        if (is_open(&g_array_index(search->candidates, candidate, i)))
            g_array_index(search->candidates, candidate, i).left_out = "no_effect";
}

static bool check_confirmed(const GArray *candidates, const json_t *only, GError **error)
{
    g_autoptr(GString) names = g_string_new("");
    bool are_confirmed = json_array_size(only) > 0;
    for (guint i = 0; i < candidates->len; i++) {
        const candidate *each = &g_array_index(candidates, candidate, i);
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", each->variable);
        are_confirmed = are_confirmed && (each->type == PARAMETER_BOOL || each->type == PARAMETER_CHOICE ||
                                          json_is_number(json_object_get(json_array_get(only, i), "min")));
    }
    return are_confirmed ||
           fail(error, ERROR_INPUT,
                "This generator runs where a probe cannot have a process of its own, so a bad value could hang it. "
                "Name the fields to try, each with limits that you know are safe, in the option \"only\", as "
                "NAME:MIN:MAX. The fields are: %s.",
                names->str);
}

static void remark_on_thin_sweeps(const GArray *candidates, sampler *sampler)
{
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < candidates->len; i++) {
        const candidate *each = &g_array_index(candidates, candidate, i);
        if (!each->left_out && each->is_thinly_swept)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", each->name);
    }
    if (names->len > 0)
        sampler_remark(sampler,
                       "Samples are slow, so few values were tried between the bounds of %s, and another may fail. The "
                       "option \"effort\" allows more.",
                       names->str);
}

static void remark_on_few_seeds(const GArray *candidates, sampler *sampler)
{
    g_autoptr(GString) names = g_string_new("");
    gint64 fewest = STRESS_SEEDS;
    for (guint i = 0; i < candidates->len; i++) {
        const candidate *each = &g_array_index(candidates, candidate, i);
        gint64 seeds = MIN(json_get_integer(each->ends[0], "seeds", STRESS_SEEDS),
                           json_get_integer(each->ends[1], "seeds", STRESS_SEEDS));
        if (each->left_out || seeds >= STRESS_SEEDS)
            continue;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", each->name);
        fewest = MIN(fewest, seeds);
    }
    if (names->len > 0)
        sampler_remark(
            sampler,
            "Some bounds were tried on fewer than 6,000 seeds, and as few as %ld, so a rare failure may have "
            "been missed: those of %s. The option \"effort\" allows more.",
            fewest, names->str);
}

static json_t *search_through(const study *study, const study_source *source, const json_t *listed, GError **error)
{
    json_auto_t *only = exposure_parse(json_get_text(study->options, "only", ""), error);
    g_autoptr(GArray) candidates = only ? candidates_new(source->about, json_object_get(listed, "variables"), only,
                                                         json_get_number(study->options, "reach", 0), error)
                                        : NULL;
    if (!candidates || (json_get_flag(listed, "in_editor") && !check_confirmed(candidates, only, error)))
        return NULL;
    search search = {{study->sampler, source, (int)json_get_integer(study->options, "seeds", 0),
                      json_get_number(study->options, "effort", 0)},
                     candidates};
    json_auto_t *usual = prober_begin(&search.prober, json_get_number(study->options, "timeout", 0), error);
    if (!usual)
        return NULL;
    candidates_leave_out(candidates, json_object_get(usual, "moved"), "written");
    if (json_array_size(only) == 0)
        candidates_leave_out_counters(candidates, source->files);
    try_all_contexts(&search);
    remark_on_thin_sweeps(candidates, study->sampler);
    remark_on_few_seeds(candidates, study->sampler);
    json_auto_t *together = search.prober.end ? NULL : pairs_that_fail(candidates, &search.prober);
    if (search.prober.end) {
        g_propagate_error(error, search.prober.end);
        return NULL;
    }
    json_t *result = candidates_to_json(candidates);
    json_object_set(result, "together", together);
    json_object_set_new(result, "probes", json_integer(search.prober.probes));
    json_copy_member(result, usual, "picture");
    return result;
}

/* What was accepted before is looked for again, so the search is of the source as it was written. */
static json_t *run(const study *study, GError **error)
{
    sampler *sampler = study->sampler;
    g_autoptr(bundle) bare = exposure_of_everything(study->sources[0]->files);
    const study_source *source = sampler->open(sampler, study->sources[0]->name, bare, error);
    json_auto_t *listed =
        source ? sampler->call(sampler, source, &(source_request){"variables", .fresh = true}, error) : NULL;
    return listed ? search_through(study, with_array_checks(sampler, source), listed, error) : NULL;
}

static json_t *in_words(const char *code)
{
    g_autofree char *words = g_strdelimit(g_strdup(code), "_", ' ');
    return json_string(words);
}

static void print(const json_t *result, GString *text)
{
    json_auto_t *lines = json_deep_copy(json_object_get(result, "parameters"));
    json_auto_t *left_out = json_deep_copy(json_object_get(result, "left_out"));
    size_t index;
    json_t *line;
    json_array_foreach(lines, index, line) {
        const json_t *choices = json_object_get(line, "choices");
        if (choices)
            json_object_update_new(line, json_pack("{s:O, s:O}", "min", json_array_get(choices, 0), "max",
                                                   json_array_get(choices, json_array_size(choices) - 1)));
        g_autoptr(GString) needs = g_string_new("");
        print_assignments(needs, json_object_get(line, "needs"));
        json_object_update_new(
            line, json_pack("{s:o, s:o, s:s}", "below",
                            in_words(json_get_text(json_object_get(line, "low"), "stop", "")), "above",
                            in_words(json_get_text(json_object_get(line, "high"), "stop", "")), "needs", needs->str));
    }
    json_array_foreach(left_out, index, line)
        json_object_set_new(line, "reason", in_words(json_get_text(line, "reason", "")));
    if (json_array_size(lines) == 0) {
        g_string_append(text, "No variable or named constant was found that changes the output. A number that is\n"
                              "written straight into an expression or a call is not looked at: give it a name.\n");
    } else {
        print_table(text, lines,
                    (const char *const[]){"name", "type", "default", "min", "below", "max", "above", "needs", NULL});
        g_string_append_printf(text, "\nTo use them, add to any command: --expose '%s'\n",
                               json_get_text(result, "expose", ""));
    }
    if (json_array_size(left_out) > 0)
        print_table(g_string_append(text, "\nLeft out\n"), left_out, (const char *const[]){"name", "reason", NULL});
}

const analysis DISCOVER_ANALYSIS = {
    .name = "discover",
    .summary = "Find the unannotated variables that change a generator's output, and safe bounds for each.",
    .reading = "Each bound still makes a difference, and worked on many seeds with the other variables left alone.",
    .min_sources = 1,
    .max_sources = 1,
    .options = OPTIONS,
    .run = run,
    .print = print,
};
