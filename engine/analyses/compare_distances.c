#include "analyses/compare_distances.h"

#include "analyses/printing.h"
#include "base/error.h"
#include "base/random.h"
#include "base/text.h"
#include "base/yield.h"
#include "stats/summary.h"

enum { MOST_PAIRS = 2000, MOST_NEIGHBOURS = 5000, PRINTED_NEIGHBOURS = 5 };

/* A step is 64 cells of the table of edits, or about as long in other work. A budget is a few seconds. */
static const double DIVERSITY_STEPS = 5e8, NEAREST_STEPS = 1e9, EDITS_A_STEP = 64, CELLS_A_STEP = 8, STEPS_A_PAIR = 8;

/* However few that leaves, one level is searched for, unless it alone would take this many budgets. */
static const double MOST_BUDGETS = 4;

typedef struct diversity {
    summary compression, edit;
    size_t longest, pairs;
} diversity;

static size_t longest_of(const GPtrArray *levels)
{
    size_t longest = 0;
    for (guint i = 0; i < levels->len; i++)
        longest = MAX(longest, ((const level_text *)levels->pdata[i])->length);
    return longest;
}

static double mean_length(const tile_sample *sample)
{
    return (double)sample->kept_length / sample->kept->len;
}

static bool add_pair(diversity *found, const level_text *first, const level_text *second, GError **error)
{
    if (found->longest <= LONGEST_COMPRESSED_LEVEL)
        summary_add(&found->compression, &(double){level_compression_distance(first, second)}, 1);
    summary_add(&found->edit, &(double){level_edit_distance(first, second)}, 1);
    found->pairs++;
    return yield(error);
}

static bool add_every_pair(diversity *found, const GPtrArray *levels, GError **error)
{
    for (guint first = 0; first < levels->len; first++)
        for (guint second = first + 1; second < levels->len; second++)
            if (!add_pair(found, levels->pdata[first], levels->pdata[second], error))
                return false;
    return true;
}

static bool add_random_pairs(diversity *found, const tile_sample *sample, size_t count, GError **error)
{
    const GPtrArray *levels = sample->kept;
    rng random = rng_new(sample->batch->seed, levels->len);
    while (found->pairs < count) {
        size_t one = rng_below(&random, levels->len);
        size_t other = rng_below(&random, levels->len);
        if (one != other && !add_pair(found, levels->pdata[MIN(one, other)], levels->pdata[MAX(one, other)], error))
            return false;
    }
    return true;
}

static bool measure_diversity(const study *study, const tile_sample *sample, diversity *found, GError **error)
{
    const char *name = sample->source->name;
    if (found->longest > LONGEST_COMPRESSED_LEVEL) {
        bool can_edit = found->longest <= LONGEST_EDITED_LEVEL;
        study_remark(study, "%s has a level of over %s tiles, so it has no %s.", name,
                     count_text(can_edit ? LONGEST_COMPRESSED_LEVEL : LONGEST_EDITED_LEVEL).text,
                     can_edit ? "compression distance" : "compression or edit distance");
        if (!can_edit)
            return true;
    }
    size_t all = (size_t)sample->kept->len * (sample->kept->len - 1) / 2;
    size_t most =
        (size_t)fmin(DIVERSITY_STEPS * EDITS_A_STEP / (mean_length(sample) * mean_length(sample)), MOST_PAIRS);
    if (all == 0)
        study_remark(study, "%s has only one level, so it has no diversity.", name);
    if (all <= most)
        return add_every_pair(found, sample->kept, error);
    study_remark(study, "The diversity of %s is of %s random pairs, of the %s that %s levels make.", name,
                 count_text(most).text, count_text(all).text, count_text(sample->kept->len).text);
    return add_random_pairs(found, sample, most, error);
}

bool distances_add_diversity(const study *study, const tile_sample *sample, json_t *figures, GError **error)
{
    if (!json_get_flag(study->options, "diversity"))
        return true;
    if (!sample->corpus) {
        study_remark(study, "No grids of %s were read, so it has no diversity.", sample->source->name);
        return true;
    }
    diversity found = {.longest = longest_of(sample->kept)};
    if (!measure_diversity(study, sample, &found, error))
        return false;
    json_object_set_new(figures, "diversity",
                        json_pack("{s:o, s:o, s:o, s:o, s:I}", "compression_distance",
                                  json_measure(summary_mean(&found.compression)), "compression_sd",
                                  json_measure(summary_deviation(&found.compression)), "edit_distance",
                                  json_measure(summary_mean(&found.edit)), "edit_sd",
                                  json_measure(summary_deviation(&found.edit)), "pairs", (json_int_t)found.pairs));
    return true;
}

/* A file's name, or a seed. */
static json_t *id_of(const tile_sample *sample, const level_text *level)
{
    typed_seed seed = batch_seed(sample->batch, level->row);
    const char *name = description_row_name(sample->batch->about, (double)seed.number);
    return name ? json_string(name) : seed_to_json(&seed);
}

typedef struct neighbour {
    const level_text *level, *nearest;
    double distance;
} neighbour;

