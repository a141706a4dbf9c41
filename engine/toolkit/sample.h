/* The engine's side of rf_sample. */
#pragma once

#include "base/arena.h"
#include "base/json.h"
#include "base/random.h"
#include "base/seed.h"

#include <setjmp.h>

enum { SAMPLE_FAILURE_BYTES = 1024, SAMPLE_MOST_REMARKS = 4 };

struct rf_sample {
    rng random; /* first, because the inline functions of rangefinder.h look for it there */
    typed_seed seed;
    arena arena;
    const struct legend *legend; /* for the grids that the sample makes */
    jmp_buf escape;              /* where rf_fail goes */
    char failure[SAMPLE_FAILURE_BYTES];
    const json_t *given; /* the row as a generator that runs elsewhere made it */
    json_t *kept;        /* values that are freed with it, or NULL */
    json_t *categories;  /* {metric: text}, for texts that are not among its choices; or NULL */
    json_t *results;     /* of the metric functions that give several values, by name; or NULL */
    const json_t *roles; /* as grid/roles.h has them */
    json_t *remarks;     /* as keys, until the worker sends them; or NULL */
    bool is_timed;
    bool knows_seed;        /* the generator has asked for it */
    bool has_mixed_streams; /* see bundle_with_mixed_streams */
    bool keeps_state;       /* the generator's variables are left as the last sample left them */

    const char *wanted_stage; /* NULL for the finished content */
    const void *staged;       /* what rf_stage was given for it */
    jmp_buf stage_exit;       /* where rf_stage then goes */
};

/* Frees what the last sample made, and starts the random numbers of this seed. */
void sample_begin(rf_sample *sample, const typed_seed *seed);

/* Takes the value, and gives it back until the sample ends. */
json_t *sample_keep(rf_sample *sample, json_t *value);

/* Says something of the whole run. However many samples say the same, it is shown once. */
void sample_remark(rf_sample *sample, const char *format, ...) G_GNUC_PRINTF(2, 3);
