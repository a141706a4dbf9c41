/* One run of `check`: its requirements, and what the samples so far have shown of them. */
#pragma once

#include "analyses/analysis.h"
#include "base/expression.h"

enum { MOST_REQUIREMENTS = 32, CASES_EACH = 3, TENDENCY_BINS = 10 };

/* What stands for the requirement that every check has. */
#define NO_FAILURE "no failure"

/* A sample that broke something. */
typedef struct trial {
    typed_seed seed;
    settings settings;
    bool is_known; /* from an earlier check */
} trial;

/* A condition or, if it has none, one reason for failing. */
typedef struct requirement {
    char *text;
    expression *condition;
    double allowed; /* the share of samples that may break it */
    char *failure, *failure_key;
    bool timed_out;

    size_t broken, undefined, found_at;
    size_t random_broken;
    size_t (
        *tendency)[TENDENCY_BINS]; /* of the random breaks: for each parameter, how many had each part of its range */
    GArray *trials;
    json_t *measured; /* the row of each trial */
} requirement;

typedef struct checker {
    const study *study;
    const study_source *source;
    batch *model; /* it has the metrics, and no rows */
    settings base;
    parameter_set free; /* empty unless it hunts */
    bool hunts;
    GPtrArray *requirements;

    size_t made, known, broken, failed, timed_out;
    size_t random_made, random_failed;
    size_t (*random_bins)[TENDENCY_BINS];
    const char *stop_reason; /* once going on would only waste time */
} checker;

checker *checker_new(const study *study, GError **error);

typedef enum row_origin { ROW_KNOWN, ROW_HUNTED, ROW_RANDOM } row_origin;

/* Judges the rows from `first` up to `end`, or up to the one that gives it a reason to stop. */
void checker_judge(checker *checker, table *rows, size_t first, size_t end, row_origin origin);

/* For each of a table's rows, whether it breaks the requirement. It is for g_free. */
bool *requirement_breaks(const requirement *requirement, table *rows);

/* How many random samples its rate is of. */
size_t requirement_trials(const checker *checker, const requirement *requirement);

bool requirement_holds(const checker *checker, const requirement *requirement);

void checker_free(checker *checker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(checker, checker_free)