/* Of equally near ones, the first. */
static bool find_nearest(neighbour *found, const GPtrArray *levels, bool by_edits, GError **error)
{
    double length = (double)found->level->length;
    for (guint i = 0; i < levels->len && found->distance > 0; i++) {
        const level_text *other = levels->pdata[i];
        /* It takes at least as many edits as the lengths differ by. */
        if (by_edits && fabs(length - (double)other->length) / fmax(length, (double)other->length) >= found->distance)
            continue;
        double distance = (by_edits ? level_edit_distance : level_hamming_distance)(found->level, other);
        if (distance < found->distance)
            *found = (neighbour){found->level, other, distance};
        if ((by_edits || i == 0) && !yield(error))
            return false;
    }
    return true;
}

static int compare_neighbours(const void *first, const void *second)
{
    const neighbour *one = first;
    const neighbour *other = second;
    if (one->distance != other->distance)
        return one->distance < other->distance ? -1 : 1;
    return (one->level->row > other->level->row) - (one->level->row < other->level->row);
}

/* How many of the sample's levels there is time to search for. */
static size_t affordable_searches(const tile_sample *reference, const tile_sample *sample, bool by_edits,
                                  GError **error)
{
    double steps = (double)reference->kept_length * (by_edits ? mean_length(sample) / EDITS_A_STEP : 1 / CELLS_A_STEP) +
                   reference->kept->len * STEPS_A_PAIR;
    if (by_edits && (steps > MOST_BUDGETS * NEAREST_STEPS ||
                     MAX(longest_of(reference->kept), longest_of(sample->kept)) > LONGEST_EDITED_LEVEL))
        return fail(error, ERROR_INPUT,
                    "The levels of %s and %s are too large to search by edit distance. Search by \"hamming\" instead.",
                    reference->source->name, sample->source->name);
    return (size_t)fmax(fmin(NEAREST_STEPS / steps, MIN(sample->kept->len, MOST_NEIGHBOURS)), 1);
}

bool distances_add_nearest(const study *study, const tile_sample *reference, const tile_sample *sample, json_t *pair,
                           GError **error)
{
    const char *method = json_get_text(study->options, "nearest", NULL);
    if (!method)
        return true;
    if (!reference->corpus || !sample->corpus) {
        study_remark(study, "Nearest levels need grids of both %s and %s, so none were looked for.",
                     reference->source->name, sample->source->name);
        return true;
    }
    bool by_edits = g_str_equal(method, "edit");
    size_t count = affordable_searches(reference, sample, by_edits, error);
    if (count == 0)
        return false;
    if (count < sample->kept->len)
        study_remark(study, "Nearest levels were found for only %s of %s levels of %s, spread evenly.",
                     count_text(count).text, count_text(sample->kept->len).text, sample->source->name);
    g_autofree neighbour *found = g_new(neighbour, count);
    summary distances = {0};
    for (size_t i = 0; i < count; i++) {
        found[i] = (neighbour){sample->kept->pdata[i * sample->kept->len / count], reference->kept->pdata[0], INFINITY};
        if (!find_nearest(&found[i], reference->kept, by_edits, error))
            return false;
        summary_add(&distances, &found[i].distance, 1);
    }
    qsort(found, count, sizeof *found, compare_neighbours);
    json_t *levels = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(levels, json_pack("{s:o, s:I, s:o, s:I, s:f}", "id", id_of(sample, found[i].level), "row",
                                                (json_int_t)found[i].level->row, "nearest_id",
                                                id_of(reference, found[i].nearest), "nearest_row",
                                                (json_int_t)found[i].nearest->row, "distance", found[i].distance));
    json_object_set_new(pair, "nearest",
                        json_pack("{s:s, s:f, s:o, s:o}", "method", method, "mean", summary_mean(&distances), "sd",
                                  json_measure(summary_deviation(&distances)), "levels", levels));
    return true;
}

static void print_diversity(const json_t *sources, GString *text)
{
    json_auto_t *lines = json_array();
    for (size_t i = 0; i < json_array_size(sources); i++) {
        json_t *line = json_copy(json_object_get(json_array_get(sources, i), "diversity"));
        if (!line)
            continue;
        json_copy_member(line, json_array_get(sources, i), "name");
        json_array_append_new(lines, line);
    }
    if (json_array_size(lines) == 0)
        return;
    g_string_append(text, "\nDiversity: the mean distance between two levels of a source\n");
    print_table(text, lines, (const char *const[]){"name", "compression_distance", "edit_distance", "pairs", NULL});
}

static void print_nearest(const json_t *pair, GString *text)
{
    const json_t *nearest = json_object_get(pair, "nearest");
    if (!nearest)
        return;
    const json_t *levels = json_object_get(nearest, "levels");
    json_auto_t *lines = json_array();
    for (size_t i = 0; i < MIN(json_array_size(levels), PRINTED_NEIGHBOURS); i++)
        json_array_append(lines, json_array_get(levels, i));
    g_string_append_printf(text,
                           "\nFrom a level of %s to the nearest of %s, the mean %s distance is %.4g. The closest:\n",
                           json_get_text(pair, "second", ""), json_get_text(pair, "first", ""),
                           json_get_text(nearest, "method", ""), json_get_number(nearest, "mean", 0));
    print_table(text, lines, (const char *const[]){"id", "nearest_id", "distance", NULL});
}

void distances_print(const json_t *result, GString *text)
{
    print_diversity(json_object_get(result, "sources"), text);
    const json_t *pairs = json_object_get(result, "pairs");
    for (size_t i = 0; i < json_array_size(pairs); i++)
        print_nearest(json_array_get(pairs, i), text);
}
