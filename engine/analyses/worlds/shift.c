/* shift: Generative Shift Analysis. How each place of a world was changed by a stage of a pipeline. */
#include "analyses/printing.h"
#include "analyses/worlds/change.h"
#include "base/error.h"

/* A place at the edge of the area may be paired with one just outside it. */
enum { PAIRING_MARGIN = 2 };

static const option OPTIONS[] = {
    {"top", OPTION_INTEGER, "How many of the largest shifts to list.", "10", 0, 200},
    {"spacing", OPTION_NUMBER, "How many blocks apart the listed places are, at least.", "12", 0, 4096},
    {"axes", OPTION_NAMES, "The two components or metrics that shift is measured in.", "pc1,pc2", .max = 2},
    ISOVIST_OPTIONS,
    {NULL},
};

typedef struct plan {
    GPtrArray *sites; /* the base first */
    GPtrArray *pairs; /* a GArray of pair for each of the others */
    space space;
    size_t axes[2];
} plan;

static void clear_plan(plan *plan)
{
    g_clear_pointer(&plan->sites, g_ptr_array_unref);
    g_clear_pointer(&plan->pairs, g_ptr_array_unref);
    space_clear(&plan->space);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(plan, clear_plan)

static bool make_plan(plan *plan, const study *study, GError **error)
{
    plan->sites = sites_list(study, json_object_get(study->subjects[0]->about->json, "stages"), error);
    if (!plan->sites || !space_plan(&plan->space, study, plan->sites, error))
        return false;
    if (plan->sites->len < 2)
        return fail(error, ERROR_USAGE, "shift needs a base world and a changed one, or two stages of a generator.");
    const json_t *axes = json_object_get(study->options, "axes");
    for (size_t i = 0; i < json_array_size(axes); i++) {
        int found = space_find_dimension(json_string_value(json_array_get(axes, i)), error);
        if (found < 0)
            return false;
        plan->axes[i] = (size_t)found;
    }
    return (json_array_size(axes) == 2 && plan->axes[0] != plan->axes[1]) ||
           fail(error, ERROR_USAGE, "\"axes\" must name two different metrics or components.");
}

static bool check(const study *study, GError **error)
{
    g_auto(plan) plan = {0};
    return make_plan(&plan, study, error);
}

static bool open_sites(const plan *plan, const study *study, GError **error)
{
    json_auto_t *common = sites_common_ground(study, plan->sites, error);
    if (!common)
        return false;
    json_auto_t *cropping = json_pack("{s:O}", "within", common);
    for (guint i = 0; i < plan->sites->len; i++)
        if (!site_open(plan->sites->pdata[i], study, cropping, PAIRING_MARGIN, error) ||
            !site_list_places(plan->sites->pdata[i], study, error))
            return false;
    return true;
}

/* All places are paired before any are picked, so that a fraction never parts a pair. */
static GArray *pick_pairs(const site *base, const site *changed, const selection *selection)
{
    GArray *pairs = pair_places(base->places, changed->places);
    guint kept = 0;
    for (guint i = 0; i < pairs->len; i++) {
        pair each = g_array_index(pairs, pair, i);
        if (selection_holds(selection,
                            each.before == NO_PLACE ? site_place(changed, each.after) : site_place(base, each.before)))
            g_array_index(pairs, pair, kept++) = each;
    }
    return g_array_set_size(pairs, kept);
}

static guint *side_of(GArray *pairs, guint index, bool is_after)
{
    return is_after ? &g_array_index(pairs, pair, index).after : &g_array_index(pairs, pair, index).before;
}

/* Chooses the rows that one side of the pairs names, and renumbers that side as the measured table will be. */
static void choose_rows(site *site, GArray *pairs, bool is_after)
{
    g_autofree guint *slots = g_new0(guint, site->places->len);
    for (guint i = 0; i < pairs->len; i++)
        if (*side_of(pairs, i, is_after) != NO_PLACE)
            slots[*side_of(pairs, i, is_after)] = true;
    g_clear_pointer(&site->chosen, g_array_unref);
    site->chosen = g_array_new(false, false, sizeof(guint));
    for (guint row = 0; row < site->places->len; row++)
        if (slots[row]) {
            slots[row] = site->chosen->len;
            g_array_append_val(site->chosen, row);
        }
    for (guint i = 0; i < pairs->len; i++)
        if (*side_of(pairs, i, is_after) != NO_PLACE)
            *side_of(pairs, i, is_after) = slots[*side_of(pairs, i, is_after)];
}

static bool has_a_whole_pair(const GArray *pairs)
{
    for (guint i = 0; i < pairs->len; i++)
        if (g_array_index(pairs, pair, i).before != NO_PLACE && g_array_index(pairs, pair, i).after != NO_PLACE)
            return true;
    return false;
}

static bool pair_sites(plan *plan, const study *study, GError **error)
{
    selection selection;
    if (!selection_of(study, &selection, error))
        return false;
    site *base = plan->sites->pdata[0];
    plan->pairs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    bool any_paired = false;
    for (guint i = 1; i < plan->sites->len; i++) {
        GArray *pairs = pick_pairs(base, plan->sites->pdata[i], &selection);
        g_ptr_array_add(plan->pairs, pairs);
        choose_rows(base, pairs, false);
        choose_rows(plan->sites->pdata[i], pairs, true);
        any_paired = any_paired || has_a_whole_pair(pairs);
    }
    return any_paired || fail(error, ERROR_INPUT,
                              "The worlds' places do not overlap: none that was chosen in %s is within 2 cells of one "
                              "in a changed world.",
                              base->name);
}

static int largest_shift_first(const void *one, const void *other)
{
    double first = json_get_number(*(json_t *const *)one, "shift", 0);
    double second = json_get_number(*(json_t *const *)other, "shift", 0);
    return (first < second) - (first > second);
}

static json_t *top_of_all(const json_t *worlds, size_t wanted)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(worlds); i++) {
        const json_t *own = json_object_get(json_array_get(worlds, i), "top");
        for (size_t rank = 0; rank < json_array_size(own); rank++)
            g_ptr_array_add(places, json_array_get(own, rank));
    }
    g_ptr_array_sort(places, largest_shift_first);
    json_t *top = json_array();
    for (guint i = 0; i < MIN(places->len, wanted); i++)
        json_array_append(top, places->pdata[i]);
    return top;
}

