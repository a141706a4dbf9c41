#include "sources/rules/workbench.h"

#include "base/error.h"
#include "sources/rules/proposals.h"

#include <string.h>

enum { MOST_ANSWERS = 20000, MOST_STATES = 4096, MOST_DEAD_ENDS_IN_A_ROW = 300 };

/* With more proposals than this, drawing from them is quicker than listing the answers. */
enum { ROOMY_PROPOSALS = 3000 };

/* A solver grows a little with each use. */
enum { MOST_SOLVES = 20000, MOST_PROGRAMS = 160, MOST_REMEMBERED_BYTES = 64 << 20, SITUATION_OVERHEAD_BYTES = 200 };

/* A site by all that its answers depend on, and what is known of them. */
typedef struct situation {
    int program_key;
    size_t history_bytes;
    const uint8_t *history;
    bool is_roomy, is_listed, has_answer;
    guint64 taste;
    GArray *answers;        /* NULL if they are too many */
    double *running_weight; /* of the answers up to each */
} situation;

static guint hash_situation(const void *key)
{
    const situation *hashed = key;
    guint hash = (guint)hashed->program_key;
    for (size_t i = 0; i < hashed->history_bytes; i++)
        hash = hash * 33 + hashed->history[i];
    return hash;
}

static gboolean situations_are_equal(const void *one_key, const void *other_key)
{
    const situation *one = one_key;
    const situation *other = other_key;
    return one->program_key == other->program_key && memcmp(one->history, other->history, one->history_bytes) == 0;
}

static void free_situation(void *data)
{
    situation *freed = data;
    g_clear_pointer(&freed->answers, g_array_unref);
    g_free(freed->running_weight);
    g_free(freed);
}

static program *program_for(workbench *bench, const site *wanted, int key, GError **error)
{
    program *found = g_hash_table_lookup(bench->programs, GINT_TO_POINTER(key));
    if (found && found->solves < MOST_SOLVES)
        return found;
    if (g_hash_table_size(bench->programs) >= MOST_PROGRAMS)
        g_hash_table_remove_all(bench->programs);
    found = program_new(bench, &(site){.number = ABS(key), .is_last = wanted->is_last}, error);
    if (found)
        g_hash_table_insert(bench->programs, GINT_TO_POINTER(key), found);
    return found;
}

workbench *workbench_new(const specification *rules, const vocabulary *assets, const double *settings, GError **error)
{
    int lanes = (int)settings[rules->is_upward ? PARAMETER_WIDTH : PARAMETER_HEIGHT];
    int length = (int)settings[rules->is_upward ? PARAMETER_HEIGHT : PARAMETER_WIDTH];
    if (lanes < 1 || lanes > MOST_LANES || length < 1 || length > MOST_STRIPS)
        return fail_null(error, ERROR_INPUT, "A level is 1 to %d strips of 1 to %d tiles.", MOST_STRIPS, MOST_LANES);
    g_autoptr(solver) grounded = solver_new(rules, settings, "", error);
    if (!grounded)
        return NULL;
    workbench *bench = g_new(workbench, 1);
    *bench = (workbench){
        .rules = rules,
        .assets = assets,
        .states = vocabulary_of(grounded, "state"),
        .lanes = lanes,
        .length = length,
        .programs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)program_free),
        .memory = g_hash_table_new_full(hash_situation, situations_are_equal, free_situation, NULL),
    };
    bench->strip_bytes = (size_t)lanes + ((size_t)bench->states.count + 7) / 8;
    memcpy(bench->settings.values, settings, rules->parameters->len * sizeof *settings);
    if (bench->states.count <= MOST_STATES)
        return bench;
    workbench_free(bench);
    return fail_null(error, ERROR_TOO_LARGE, "A strip can carry at most %d kinds of state.", MOST_STATES);
}

void workbench_free(workbench *bench)
{
    g_hash_table_unref(bench->programs);
    g_hash_table_unref(bench->memory);
    vocabulary_clear(&bench->states);
    json_decref(bench->conflict);
    g_free(bench);
}

bool workbench_adopt(workbench *bench, const double *settings)
{
    parameter_set changed = 0;
    for (guint i = 0; i < bench->rules->parameters->len; i++)
        changed |= settings[i] != bench->settings.values[i] ? parameter_bit(i) : 0;
    if (changed == 0 || changed & ~bench->rules->tastes)
        return changed == 0;
    memcpy(bench->settings.values, settings, bench->rules->parameters->len * sizeof *settings);
    g_hash_table_remove_all(bench->programs);
    bench->taste++;
    return true;
}

/* Rules that do not ask where they are get the same program everywhere, once the first strip is out of sight. */
static int program_key(const workbench *bench, const site *site)
{
    scope scope = bench->rules->scope;
    int number = scope.is_positional ? site->number : MIN(site->number, scope.memory + 1);
    return site->is_last ? -number : number;
}

static program *prepare(workbench *bench, const site *site, GError **error)
{
    program *prepared = program_for(bench, site, program_key(bench, site), error);
    if (prepared)
        program_assume_history(prepared, site);
    return prepared;
}

