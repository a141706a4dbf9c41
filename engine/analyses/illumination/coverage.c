#include "analyses/illumination/coverage.h"

#include "analyses/checking/proposals.h"

#include <string.h>

enum { SIDE = COVERAGE_SIDE, RIM_SIDE = SIDE + 2, UNGUIDED_ROWS = 96, TOURNAMENT = 3, NEIGHBOURS = 24 };

/* How much of an emitter's record is left after a round. */
static const double MEMORY = 0.85;
static const double LEAST_SHARE = 0.015;

typedef enum emitter {
    EMIT_RANDOM,
    EMIT_EDGES,
    EMIT_NEW_SEED,
    EMIT_NEARBY,
    EMIT_GAUSSIAN,
    EMIT_LINE,
    EMIT_AIMED_NEAR,
    EMIT_AIMED_FAR,
    EMITTERS
} emitter;

typedef struct sample {
    double values[2];
    size_t point; /* where its settings start, in `points` */
    gint64 seed;
} sample;

/* An empty cell, or one just outside the grid, and an elite beside it. */
typedef struct opening {
    int column, line;
    const sample *parent;
} opening;

struct coverage {
    batch *plan;
    space space;
    rng random;
    size_t proposed;
    GArray *samples, *points;
    GArray *emitters; /* of the last round's rows */
    elites *archive;
    double tries[EMITTERS], gains[EMITTERS];
    unsigned attempts[RIM_SIDE][RIM_SIDE]; /* at each opening */
};

coverage *coverage_new(batch *plan)
{
    coverage *search = g_new0(coverage, 1);
    search->plan = batch_ref(plan);
    search->random = rng_new(plan->seed, 'i');
    search->samples = g_array_new(false, false, sizeof(sample));
    search->points = g_array_new(false, false, sizeof(double));
    search->emitters = g_array_new(false, false, sizeof(emitter));
    search->space.about = plan->about;
    for (size_t i = 0; i < plan->about->parameter_count; i++)
        if (parameter_set_has(&plan->varied, i))
            search->space.moved[search->space.count++] = i;
    return search;
}

static const double *settings_of(const coverage *search, const sample *sample)
{
    return &g_array_index(search->points, double, sample->point);
}

static const sample *elite_at(const coverage *search, int column, int line)
{
    bool is_inside = column >= 0 && column < SIDE && line >= 0 && line < SIDE;
    return is_inside ? elites_at(search->archive, line * SIDE + column) : NULL;
}

/* A full grid still has openings, around its rim. */
static GArray *list_openings(const coverage *search)
{
    GArray *openings = g_array_new(false, false, sizeof(opening));
    for (int cell = 0; search->archive && cell < SIDE * SIDE; cell++) {
        const sample *parent = elites_at(search->archive, cell);
        for (int around = 0; parent && around < 9; around++) {
            opening beside = {cell % SIDE + around % 3 - 1, cell / SIDE + around / 3 - 1, parent};
            if (!elite_at(search, beside.column, beside.line))
                g_array_append_val(openings, beside);
        }
    }
    return openings;
}

/* The least tried of a few, so that cells which cannot be reached do not use up the samples. */
static const opening *choose_opening(coverage *search, const GArray *openings)
{
    const opening *chosen = NULL;
    unsigned *least = NULL;
    for (int i = 0; i < TOURNAMENT; i++) {
        const opening *each = &g_array_index(openings, opening, rng_below(&search->random, openings->len));
        unsigned *attempts = &search->attempts[each->line + 1][each->column + 1];
        if (!least || *attempts < *least) {
            chosen = each;
            least = attempts;
        }
    }
    ++*least;
    return chosen;
}

static emitter choose_emitter(coverage *search)
{
    if (search->space.count == 0)
        return EMIT_RANDOM;
    if (!search->archive || search->proposed < UNGUIDED_ROWS)
        return search->proposed % 3 == 2 ? EMIT_EDGES : EMIT_RANDOM;
    if (rng_unit(&search->random) < LEAST_SHARE * EMITTERS)
        return (emitter)rng_below(&search->random, EMITTERS);
    emitter chosen = EMIT_RANDOM;
    double total = 0;
    for (emitter each = 0; each < EMITTERS; each++) {
        double rate = (search->gains[each] + 0.3) / (search->tries[each] + 3);
        double weight = rate * rate * rate;
        total += weight;
        chosen = rng_unit(&search->random) * total < weight ? each : chosen;
    }
    return chosen;
}