/* Standardising makes as much of a metric that barely varies as of any other. */
static void remark_on_steady_metrics(const plan *plan, const study *study)
{
    static const double STEADY_SHARE = 0.01;
    const pca *fitted = plan->space.pca;
    for (size_t i = 0; i < json_array_size(fitted->names); i++)
        if (fitted->deviation[i] > 0 && fitted->deviation[i] < STEADY_SHARE * fabs(fitted->mean[i]))
            study_remark(study,
                         "\"%s\" varies by under 1%% of its mean, so a small change in it makes a large shift. The "
                         "option \"metrics\" can leave it out.",
                         json_string_value(json_array_get(fitted->names, i)));
}

static json_t *conclude(const plan *plan, const study *study, GError **error)
{
    const site *base = plan->sites->pdata[0];
    json_auto_t *worlds = json_array();
    for (guint i = 0; i < plan->pairs->len; i++) {
        change change = {&plan->space, plan->axes, base, plan->sites->pdata[i + 1], plan->pairs->pdata[i]};
        if (!change_show(&change, study, error))
            return NULL;
        json_array_append_new(worlds, change_summarise(&change, study, i));
    }
    if (!space_show_places(&plan->space, base, study, error))
        return NULL;
    remark_on_steady_metrics(plan, study);
    json_t *deviations = json_object();
    for (size_t i = 0; i < ISOVIST_METRICS; i++)
        json_object_set_new(deviations, space_dimension(i)->name, json_measure(plan->space.units[i]));
    return json_pack("{s:{s:s, s:i, s:I}, s:[s, s], s:O, s:o, s:o, s:o}", "base", "name", base->name, "table",
                     (int)plan->pairs->len, "places", (json_int_t)base->measured->rows, "axes",
                     space_dimension(plan->axes[0])->name, space_dimension(plan->axes[1])->name, "worlds", worlds,
                     "top", top_of_all(worlds, (size_t)json_get_integer(study->options, "top", 0)), "sd", deviations,
                     "pca", space_to_json(&plan->space, study, plan->sites));
}

static json_t *run(const study *study, GError **error)
{
    g_auto(plan) plan = {0};
    bool is_measured = make_plan(&plan, study, error) && open_sites(&plan, study, error) &&
                       pair_sites(&plan, study, error) && sites_measure(plan.sites, study, TABLE_WORKING, error);
    return is_measured && space_fit(&plan.space, plan.sites, error) ? conclude(&plan, study, error) : NULL;
}

static void print(const json_t *result, GString *text)
{
    g_autofree char *axes = print_value(json_object_get(result, "axes"));
    g_string_append_printf(text, "Shift from %s, in %s\n\n", json_get_text(json_object_get(result, "base"), "name", ""),
                           axes);
    print_table(text, json_object_get(result, "worlds"),
                (const char *const[]){"name", "mean_shift", "median_shift", "paired", "appeared", "vanished", NULL});
    if (json_array_size(json_object_get(result, "top")) > 0)
        print_table(g_string_append(text, "\nThe largest shifts:\n"), json_object_get(result, "top"),
                    (const char *const[]){"shift", "x", "y", "z", "world", "moved_most", NULL});
    space_print(json_object_get(result, "pca"), text);
}

const analysis SHIFT_ANALYSIS = {
    .name = "shift",
    .summary = "Measure how each place changed between a base world and others, or between a generator's stages.",
    .reading = "Each arrow runs from how a place looked before to how it looks after: the longer it is, the more that "
               "place changed.",
    .min_sources = 1,
    .max_sources = MAX_SUBJECTS,
    .options = OPTIONS,
    .samples = true,
    .contrasts = true,
    .check = check,
    .run = run,
    .print = print,
};
