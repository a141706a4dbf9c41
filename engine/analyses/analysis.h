/* An analysis: straight-line code that asks a sampler for tables and reduces them to a result. To add one, write a file
 * that defines an `analysis`, and name it in the list in analysis.c. */
#pragma once

#include "analyses/sampler.h"
#include "base/options.h"

enum { MAX_SOURCES = 32, ANALYSIS_OPTION_LISTS = 5 };
#define USUAL_TIMEOUT_SECONDS 10

/* One use of an analysis. */
typedef struct study {
    const json_t *options; /* checked, with their defaults */
    const study_source *sources[MAX_SOURCES];
    size_t source_count;
    sampler *sampler; /* NULL during `check` */
} study;

/* As sampler_remark. During `check` it does nothing. */
#define study_remark(study, ...) sampler_remark((study)->sampler, __VA_ARGS__)

typedef struct analysis {
    const char *name;
    const char *summary;
    const char *reading; /* one sentence on how to read the result */
    size_t min_sources, max_sources;
    const option *options; /* its own */
    bool samples;          /* it also takes SAMPLING_OPTIONS */
    bool contrasts;        /* even a lone source becomes several things, each with a table */
    bool makes_file;       /* its result has "file": {name, base64}, which the command line's --out writes */
    /* Optional. Refuses what can be refused without measuring, so that no job is made of it. */
    bool (*check)(const study *study, GError **error);
    /* Optional. The options as clients are shown them, where some may be typed in a syntax of the analysis's own. */
    json_t *(*options_as_read)(const json_t *options);
    json_t *(*run)(const study *study, GError **error);
    /* The result, for a person at a terminal. */
    void (*print)(const json_t *result, GString *text);
} analysis;

/* Ended by NULL. */
extern const analysis *const ANALYSES[];

/* set, metrics, seed and timeout. */
extern const option SAMPLING_OPTIONS[];

/* It goes beside every option "samples". */
/* clang-format off */
#define SEEDS_OPTION \
    {"seeds", OPTION_SEEDS, "Exactly these seeds, in place of \"samples\": 0..9999, or 5,9,11, or a file with one a line.", .max = MOST_LISTED_SEEDS}
/* clang-format on */

/* Options that change how a source's files are read. They become part of its bundle, and so of its identity. */
extern const option READING_OPTIONS[];

const analysis *analysis_require(const char *name, GError **error);

/* Whether its CSV has the rows of several sources or stages. */
bool analysis_joins_tables(const analysis *analysis, const json_t *options, size_t source_count);

/* All the options that the analysis takes, then `more` if it is not NULL, then NULL. */
void analysis_option_lists(const analysis *analysis, const option *more, const option *lists[ANALYSIS_OPTION_LISTS]);

/* The bundle with whichever READING_OPTIONS are among `options` put into it. */
bundle *analysis_apply_reading_options(bundle *files, const json_t *options);

/* The READING_OPTIONS that a bundle has in it. */
json_t *analysis_reading_of(bundle *files);

/* The options, with the READING_OPTIONS that "each" gives for one of the sources. */
json_t *analysis_options_for(const json_t *options, size_t source);

/* The option "seeds" if it is given. Otherwise as batch_take, with a remark where that is not just what the files hold.
 */
void study_take(const study *study, const study_source *source, batch *batch, size_t samples);

/* A batch with the study's seed and metrics, and no points or rows yet. `chosen` gets the defaults with "set" applied,
 * and `named`, if not NULL, the parameters that "set" named. */
batch *study_batch(const study *study, const study_source *source, settings *chosen, parameter_set *named,
                   GError **error);
