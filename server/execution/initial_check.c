#include "execution/initial_check.h"

#include "base/error.h"
#include "execution/repeatability.h"

/* Cheap generators are tried on more seeds. Nobody should wait long to learn that a generator is slow. */
enum { FEWEST_SEEDS = 2, MOST_SEEDS = 8, LONGEST_SAMPLE_SECONDS = 3 };
static const double BUDGET_SECONDS = 0.02;

enum { TIMINGS = 2, MOST_TIMED_ROUNDS = 16 };
static const double TIMING_SECONDS = 0.01;

/* The seeds from `first` to `last`, up or down: once with their pictures, or for some rounds with none. */
typedef struct pass {
    pace *pace;
    int first, last;
    bool fresh;
    int timed_rounds;
} pass;

static void keep_remark(const char *sentence, void *context)
{
    loaded_source *source = context;
    if (!source->sample_remark)
        source->sample_remark = g_strdup(sentence);
}

static table *make_rows(loaded_source *source, const requester *requester, pass pass, GError **error)
{
    settings defaults;
    settings_from_json(source->about, NULL, &defaults, NULL, NULL);
    g_autoptr(batch) rows = batch_new(source->about, 0);
    batch_choose_metrics(rows, NULL, NULL);
    int count = ABS(pass.last - pass.first) + 1;
    int step = pass.first < pass.last ? 1 : -1;
    for (int i = 0; i < count * MAX(pass.timed_rounds, 1); i++)
        batch_add_row(rows, seed_of_number(pass.first + step * (i % count)), defaults.values);
    g_autoptr(table) made = table_new(rows, 0, rows->rows);
    task check = {.requester = *requester,
                  .fresh = pass.fresh,
                  .pace = pass.pace,
                  .remark = keep_remark,
                  .context = source,
                  .table = made,
                  .pictures = pass.timed_rounds ? 0 : rows->rows};
    check.requester.timeout = MIN(requester->timeout, LONGEST_SAMPLE_SECONDS);
    loaded_source_run(source, &check);
    if (check.error) {
        g_propagate_error(error, check.error);
        return NULL;
    }
    if (!repeatability_judge_state(source, &check))
        return make_rows(source, requester, pass, error);
    if (repeatability_can_compare(&check))
        repeatability_offer_first_rows(source, made);
    /* A busy machine only ever adds time, so the least is the truest. */
    double cost = MAX(check.seconds / (double)rows->rows, 1e-9);
    source->cost = source->usual_cost = source->usual_cost > 0 ? MIN(source->usual_cost, cost) : cost;
    return g_steal_pointer(&made);
}

/* A quick generator's time is lost beside that of its pictures and of the trip to the worker, so it is timed again. */
static bool time_seeds(loaded_source *source, const requester *requester, pace *pace, int seeds, GError **error)
{
    for (int timing = 0; timing < TIMINGS && source->cost < source->executor->methods->task_seconds; timing++) {
        int rounds = (int)MIN(TIMING_SECONDS / (source->cost * seeds), MOST_TIMED_ROUNDS);
        g_autoptr(table) timed =
            rounds > 0 ? make_rows(source, requester, (pass){pace, 1, seeds, false, rounds}, error) : NULL;
        if (!timed)
            return rounds == 0;
    }
    return true;
}

/* The second pass goes backwards and in a new process, which shows up both state that is carried between samples and
 * randomness that comes from the clock, the process or an address. */
static bool try_seeds(loaded_source *source, const requester *requester, GError **error)
{
    pace pace = {0};
    g_autoptr(table) first = make_rows(source, requester, (pass){&pace, 1, 1}, error);
    if (!first || table_has_timeouts(first))
        return first != NULL;
    int seeds = (int)CLAMP(BUDGET_SECONDS / source->cost, FEWEST_SEEDS, MOST_SEEDS);
    /* One seed must do for the pace, or an endless second one would be waited for. */
    pace_add(&pace, (pace_sample){MOST_SEEDS, MOST_SEEDS * source->cost});
    g_autoptr(table) rest = make_rows(source, requester, (pass){&pace, 2, seeds}, error);
    g_autoptr(table) again = rest ? make_rows(source, requester, (pass){&pace, seeds, 1, .fresh = true}, error) : NULL;
    for (size_t seed = 1; again && seed <= (size_t)seeds; seed++)
        repeatability_compare(source, seed == 1 ? first : rest, seed == 1 ? 0 : seed - 2, again, (size_t)seeds - seed);
    return again && (table_has_timeouts(rest) || time_seeds(source, requester, &pace, seeds, error));
}

bool initial_check_run(loaded_source *source, const requester *requester, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&source->lock);
    if (executor_missing(source->executor))
        return true;
    /* Rows that are read from files have no randomness to check. */
    if (!source->tried)
        source->tried = source->about->rows > 0 || try_seeds(source, requester, error);
    return source->tried;
}
