/* A hunt goes in rounds, each a mix of guided settings, edges and random ones. An objective is something to make small:
 * a requirement's margin or, since a crash and a yes-or-no have none, any metric, either way up. Each keeps its best
 * points, and the guided settings are made from those. Only rounds' sizes follow from the budget, so the same seed
 * makes the same samples with any number of workers. */
#include "analyses/checking/hunt.h"

#include "analyses/checking/surrogate.h"

#include <string.h>

enum { FIRST_ROUND = 12, SMALLEST_ROUND = 6, LARGEST_ROUND = 1024, EARLY_SAMPLES = 1000 };
enum { KEPT_POINTS = 64, CANDIDATES = 12, PATIENCE = 120, MOST_WATCHED_METRICS = 12, MOST_OBJECTIVES = 96 };

typedef struct objective {
    const requirement *requirement; /* NULL for a metric */
    const expression *condition;
    size_t column;
    double sign;

    size_t count; /* the best first */
    double margins[KEPT_POINTS];
    double *points[KEPT_POINTS]; /* each is the settings, and then the seed */
    size_t tries_since_gain, restarts;
    surrogate *model;
} objective;

typedef struct hunt {
    checker *checker;
    space space;
    rng random;
    GPtrArray *conditions;
    objective objectives[MOST_OBJECTIVES];
    size_t objective_count;
    GHashTable *tried;                      /* the hunted settings, by their hashes */
    GHashTable *combinations;               /* how often each combination of choices was tried, by its hash */
    size_t first_random;                    /* of the present round's rows */
    const objective *guides[LARGEST_ROUND]; /* for each of them, what it was made for, if anything */
} hunt;

static void forget_points(objective *objective)
{
    while (objective->count > 0)
        g_free(objective->points[--objective->count]);
    g_clear_pointer(&objective->model, g_free);
    objective->tries_since_gain = 0;
}

static void hunt_free(hunt *hunt)
{
    for (size_t i = 0; i < hunt->objective_count; i++)
        forget_points(&hunt->objectives[i]);
    g_ptr_array_unref(hunt->conditions);
    g_hash_table_unref(hunt->tried);
    g_hash_table_unref(hunt->combinations);
    g_free(hunt);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hunt, hunt_free)

static void add_objective(hunt *hunt, objective added)
{
    if (hunt->objective_count < MOST_OBJECTIVES)
        hunt->objectives[hunt->objective_count++] = added;
}

static hunt *hunt_new(checker *checker)
{
    hunt *made = g_new0(hunt, 1);
    made->checker = checker;
    made->random = rng_new(checker->model->seed, 'h');
    made->tried = g_hash_table_new(NULL, NULL);
    made->combinations = g_hash_table_new(NULL, NULL);
    made->conditions = g_ptr_array_new_with_free_func((GDestroyNotify)expression_free);
    made->space.about = checker->source->about;
    for (size_t i = 0; i < made->space.about->parameter_count; i++)
        if (parameter_set_has(&checker->free, i))
            made->space.moved[made->space.count++] = i;
    for (guint i = 0; i < checker->requirements->len; i++) {
        const requirement *each = checker->requirements->pdata[i];
        guint first = made->conditions->len;
        if (each->condition && each->allowed == 0)
            g_ptr_array_extend_and_steal(made->conditions, expression_conjuncts(each->condition));
        for (guint part = first; part < made->conditions->len; part++)
            add_objective(made, (objective){each, made->conditions->pdata[part]});
    }
    for (size_t i = 0; i < 2 * MIN(checker->model->metrics->len, (size_t)MOST_WATCHED_METRICS); i++)
        if (!batch_metric(checker->model, i / 2)->choices && !batch_metric(checker->model, i / 2)->is_volatile)
            add_objective(made,
                          (objective){.column = batch_metric_column(checker->model, i / 2), .sign = i % 2 ? 1 : -1});
    return made;
}

static void offer_point(objective *objective, double margin, const double *point, size_t size)
{
    size_t place = 0;
    while (place < objective->count && objective->margins[place] < margin)
        place++;
    if (isnan(margin) || place == KEPT_POINTS)
        return;
    if (place == 0 && objective->count > 0 &&
        objective->margins[0] - margin > 0.01 * (objective->margins[objective->count / 2] - margin))
        objective->tries_since_gain = 0;
    if (objective->count == KEPT_POINTS)
        g_free(objective->points[--objective->count]);
    memmove(objective->margins + place + 1, objective->margins + place, (objective->count - place) * sizeof(double));
    memmove((void *)(objective->points + place + 1), (void *)(objective->points + place),
            (objective->count++ - place) * sizeof(double *));
    objective->margins[place] = margin;
    objective->points[place] = g_memdup2(point, size * sizeof *point);
    g_clear_pointer(&objective->model, g_free);
}