/* A whole number is rounded at random, so that a small step sometimes moves it. */
static void move_by(coverage *search, size_t index, double step, double *values)
{
    const parameter *own = space_parameter(&search->space, index);
    double *value = &values[search->space.moved[index]];
    if (is_number(own))
        *value =
            setting_nearest(own, *value + step + (own->type == PARAMETER_INT ? rng_unit(&search->random) - 0.5 : 0));
}

static void add_noise(coverage *search, double size, double *values)
{
    for (size_t i = 0; i < search->space.count; i++) {
        const parameter *own = space_parameter(&search->space, i);
        move_by(search, i, size * (own->max - own->min) * rng_normal(&search->random), values);
    }
}

/* Regresses the settings on the metrics, over elites within `reach` cells, and takes the step that this gives for
 * the way to the opening. That way round the fit has two unknowns, however many parameters there are. */
static void aim(coverage *search, const opening *target, int reach, double *values)
{
    const sample *near[NEIGHBOURS];
    double xs[NEIGHBOURS];
    double ys[NEIGHBOURS];
    double from_x = SIDE * elites_along(search->archive, 0, target->parent->values[0]);
    double from_y = SIDE * elites_along(search->archive, 1, target->parent->values[1]);
    double xx = 1; /* a ridge, for elites that lie in a line */
    double yy = 1;
    double xy = 0;
    size_t count = 0;
    for (int tries = 0; tries < 6 * NEIGHBOURS && count < NEIGHBOURS; tries++) {
        int column = target->column + (int)rng_below(&search->random, 2 * (size_t)reach + 1) - reach;
        near[count] =
            elite_at(search, column, target->line + (int)rng_below(&search->random, 2 * (size_t)reach + 1) - reach);
        if (!near[count])
            continue;
        xs[count] = SIDE * elites_along(search->archive, 0, near[count]->values[0]) - from_x;
        ys[count] = SIDE * elites_along(search->archive, 1, near[count]->values[1]) - from_y;
        xx += xs[count] * xs[count];
        yy += ys[count] * ys[count];
        xy += xs[count] * ys[count];
        count++;
    }
    /* Often too far, since settings at the ends of their ranges take none of the step. */
    double stretch = pow(4, rng_unit(&search->random)) / (xx * yy - xy * xy);
    double dx = stretch * (target->column + 0.5 - from_x);
    double dy = stretch * (target->line + 0.5 - from_y);
    for (size_t i = 0; i < search->space.count; i++) {
        size_t position = search->space.moved[i];
        double step = 0;
        for (size_t k = 0; k < count; k++)
            step += (xs[k] * (yy * dx - xy * dy) + ys[k] * (xx * dy - xy * dx)) *
                    (settings_of(search, near[k])[position] - values[position]);
        move_by(search, i, step, values);
    }
}

/* Gives the seed. A child keeps its parent's, so that a small step in the settings is a small step in the plot. */
static gint64 emit(coverage *search, emitter kind, const GArray *openings, double *values)
{
    rng *random = &search->random;
    gint64 new_seed = (gint64)(rng_bits(random) & MAX_SEED);
    if (kind == EMIT_RANDOM || kind == EMIT_EDGES) {
        (kind == EMIT_RANDOM ? propose_random : propose_edges)(&search->space, random, values);
        return new_seed;
    }
    const opening *target = choose_opening(search, openings);
    const double *other = settings_of(search, elites_pick(search->archive, random));
    size_t size = search->plan->about->parameter_count * sizeof *values;
    memcpy(values, settings_of(search, target->parent), size);
    if (kind == EMIT_NEARBY)
        propose_nearby(&search->space, random, other, values);
    else if (kind == EMIT_GAUSSIAN)
        add_noise(search, 0.3 * pow(0.1, rng_unit(random)), values);
    else if (kind == EMIT_LINE)
        propose_on_line(&search->space, other, 0.3 * rng_normal(random), values);
    else if (kind != EMIT_NEW_SEED)
        aim(search, target, kind == EMIT_AIMED_NEAR ? 5 : 16, values);
    return memcmp(values, settings_of(search, target->parent), size) == 0 ? new_seed : target->parent->seed;
}

