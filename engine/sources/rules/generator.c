/* A specification in Answer Set Programming as a source. */
#include "base/error.h"
#include "grid/grid.h"
#include "sources/rules/clingo.h"
#include "sources/rules/strip_sampler.h"
#include "sources/runtime.h"
#include "sources/variables.h"

#include <string.h>

/* Randomised runs come back to the same settings, so several samplers are kept. */
enum { MOST_SAMPLERS = 64, MOST_KEPT_BYTES = 256 << 20, PROGRAM_BYTES = 1 << 20 };

enum { METRIC_BACKTRACKS, METRIC_VARIATION };

static const metric METRICS[] = {
    {"backtracks", "How many times the builder had to back up.", 0, NAN, false},
    {"variation", "The share of tiles that differ from the strip before.", 0, 1, true},
};

typedef struct rules_generator {
    source source;
    specification rules;
    vocabulary assets;
    settings settings;                    /* for the parameters and the other constants */
    GQueue samplers;                      /* the last used first */
    double values[G_N_ELEMENTS(METRICS)]; /* of the row that was made last */
} rules_generator;

static void forget_the_oldest(GQueue *samplers)
{
    size_t bytes = 0;
    guint kept = 0;
    for (const GList *each = samplers->head; each && kept < MOST_SAMPLERS && bytes < MOST_KEPT_BYTES;
         each = each->next, kept++) {
        const strip_sampler *sampler = each->data;
        bytes += sampler->remembered_bytes + (size_t)g_hash_table_size(sampler->programs) * PROGRAM_BYTES;
    }
    while (samplers->length > kept)
        strip_sampler_free(g_queue_pop_tail(samplers));
}

static strip_sampler *sampler_for(rules_generator *generator, const double *settings, GError **error)
{
    GQueue *samplers = &generator->samplers;
    settings = memcpy(generator->settings.values, settings, generator->rules.declared * sizeof *settings);
    GList *found = samplers->head;
    while (found && !strip_sampler_adopt(found->data, settings))
        found = found->next;
    strip_sampler *sampler =
        found ? found->data : strip_sampler_new(&generator->rules, &generator->assets, settings, error);
    if (!sampler || (found && found == samplers->head))
        return sampler;
    if (found)
        g_queue_delete_link(samplers, found);
    g_queue_push_head(samplers, sampler);
    forget_the_oldest(samplers);
    return sampler;
}

static bool build(strip_sampler *sampler, stretch *level, rng *random, GError **error)
{
    if (scope_is_whole(sampler->rules->scope) && sampler->length > LONGEST_MEMORY)
        return fail(error, ERROR_TOO_LARGE, "With a rule that reads the whole level, a level has at most %d strips.",
                    LONGEST_MEMORY);
    outcome built =
        json_is_object(sampler->conflict) ? OUTCOME_DEAD_END : strip_sampler_fill(sampler, level, random, error);
    const json_t *conflict = built == OUTCOME_DEAD_END ? strip_sampler_conflict(sampler, error) : NULL;
    if (json_is_object(conflict))
        return fail(error, ERROR_INPUT, "%s", json_get_text(conflict, "message", ""));
    if (conflict)
        return fail(
            error, ERROR_INPUT,
            "A level is possible, but this seed met only dead ends at strip %d. Loosen the rules that apply there.",
            level->furthest + 1);
    return built == OUTCOME_DRAWN;
}

static _Noreturn void give_up(rf_sample *sample, GError *error)
{
    char reason[SAMPLE_FAILURE_BYTES];
    g_strlcpy(reason, error->message, sizeof reason);
    g_error_free(error);
    rf_fail(sample, "%s", reason);
}

static const rf_grid *lay_out(const strip_sampler *sampler, const uint8_t *strips, rf_sample *sample)
{
    int width = (int)sampler->settings.values[PARAMETER_WIDTH];
    int height = (int)sampler->settings.values[PARAMETER_HEIGHT];
    size_t x_step = sampler->rules->is_upward ? 1 : sampler->strip_bytes;
    size_t y_step = sampler->rules->is_upward ? sampler->strip_bytes : 1;
    uint8_t *tiles = arena_new(&sample->arena, uint8_t, width * height);
    uint8_t *tile = tiles;
    for (size_t y = (size_t)height; y-- > 0;)
        for (size_t x = 0; x < (size_t)width; x++)
            *tile++ = LEGEND_FIRST_OWN_TILE + strips[x * x_step + y * y_step];
    return grid_from_tiles(&sample->arena, sample->legend, width, height, tiles);
}

static double measure_variation(const strip_sampler *sampler, const uint8_t *strips)
{
    int changes = 0;
    for (int strip = 1; strip < sampler->length; strip++, strips += sampler->strip_bytes)
        for (int lane = 0; lane < sampler->lanes; lane++)
            changes += strips[lane] != (strips + sampler->strip_bytes)[lane];
    return sampler->length > 1 ? changes / (double)((sampler->length - 1) * sampler->lanes) : NAN;
}

