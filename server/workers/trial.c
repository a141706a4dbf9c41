#include "workers/trial.h"

#include "analyses/printing.h"
#include "base/error.h"
#include "workers/dispatch.h"

/* Cheap generators are tried on more seeds. Nobody should wait long to learn that a generator is slow. */
enum { FEWEST_SEEDS = 2, MOST_SEEDS = 8, LONGEST_SAMPLE_SECONDS = 3 };
static const double BUDGET_SECONDS = 0.02;

enum { TIMINGS = 2, MOST_TIMED_ROUNDS = 16 };
static const double TIMING_SECONDS = 0.01;

/* The seeds from `first` to `last`, up or down: once with their pictures, or for some rounds with none. */
typedef struct pass {
    int first, last;
    bool fresh;
    int timed_rounds;
} pass;

static table *make_rows(hosted *source, const claim *claim, pass pass, GError **error)
{
    settings defaults;
    settings_from_json(source->about, NULL, &defaults, NULL, NULL);
    g_autoptr(batch) rows = batch_new(source->about, 0);
    batch_choose_metrics(rows, NULL, NULL);
    int count = ABS(pass.last - pass.first) + 1;
    int step = pass.first < pass.last ? 1 : -1;
    for (int i = 0; i < count * MAX(pass.timed_rounds, 1); i++)
        batch_add_row(rows, (uint32_t)(pass.first + step * (i % count)), defaults.values);
    g_autoptr(table) made = table_new(rows, 0, rows->rows);
    task trial = {.claim = *claim, .fresh = pass.fresh, .table = made, .pictures = pass.timed_rounds ? 0 : rows->rows};
    if (!source->program)
        trial.claim.timeout = MIN(claim->timeout, LONGEST_SAMPLE_SECONDS);
    dispatch_run(source, &trial);
    if (trial.error) {
        g_propagate_error(error, trial.error);
        return NULL;
    }
    /* A busy machine only ever adds time, so the least is the truest. */
    double cost = MAX(trial.seconds / (double)rows->rows, 1e-9);
    source->cost = source->usual_cost = source->usual_cost > 0 ? MIN(source->usual_cost, cost) : cost;
    return g_steal_pointer(&made);
}

static char *describe_difference(const table *one, size_t one_row, const table *other, size_t other_row)
{
    const row_note *one_note = table_note(one, one_row);
    const row_note *other_note = table_note(other, other_row);
    if (!one_note || !other_note || one_note->timed_out || other_note->timed_out)
        return NULL;
    if (!one_note->failure != !other_note->failure)
        return g_strdup("it failed one time and not the other");
    for (guint i = 0; i < one->batch->metrics->len; i++) {
        json_auto_t *first = json_measure(table_metric(one, i)[one_row]);
        json_auto_t *second = json_measure(table_metric(other, i)[other_row]);
        g_autofree char *first_text = print_value(first);
        g_autofree char *second_text = print_value(second);
        if (!json_equal(first, second))
            return g_strdup_printf("%s was %s and then %s", batch_metric(one->batch, i)->name, first_text, second_text);
    }
    json_object_del(one_note->picture, "output");
    json_object_del(other_note->picture, "output");
    bool same = one_note->failure || json_equal(one_note->picture, other_note->picture);
    return same ? NULL : g_strdup("the content differed");
}

/* A quick generator's time is lost beside that of its pictures and of the trip to the worker, so it is timed again. */
static bool time_seeds(hosted *source, const claim *claim, int seeds, GError **error)
{
    for (int timing = 0; timing < TIMINGS && !source->program; timing++) {
        int rounds = (int)MIN(TIMING_SECONDS / (source->cost * seeds), MOST_TIMED_ROUNDS);
        g_autoptr(table) timed = rounds > 0 ? make_rows(source, claim, (pass){1, seeds, false, rounds}, error) : NULL;
        if (!timed)
            return rounds == 0;
    }
    return true;
}

/* The second pass goes backwards and in a new process, which shows up both state that is carried between samples and
 * randomness that comes from the clock, the process or an address. */
static bool try_seeds(hosted *source, const claim *claim, GError **error)
{
    g_autoptr(table) first = make_rows(source, claim, (pass){1, 1}, error);
    if (!first || table_has_timeouts(first))
        return first != NULL;
    int seeds = (int)CLAMP(BUDGET_SECONDS / source->cost, FEWEST_SEEDS, MOST_SEEDS);
    g_autoptr(table) rest = make_rows(source, claim, (pass){2, seeds}, error);
    g_autoptr(table) again = rest ? make_rows(source, claim, (pass){seeds, 1, .fresh = true}, error) : NULL;
    for (size_t seed = 1; again && seed <= (size_t)seeds && !source->unrepeatable; seed++) {
        g_autofree char *difference =
            describe_difference(seed == 1 ? first : rest, seed == 1 ? 0 : seed - 2, again, (size_t)seeds - seed);
        if (difference)
            source->unrepeatable = g_strdup_printf("This generator is not repeatable: seed %zu was made twice, and %s. "
                                                   "Look for randomness that does not come "
                                                   "from the sample, or for state that is kept between samples. Until "
                                                   "then its runs are not cached, and their "
                                                   "pictures are stored with them.",
                                                   seed, difference);
    }
    return again && time_seeds(source, claim, seeds, error);
}

bool trial_run(hosted *source, const claim *claim, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&source->lock);
    if (source->program && !program_is_running(source->program))
        return true;
    /* Rows that are read from files have no randomness to check. */
    if (!source->tried)
        source->tried = source->about->rows > 0 || try_seeds(source, claim, error);
    return source->tried;
}