static double log_weight(const program *program, const site *site, const uint8_t *strip)
{
    int assets = program->bench->assets->count;
    double points = 0;
    for (int lane = 0; lane < program->bench->lanes; lane++)
        points += logb(program_weigh_tile(program, site, lane, strip[lane]) *
                       (lane ? program->hints.across[strip[lane - 1] * assets + strip[lane]] : 1));
    return points;
}

static void weigh_answers(const program *program, const site *site, situation *known)
{
    const workbench *bench = program->bench;
    known->taste = bench->taste;
    guint count = known->answers ? known->answers->len : 0;
    double *weights = known->running_weight = g_renew(double, known->running_weight, count);
    double best = -INFINITY;
    for (guint i = 0; i < count; i++) {
        weights[i] = log_weight(program, site, (const uint8_t *)known->answers->data + i * bench->strip_bytes);
        best = MAX(best, weights[i]);
    }
    for (guint i = 0; i < count; i++)
        weights[i] = (i ? weights[i - 1] : 0) + exp2(weights[i] - best);
}

static void list_answers(workbench *bench, program *program, const site *site, situation *known)
{
    known->is_listed = true;
    known->answers = program_answers(program, MOST_ANSWERS);
    weigh_answers(program, site, known);
    if (known->answers)
        bench->remembered_bytes += known->answers->len * (2 * bench->strip_bytes + sizeof(double));
}

static situation *recall(workbench *bench, const site *site, GError **error)
{
    size_t bytes = (size_t)site_history(bench, site) * bench->strip_bytes;
    situation wanted = {program_key(bench, site), bytes, site->strip - bytes};
    situation *known = g_hash_table_lookup(bench->memory, &wanted);
    if (known && known->taste == bench->taste)
        return known;
    program *program = prepare(bench, site, error);
    if (program && known)
        weigh_answers(program, site, known);
    if (!program || known)
        return program ? known : NULL;
    if (bench->remembered_bytes > MOST_REMEMBERED_BYTES) {
        g_hash_table_remove_all(bench->memory);
        bench->remembered_bytes = 0;
    }
    known = g_malloc(sizeof *known + bytes);
    *known = wanted;
    known->history = memcpy(known + 1, wanted.history, bytes);
    known->is_roomy = proposals_count(program, site) > ROOMY_PROPOSALS;
    known->taste = bench->taste;
    if (!known->is_roomy)
        list_answers(bench, program, site, known);
    known->has_answer =
        known->answers ? known->answers->len > 0 : solver_solve(program->solver, program->assumptions, NULL, NULL);
    g_hash_table_add(bench->memory, known);
    bench->remembered_bytes += SITUATION_OVERHEAD_BYTES + bytes;
    return known;
}

static outcome pick_answer(const workbench *bench, const situation *known, const site *site, rng *random)
{

    size_t low = 0;
    size_t high = known->answers->len - 1;
    for (double target = rng_unit(random) * known->running_weight[high]; low < high;) {
        size_t middle = (low + high) / 2;
        if (known->running_weight[middle] > target)
            high = middle;
        else
            low = middle + 1;
    }
    memcpy(site->strip, known->answers->data + low * bench->strip_bytes, bench->strip_bytes);
    return OUTCOME_EXACT;
}

outcome workbench_draw(workbench *bench, const site *site, rng *random, GError **error)
{
    situation *known = recall(bench, site, error);
    if (known && !known->has_answer)
        return OUTCOME_DEAD_END;
    if (known && !known->is_roomy && known->answers)
        return pick_answer(bench, known, site, random);
    program *program = known ? prepare(bench, site, error) : NULL;
    if (!program)
        return OUTCOME_ERROR;
    if (proposals_draw(program, site, random))
        return OUTCOME_EXACT;
    if (!known->is_listed)
        list_answers(bench, program, site, known);
    if (known->answers)
        return pick_answer(bench, known, site, random);
    return proposals_settle(program, site, random) ? OUTCOME_INEXACT : OUTCOME_DEAD_END;
}

int workbench_count(workbench *bench, const site *site)
{
    situation *known = recall(bench, site, NULL);
    program *program = known && !known->is_listed ? prepare(bench, site, NULL) : NULL;
    if (program)
        list_answers(bench, program, site, known);
    return known && known->answers ? (int)known->answers->len : -1;
}

/* The longer it is stuck, the further it may back up. */
outcome workbench_fill(workbench *bench, stretch *stretch, rng *random, GError **error)
{
    for (int done = 0, stuck = 0; done < stretch->count;) {
        site next = {stretch->first.strip + (size_t)done * bench->strip_bytes, stretch->first.number + done,
                     stretch->first.is_last && done == stretch->count - 1};
        outcome drawn = workbench_draw(bench, &next, random, error);
        if (drawn == OUTCOME_ERROR || (drawn == OUTCOME_DEAD_END && (done == 0 || ++stuck > MOST_DEAD_ENDS_IN_A_ROW)))
            return drawn;
        if (drawn == OUTCOME_DEAD_END) {
            stretch->dead_ends++;
            done -= 1 + (int)rng_below(random, (size_t)MIN(stuck, done));
            continue;
        }
        stretch->inexact_strips += drawn == OUTCOME_INEXACT;
        if (++done > stretch->furthest) {
            stretch->furthest = done;
            stuck = 0;
        }
    }
    return OUTCOME_EXACT;
}