static content make(source *source, rf_sample *sample, const double *settings)
{
    GError *error = NULL;
    strip_sampler *sampler = sampler_for((rules_generator *)source, settings, &error);
    if (!sampler)
        give_up(sample, error);
    uint8_t *strips = arena_alloc(&sample->arena, (size_t)sampler->length * sampler->strip_bytes);
    stretch level = {{strips, 1, true}, sampler->length};
    if (!build(sampler, &level, &sample->random, &error))
        give_up(sample, error);
    double *values = ((rules_generator *)source)->values;
    values[METRIC_BACKTRACKS] = level.backtracks;
    values[METRIC_VARIATION] = measure_variation(sampler, strips);
    return (content){&GRID_CONTENT, lay_out(sampler, strips, sample)};
}

static double measure(source *source, rf_sample *sample, content content, size_t metric)
{
    return ((rules_generator *)source)->values[metric];
}

/* One seed's dead end is no fault of the rules. */
static bool allows_a_level(strip_sampler *sampler, GError **error)
{
    g_autofree uint8_t *strips = g_malloc0_n((size_t)sampler->length, sampler->strip_bytes);
    rng random = rng_new(1, 0);
    g_autoptr(GError) problem = NULL;
    if (build(sampler, &(stretch){{strips, 1, true}, sampler->length}, &random, &problem) ||
        !json_is_object(sampler->conflict))
        return true;
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

static json_t *call(source *source, const char *name, const json_t *arguments, GError **error)
{
    settings chosen;
    if (!g_str_equal(name, "strips") ||
        !settings_from_json(source->about, json_object_get(arguments, "set"), &chosen, NULL, error))
        return NULL;
    if (source->exposed)
        variables_assign(source, chosen.values);
    strip_sampler *sampler = sampler_for((rules_generator *)source, chosen.values, error);
    if (!sampler || (json_get_flag(arguments, "whole") && !allows_a_level(sampler, error)))
        return NULL;
    return strip_sampler_continue(sampler, &source->legend, arguments, error);
}

static json_t *variables(source *source, GError **error)
{
    const specification *rules = &((rules_generator *)source)->rules;
    json_t *list = json_array();
    for (guint i = rules->declared; i < rules->parameters->len; i++) {
        const parameter *constant = &g_array_index(rules->parameters, parameter, i);
        json_array_append_new(list, json_pack("{s:o, s:s, s:o, s:i, s:i}", "name", json_text(constant->name), "type",
                                              "int", "default", json_measure(constant->initial), "min", -G_MAXINT32,
                                              "max", G_MAXINT32));
    }
    return list;
}

static void assign(source *source, size_t variable, double value)
{
    rules_generator *generator = (rules_generator *)source;
    generator->settings.values[generator->rules.declared + variable] = value;
}

static const source_methods METHODS = {
    .make = make, .measure = measure, .call = call, .variables = variables, .assign = assign};

static bool claims(const bundle *files)
{
    return bundle_find_ending(files, ".lp") != NULL;
}

static void describe(rules_generator *generator, const solver *grounded)
{
    json_t *description = generator->source.description;
    for (size_t i = 0; i < G_N_ELEMENTS(METRICS); i++)
        description_add_metric(description, &METRICS[i]);
    specification_note_unread(&generator->rules, description);
    if (grounded->messages->len > 0)
        description_add_note(description, "%s", grounded->messages->str);
    if (scope_is_whole(generator->rules.scope))
        description_add_note(
            description, "A rule reads the whole level, so answers cannot be remembered, and levels come more slowly.");
}

static void note_solver_version(void)
{
    int parts[3];
    clingo_version(&parts[0], &parts[1], &parts[2]);
    g_autofree char *version = g_strdup_printf("%d.%d.%d", parts[0], parts[1], parts[2]);
    runtime_add("clingo", version);
}

static source *open_rules(bundle *files, GError **error)
{
    note_solver_version();
    rules_generator *generator = g_new0(rules_generator, 1);
    source *source = &generator->source;
    source_init(source, &METHODS, "grid");
    if (!specification_read(&generator->rules, files, error))
        return NULL;
    const GArray *parameters = generator->rules.parameters;
    for (guint i = 0; i < generator->rules.declared; i++)
        description_add_parameter(source->description, &g_array_index(parameters, parameter, i));
    g_autoptr(description) about = description_parse(source->description, error);
    if (!about)
        return NULL;
    for (guint i = 0; i < parameters->len; i++)
        generator->settings.values[i] = g_array_index(parameters, parameter, i).initial;
    g_autoptr(solver) grounded = solver_new(&generator->rules, generator->settings.values, "current(1).", error);
    if (!grounded)
        return NULL;
    generator->assets = vocabulary_of(grounded, "asset");
    describe(generator, grounded);
    return assets_fill_legend(&generator->assets, grounded, &source->legend, error) ? source : NULL;
}

const source_kind RULES_KIND = {"rules", claims, open_rules};
