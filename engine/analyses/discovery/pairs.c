#include "analyses/discovery/pairs.h"

#include "analyses/printing.h"

#include <math.h>

enum { MOST_PAIRS = 300, MOST_NAMED = 4 };

typedef struct end {
    const candidate *candidate;
    int which; /* 0 for the low end, and 1 for the high */
} end;

typedef struct pair {
    end ends[2];
    int risk; /* how many of the two stopped short of a failure */
    outcome outcome;
} pair;

static bool stopped_short(end end)
{
    return json_object_get(end.candidate->ends[end.which], "beyond") != NULL;
}

static int riskiest_first(const void *one, const void *other)
{
    return ((const pair *)other)->risk - ((const pair *)one)->risk;
}

static GArray *list_pairs(const GArray *candidates)
{
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(end));
    GArray *pairs = g_array_new(false, false, sizeof(pair));
    for (guint i = 0; i < 2 * candidates->len; i++) {
        end added = {&g_array_index(candidates, candidate, i / 2), (int)(i % 2)};
        if (added.candidate->left_out || candidate_end(added.candidate, added.which) == added.candidate->initial)
            continue;
        for (guint j = 0; j < ends->len; j++) {
            end earlier = g_array_index(ends, end, j);
            pair both = {{earlier, added}, stopped_short(earlier) + stopped_short(added)};
            if (earlier.candidate != added.candidate)
                g_array_append_val(pairs, both);
        }
        g_array_append_val(ends, added);
    }
    g_array_sort(pairs, riskiest_first);
    return pairs;
}

static void try_pair(void *data, void *prober)
{
    pair *tried = data;
    json_auto_t *values = json_object();
    double slowdown = 1;
    for (int i = 0; i < 2; i++) {
        json_object_update(values, tried->ends[i].candidate->context);
        slowdown *= fmax(tried->ends[i].candidate->slowdowns[tried->ends[i].which], 1);
    }
    for (int i = 0; i < 2; i++)
        json_object_set_new(values, tried->ends[i].candidate->variable,
                            json_measure(candidate_end(tried->ends[i].candidate, tried->ends[i].which)));
    tried->outcome = prober_try_slower(prober, values, slowdown);
}

static json_t *values_of(const pair *pair)
{
    json_t *values = json_object();
    for (int i = 0; i < 2; i++) {
        const candidate *each = pair->ends[i].candidate;
        json_t *value = json_object_get(each->ends[pair->ends[i].which], "value");
        const json_t *choice = json_array_get(each->choices, (size_t)json_number_value(value));
        json_object_set(values, each->name, choice ? json_object_get(choice, "name") : value);
    }
    return values;
}

static void remark_on(const json_t *failing, sampler *sampler)
{
    g_autoptr(GString) named = g_string_new("");
    for (size_t i = 0; i < MIN(json_array_size(failing), MOST_NAMED); i++)
        print_assignments(g_string_append(named, i > 0 ? "; " : ""),
                          json_object_get(json_array_get(failing, i), "values"));
    if (json_array_size(failing) > MOST_NAMED)
        g_string_append_printf(named, "; and %zu more pairs", json_array_size(failing) - MOST_NAMED);
    if (json_array_size(failing) > 0)
        sampler_remark(sampler,
                       "Some bounds are safe alone but fail together: %s. Narrow one of each pair, or some random "
                       "settings will fail.",
                       named->str);
}

json_t *pairs_that_fail(const GArray *candidates, prober *prober)
{
    g_autoptr(GArray) pairs = list_pairs(candidates);
    if (pairs->len > MOST_PAIRS) {
        sampler_remark(prober->sampler, "Of the %u pairs of bounds, only the %d likeliest to fail were tried together.",
                       pairs->len, MOST_PAIRS);
        g_array_set_size(pairs, MOST_PAIRS);
    }
    for_each_at_once(pairs, try_pair, prober);
    json_t *failing = json_array();
    for (guint i = 0; i < pairs->len; i++) {
        const pair *each = &g_array_index(pairs, pair, i);
        if (each->outcome.verdict != VERDICT_FINE)
            json_array_append_new(failing, json_pack("{s:o, s:s, s:o}", "values", values_of(each), "stop",
                                                     VERDICT_NAMES[each->outcome.verdict], "detail",
                                                     json_text(each->outcome.reason)));
    }
    remark_on(failing, prober->sampler);
    return failing;
}
