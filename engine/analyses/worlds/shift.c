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

typedef struct world_comparison {
    GPtrArray *worlds; /* the base first */
    GPtrArray *pairs;  /* a GArray of pair for each of the others */
    space space;
    size_t axes[2];
} world_comparison;

static void clear_comparison(world_comparison *comparison)
{
    g_clear_pointer(&comparison->worlds, g_ptr_array_unref);
    g_clear_pointer(&comparison->pairs, g_ptr_array_unref);
    space_clear(&comparison->space);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(world_comparison, clear_comparison)

static bool begin_comparison(world_comparison *comparison, const study *study, GError **error)
{
    comparison->worlds = worlds_list(study, json_object_get(study->sources[0]->about->json, "stages"), error);
    if (!comparison->worlds || !space_plan(&comparison->space, study, comparison->worlds, error))
        return false;
    if (comparison->worlds->len < 2)
        return fail(error, ERROR_USAGE, "shift needs a base world and a changed one, or two stages of a generator.");
    const json_t *axes = json_object_get(study->options, "axes");
    for (size_t i = 0; i < json_array_size(axes); i++) {
        int found = space_find_dimension(json_string_value(json_array_get(axes, i)), error);
        if (found < 0)
            return false;
        comparison->axes[i] = (size_t)found;
    }
    return (json_array_size(axes) == 2 && comparison->axes[0] != comparison->axes[1]) ||
           fail(error, ERROR_USAGE, "\"axes\" must name two different metrics or components.");
}

static bool check(const study *study, GError **error)
{
    g_auto(world_comparison) comparison = {0};
    return begin_comparison(&comparison, study, error);
}

static bool open_worlds(const world_comparison *comparison, const study *study, GError **error)
{
    json_auto_t *common = worlds_common_ground(study, comparison->worlds, error);
    if (!common)
        return false;
    json_auto_t *cropping = json_pack("{s:O}", "within", common);
    for (guint i = 0; i < comparison->worlds->len; i++)
        if (!study_world_open(comparison->worlds->pdata[i], study, cropping, PAIRING_MARGIN, error) ||
            !study_world_list_places(comparison->worlds->pdata[i], study, error))
            return false;
    return true;
}

/* All places are paired before any are picked, so that a fraction never parts a pair. */
static GArray *pick_pairs(const study_world *base, const study_world *changed, const selection *selection)
{
    GArray *pairs = pair_places(base->places, changed->places);
    guint kept = 0;
    for (guint i = 0; i < pairs->len; i++) {
        pair each = g_array_index(pairs, pair, i);
        if (selection_holds(selection, each.before == NO_PLACE ? study_world_place(changed, each.after)
                                                               : study_world_place(base, each.before)))
            g_array_index(pairs, pair, kept++) = each;
    }
    return g_array_set_size(pairs, kept);
}

static guint *side_of(GArray *pairs, guint index, bool is_after)
{
    return is_after ? &g_array_index(pairs, pair, index).after : &g_array_index(pairs, pair, index).before;
}

/* Chooses the rows that one side of the pairs names, and renumbers that side as the measured rows will be. */
static void choose_rows(study_world *world, GArray *pairs, bool is_after)
{
    g_autofree guint *slots = g_new0(guint, world->places->len);
    for (guint i = 0; i < pairs->len; i++)
        if (*side_of(pairs, i, is_after) != NO_PLACE)
            slots[*side_of(pairs, i, is_after)] = true;
    g_clear_pointer(&world->chosen, g_array_unref);
    world->chosen = g_array_new(false, false, sizeof(guint));
    for (guint row = 0; row < world->places->len; row++)
        if (slots[row]) {
            slots[row] = world->chosen->len;
            g_array_append_val(world->chosen, row);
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

static bool pair_worlds(world_comparison *comparison, const study *study, GError **error)
{
    selection selection;
    if (!selection_of(study, &selection, error))
        return false;
    study_world *base = comparison->worlds->pdata[0];
    comparison->pairs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    bool any_paired = false;
    for (guint i = 1; i < comparison->worlds->len; i++) {
        GArray *pairs = pick_pairs(base, comparison->worlds->pdata[i], &selection);
        g_ptr_array_add(comparison->pairs, pairs);
        choose_rows(base, pairs, false);
        choose_rows(comparison->worlds->pdata[i], pairs, true);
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

static json_t *top_of_all(const json_t *summaries, size_t wanted)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(summaries); i++) {
        const json_t *own = json_object_get(json_array_get(summaries, i), "top");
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
static void remark_on_steady_metrics(const world_comparison *comparison, const study *study)
{
    static const double STEADY_SHARE = 0.01;
    const pca *fitted = comparison->space.pca;
    for (size_t i = 0; i < json_array_size(fitted->names); i++)
        if (fitted->deviation[i] > 0 && fitted->deviation[i] < STEADY_SHARE * fabs(fitted->mean[i]))
            study_remark(study,
                         "\"%s\" varies by under 1%% of its mean, so a small change in it makes a large shift. The "
                         "option \"metrics\" can leave it out.",
                         json_string_value(json_array_get(fitted->names, i)));
}

static json_t *conclude(const world_comparison *comparison, const study *study, GError **error)
{
    const study_world *base = comparison->worlds->pdata[0];
    json_auto_t *summaries = json_array();
    for (guint i = 0; i < comparison->pairs->len; i++) {
        change change = {&comparison->space, comparison->axes, base, comparison->worlds->pdata[i + 1],
                         comparison->pairs->pdata[i]};
        if (!change_show(&change, study, error))
            return NULL;
        json_array_append_new(summaries, change_summarise(&change, study, i));
    }
    if (!space_show_places(&comparison->space, base, study, error) || !worlds_check(comparison->worlds, error))
        return NULL;
    remark_on_steady_metrics(comparison, study);
    json_t *deviations = json_object();
    for (size_t i = 0; i < ISOVIST_METRICS; i++)
        json_object_set_new(deviations, space_dimension(i)->name, json_measure(comparison->space.units[i]));
    return json_pack("{s:{s:s, s:i, s:I}, s:[s, s], s:O, s:o, s:o, s:o}", "base", "name", base->name, "table",
                     (int)comparison->pairs->len, "places", (json_int_t)spool_rows(base->measured), "axes",
                     space_dimension(comparison->axes[0])->name, space_dimension(comparison->axes[1])->name, "worlds",
                     summaries, "top", top_of_all(summaries, (size_t)json_get_integer(study->options, "top", 0)), "sd",
                     deviations, "pca", space_to_json(&comparison->space, study, comparison->worlds));
}

static json_t *run(const study *study, GError **error)
{
    g_auto(world_comparison) comparison = {0};
    bool is_measured = begin_comparison(&comparison, study, error) && open_worlds(&comparison, study, error) &&
                       pair_worlds(&comparison, study, error) &&
                       worlds_measure(comparison.worlds, study, TABLE_WORKING, error);
    return is_measured && space_fit(&comparison.space, comparison.worlds, error) ? conclude(&comparison, study, error)
                                                                                 : NULL;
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
    .max_sources = MAX_SOURCES,
    .options = OPTIONS,
    .samples = true,
    .contrasts = true,
    .check = check,
    .run = run,
    .print = print,
};