static bool is_open(const objective *objective)
{
    return !objective->requirement || objective->requirement->broken == 0;
}

/* After a restart, the points that others are guided to would lead it back to where it was stuck. */
static bool learns_from(const objective *learner, const objective *guide)
{
    return learner->restarts == 0 || !guide || guide == learner;
}

static bool learn(table *rows, void *context, GError **error)
{
    hunt *hunt = context;
    size_t split = CLAMP(hunt->first_random, rows->first_row, rows->first_row + rows->rows) - rows->first_row;
    checker_judge(hunt->checker, rows, 0, split, ROW_HUNTED);
    if (!hunt->checker->stop_reason)
        checker_judge(hunt->checker, rows, split, rows->rows, ROW_RANDOM);
    size_t parameters = hunt->space.about->parameter_count;
    size_t columns = batch_failed_column(rows->batch) + 1;
    g_autofree double *values = g_new0(double, columns + parameters + 1);
    double *point = values + columns;
    for (size_t row = 0; row < rows->rows; row++) {
        for (size_t column = 0; column < columns; column++)
            values[column] = table_column(rows, column)[row];
        memcpy(point, values + COLUMN_FIRST_PARAMETER, parameters * sizeof *point);
        point[parameters] = values[COLUMN_SEED];
        for (objective *each = hunt->objectives;
             each < hunt->objectives + hunt->objective_count && !values[columns - 1]; each++)
            if (is_open(each) && learns_from(each, hunt->guides[rows->first_row + row]))
                offer_point(each,
                            each->condition ? expression_margin(each->condition, values)
                                            : each->sign * values[each->column],
                            point, parameters + 1);
    }
    return !hunt->checker->stop_reason;
}

static bool has_slope(const objective *objective)
{
    return objective->count > 1 && objective->margins[0] < objective->margins[objective->count - 1];
}

static void restart_if_stuck(objective *objective)
{
    if (objective->tries_since_gain <= PATIENCE && (objective->count < KEPT_POINTS || has_slope(objective)))
        return;
    objective->restarts += objective->tries_since_gain > 0;
    forget_points(objective);
}

/* NULL if nothing has varied yet, or if the turn is passed up. */
static objective *choose_objective(hunt *hunt, bool wants_margin)
{
    objective *chosen = NULL;
    size_t seen = 0;
    for (objective *each = hunt->objectives; each < hunt->objectives + hunt->objective_count; each++)
        if (has_slope(each) && is_open(each) && (each->requirement != NULL) == wants_margin &&
            rng_below(&hunt->random, ++seen) == 0)
            chosen = each;
    /* Each restart makes it less likely to show anything new, and leaves more samples for the edges. */
    size_t halving = wants_margin ? 4 : 1;
    return chosen && rng_below(&hunt->random, halving + chosen->restarts) < halving ? chosen : NULL;
}

static size_t choose_rank(hunt *hunt, const objective *objective, double mean)
{
    return (size_t)(-mean * log(1 - rng_unit(&hunt->random))) % objective->count;
}

static gpointer hash_of(const hunt *hunt, const double *values, bool has_numbers)
{
    guint64 hash = 0;
    for (size_t i = 0; i < hunt->space.count; i++) {
        guint64 bits;
        memcpy(&bits, &values[hunt->space.moved[i]], sizeof bits);
        hash = has_numbers || !is_number(space_parameter(&hunt->space, i)) ? rf_mix_bits(hash + bits + 1) : hash;
    }
    return GSIZE_TO_POINTER(hash);
}

static bool is_new(const hunt *hunt, const double *values)
{
    return !g_hash_table_contains(hunt->tried, hash_of(hunt, values, true));
}

static size_t times_combined(const hunt *hunt, const double *values)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(hunt->combinations, hash_of(hunt, values, false)));
}

static void remember(hunt *hunt, const double *values)
{
    g_hash_table_add(hunt->tried, hash_of(hunt, values, true));
    g_hash_table_insert(hunt->combinations, hash_of(hunt, values, false),
                        GSIZE_TO_POINTER(times_combined(hunt, values) + 1));
}

/* Of several, the new one whose choices have been tried least, as in adaptive random testing. */
static void propose_unguided(hunt *hunt, double *values)
{
    size_t size = hunt->space.about->parameter_count * sizeof *values;
    g_autofree double *candidate = g_memdup2(values, size);
    size_t least = SIZE_MAX;
    for (int tries = 0; tries < CANDIDATES && least > 0; tries++) {
        propose_edges(&hunt->space, &hunt->random, candidate);
        size_t times = is_new(hunt, candidate) ? times_combined(hunt, candidate) : SIZE_MAX - 1;
        if (times < least)
            memcpy(values, candidate, size);
        least = MIN(least, times);
    }
}

