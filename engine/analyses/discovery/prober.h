/* Trying values of a generator's variables: always on the same seeds, and each time in a new process. */
#pragma once

#include "analyses/sampler.h"

#include <stdatomic.h>

/* A bound is confirmed on this many times the usual seeds, and then stressed with many more. If none of 6,000 fails,
 * then under 1 in 2,000 do, with 95% confidence. */
enum { THOROUGHNESS = 4, STRESS_SEEDS = 6000 };

/* Threads may share it. */
typedef struct prober {
    sampler *sampler;
    const study_source *source;
    int seeds;
    double effort;         /* seconds for stressing one bound */
    double usual_seconds;  /* a sample, at the defaults */
    double slowest;        /* seconds a sample */
    double warm_up;        /* seconds that a new process is forgiven, as for grounding rules or filling a cache */
    double failing_share;  /* of the samples at the defaults */
    _Atomic(GError *) end; /* what ended the whole search, such as a cancellation; every later probe fails at once */
    atomic_int probes;

    /* How the defaults stand up to stress. It is learned only if some bound does not. */
    size_t has_baseline;
    double rare_failing_share;
    bool breaks_anyway; /* they crash or hang */
} prober;

typedef enum verdict { VERDICT_FINE, VERDICT_FAILS, VERDICT_CRASHES, VERDICT_HANGS, VERDICT_SLOW } verdict;

static const char *const VERDICT_NAMES[] = {
    [VERDICT_FAILS] = "error", [VERDICT_CRASHES] = "crash", [VERDICT_HANGS] = "hang", [VERDICT_SLOW] = "too_slow"};

typedef struct outcome {
    verdict verdict;
    int seeds, failed; /* of those that were answered for */
    double seconds;    /* a sample */
    digest made;
    char reason[200];
} outcome;

typedef enum probe_kind {
    PROBE_PLAIN,
    PROBE_BRIEF,    /* only whether it works is wanted, however slowly */
    PROBE_THOROUGH, /* that, on more seeds */
    PROBE_STRESS,   /* that, on as many as the effort allows */
    PROBE_HARDER,   /* that, with more effort, for a value that is near a failure */
} probe_kind;

/* Learns what is usual. Gives the answer at the defaults, as sources/variables.h describes it. */
json_t *prober_begin(prober *prober, double timeout, GError **error);

/* `values` is {name: number}. If `answer` is not NULL it gets the source's own, with a picture, or NULL. */
outcome prober_try(prober *prober, const json_t *values, probe_kind kind, json_t **answer);

/* The same, with one value on top of those in `context`. */
outcome prober_try_one(prober *prober, const json_t *context, const char *name, double value, probe_kind kind,
                       json_t **answer);

/* Many seeds if samples take so few `seconds` that a probe can afford them, and otherwise the usual ones. */
int prober_fine_seeds(const prober *prober, double seconds);

/* As prober_try_one, on that many seeds, to show a difference that few samples have. */
outcome prober_try_finely(prober *prober, const json_t *context, const char *name, double value, int seeds);

/* How many different values a sweep can afford, if a sample takes `seconds`. */
int prober_sweep_length(const prober *prober, double seconds);

/* Whether a variable works at each of a list of values. They share one process, and each has seeds of its own. */
outcome prober_sweep(prober *prober, const json_t *context, const char *name, json_t *values, double seconds);

/* A brief probe of values that may take `slowdown` times as long as the defaults without having hung. */
outcome prober_try_slower(prober *prober, const json_t *values, double slowdown);

/* Whether the values fail on each of a few seeds, and not only on some. */
bool prober_always_fails(prober *prober, const json_t *values);

/* Calls `step` for each element, on several threads, so that their probes keep the workers busy. */
void for_each_at_once(GArray *elements, GFunc step, void *context);

static inline bool outcomes_match(const outcome *one, const outcome *other)
{
    return one->verdict == other->verdict && g_str_equal(one->made.text, other->made.text);
}
