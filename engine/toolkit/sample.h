/* The engine's side of rf_sample. */
#pragma once

#include "base/arena.h"
#include "base/json.h"
#include "base/random.h"

#include <setjmp.h>

enum { SAMPLE_FAILURE_BYTES = 1024 };

struct rf_sample {
    rng random; /* first, because the inline functions of rangefinder.h look for it there */
    uint32_t seed;
    arena arena;
    const struct legend *legend; /* for the grids that the sample makes */
    jmp_buf escape;              /* where rf_fail goes */
    char failure[SAMPLE_FAILURE_BYTES];
    const json_t *given; /* the row as a generator that runs elsewhere made it */
    json_t *pictures;    /* those made so far, or NULL */
    bool keeps_state;    /* the generator's variables are left as the last sample left them */

    const char *wanted_stage; /* NULL for the finished content */
    const void *staged;       /* what rf_stage was given for it */
    jmp_buf stage_exit;       /* where rf_stage then goes */
};

/* Frees what the last sample made, and starts the random numbers of this seed. */
void sample_begin(rf_sample *sample, uint32_t seed);