/* On the line through two good points, where the margin would be 0. That is between them if they are on opposite sides
 * of the fault, and otherwise beyond the better one. */
static bool propose_secant(hunt *hunt, const objective *objective, double *values)
{
    size_t near = choose_rank(hunt, objective, 1);
    size_t far = choose_rank(hunt, objective, 12);
    double other = objective->margins[far] * (rng_below(&hunt->random, 2) ? 1 : -1);
    double share = objective->margins[near] / (objective->margins[near] - other);
    if (near == far || !isfinite(share))
        return false;
    memcpy(values, objective->points[near], hunt->space.about->parameter_count * sizeof *values);
    propose_on_line(&hunt->space, objective->points[far], share, values);
    return is_new(hunt, values);
}

/* The seed mostly stays, so that a step is judged by its settings and not by luck. */
static double propose_guided(hunt *hunt, objective *objective, double *values)
{
    size_t parameters = hunt->space.about->parameter_count;
    const double *parent = objective->points[choose_rank(hunt, objective, 1)];
    size_t kind = rng_below(&hunt->random, 5);
    objective->tries_since_gain++;
    if (objective->requirement && rng_below(&hunt->random, 5) == 0 && propose_secant(hunt, objective, values))
        return objective->points[0][parameters];
    if (kind > 0 && !objective->model)
        objective->model =
            surrogate_fit(&hunt->space, (const double *const *)objective->points, objective->margins, objective->count);
    const surrogate *model = kind > 0 ? objective->model : NULL;
    memcpy(values, parent, parameters * sizeof *values);
    if (model && kind > 2)
        surrogate_descend(model, &hunt->random, kind == 3 ? 1 : 0.6, values);
    g_autofree double *candidate = g_new(double, parameters);
    double least = INFINITY;
    bool is_settled = model && kind > 2 && is_new(hunt, values);
    for (int tries = 0; !is_settled && tries < CANDIDATES; tries++) {
        memcpy(candidate, parent, parameters * sizeof *candidate);
        propose_nearby(&hunt->space, &hunt->random, objective->points[choose_rank(hunt, objective, 6)], candidate);
        double guess = !is_new(hunt, candidate) ? G_MAXDOUBLE : model ? surrogate_predict(model, candidate) : 0;
        if (guess < least)
            memcpy(values, candidate, parameters * sizeof *values);
        least = fmin(least, guess);
        is_settled = !model && least == 0;
    }
    return is_new(hunt, values) && rng_below(&hunt->random, 5) > 0 ? parent[parameters] : NAN;
}

static batch *propose_round(hunt *hunt, size_t size)
{
    const checker *checker = hunt->checker;
    batch *round = batch_like(checker->model);
    hunt->first_random = size - (checker->made < EARLY_SAMPLES ? (size + 4) / 6 : size / 2);
    for (size_t i = 0; i < hunt->objective_count; i++)
        restart_if_stuck(&hunt->objectives[i]);
    for (size_t row = 0; row < size; row++) {
        settings chosen = checker->base;
        double draw = rng_unit(&hunt->random);
        objective *objective = row < hunt->first_random && draw < 0.8 ? choose_objective(hunt, true) : NULL;
        if (!objective && row < hunt->first_random && (draw < 0.35 || draw > 0.95))
            objective = choose_objective(hunt, false);
        double seed = objective ? propose_guided(hunt, objective, chosen.values) : NAN;
        if (row >= hunt->first_random)
            propose_random(&hunt->space, &hunt->random, chosen.values);
        else if (!objective)
            propose_unguided(hunt, chosen.values);
        remember(hunt, chosen.values);
        hunt->guides[row] = objective;
        batch_add_row(round, seed_of_number(isnan(seed) ? (gint64)(rng_bits(&hunt->random) & MAX_SEED) : (gint64)seed),
                      chosen.values);
    }
    return round;
}

bool hunt_run(checker *checker, size_t samples, GError **error)
{
    g_autoptr(hunt) hunt = hunt_new(checker);
    sampler *sampler = checker->study->sampler;
    while (checker->made < samples && !checker->stop_reason) {
        size_t size = checker->made == 0 ? FIRST_ROUND : CLAMP(checker->made / 10, SMALLEST_ROUND, LARGEST_ROUND);
        g_autoptr(batch) round = propose_round(hunt, MIN(size, samples - checker->made));
        if (!sampler->stream(sampler, checker->source, round, TABLE_WORKING, learn, hunt, error) &&
            !checker->stop_reason)
            return false;
    }
    return true;
}