batch *coverage_propose(coverage *search, size_t rows)
{
    batch *round = batch_like(search->plan);
    g_autoptr(GArray) openings = list_openings(search);
    g_array_set_size(search->emitters, 0);
    for (size_t row = 0; row < rows; row++, search->proposed++) {
        settings chosen;
        memcpy(chosen.values, search->plan->points->data, search->plan->points->len * sizeof(double));
        emitter kind = choose_emitter(search);
        g_array_append_val(search->emitters, kind);
        gint64 seed = emit(search, kind, openings, chosen.values);
        batch_add_row(round, seed_of_number(seed), chosen.values);
    }
    return round;
}

/* The fittest in a cell is the farthest from the grid's middle, so that the edges creep outward. */
static void offer(elites *archive, const sample *sample)
{
    double x = elites_along(archive, 0, sample->values[0]) - 0.5;
    double y = elites_along(archive, 1, sample->values[1]) - 0.5;
    elites_offer(archive, sample->values, x * x + y * y, sample);
}

/* Makes the grid span every sample exactly. */
static void regrid(coverage *search)
{
    double low[] = {INFINITY, INFINITY};
    double high[] = {-INFINITY, -INFINITY};
    for (guint i = 0; i < search->samples->len; i++)
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], g_array_index(search->samples, sample, i).values[axis]);
            high[axis] = fmax(high[axis], g_array_index(search->samples, sample, i).values[axis]);
        }
    g_clear_pointer(&search->archive, elites_free);
    search->archive = elites_new(SIDE, low, high, sizeof(sample));
    for (guint i = 0; i < search->samples->len; i++)
        offer(search->archive, &g_array_index(search->samples, sample, i));
}

static bool spans(const elites *archive, const double values[2])
{
    return archive && values[0] >= archive->low[0] && values[0] <= archive->high[0] && values[1] >= archive->low[1] &&
           values[1] <= archive->high[1];
}

void coverage_learn(coverage *search, const table *round, const bool *passes)
{
    for (emitter each = 0; each < EMITTERS; each++) {
        search->tries[each] *= MEMORY;
        search->gains[each] *= MEMORY;
    }
    size_t parameters = search->plan->about->parameter_count;
    bool has_grown = false;
    for (size_t row = 0; row < round->rows; row++) {
        emitter kind = g_array_index(search->emitters, emitter, row);
        search->tries[kind]++;
        sample made = {{table_metric(round, 0)[row], table_metric(round, 1)[row]},
                       search->points->len,
                       (gint64)seed_list_number(&round->batch->seeds, row)};
        /* Doubled, so that the distance between any two values is finite too. */
        if (!passes[row] || !isfinite(2 * made.values[0]) || !isfinite(2 * made.values[1]))
            continue;
        g_array_append_vals(search->points, &g_array_index(round->batch->points, double, (row * parameters)),
                            (guint)parameters);
        g_array_append_val(search->samples, made);
        bool is_inside = spans(search->archive, made.values);
        search->gains[kind] += !is_inside || !elites_at(search->archive, elites_cell(search->archive, made.values));
        has_grown |= !is_inside;
        if (is_inside)
            offer(search->archive, &made);
    }
    if (has_grown)
        regrid(search);
}

const elites *coverage_archive(const coverage *search)
{
    return search->archive;
}

void coverage_free(coverage *search)
{
    batch_unref(search->plan);
    g_array_unref(search->samples);
    g_array_unref(search->points);
    g_array_unref(search->emitters);
    g_clear_pointer(&search->archive, elites_free);
    g_free(search);
}
