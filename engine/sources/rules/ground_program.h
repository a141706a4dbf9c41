/* The ground program for a strip. The strips before it are left open and fixed by assumptions, so that one grounding
 * serves whatever they hold. */
#pragma once

#include "sources/rules/strip_sampler.h"

/* A strip's counts: one for each asset, and one of the lanes that differ from the strip before. */
enum { COUNT_OF_CHANGES = MOST_ASSETS, COUNT_KINDS };

/* What the knowledge base tells the engine of its rules, so that likely strips can be proposed without the solver. A
 * pair's weight is at [earlier * assets + later], and is 0 if the two may not meet. */
typedef struct hints {
    double *along, *across;
    double *in_lane; /* [lane * assets + asset] */
    int least[COUNT_KINDS], most[COUNT_KINDS];
} hints;

typedef struct ground_program {
    const strip_sampler *sampler;
    solver *solver;
    int history;
    clingo_literal *tiles;   /* [(strip * lanes + lane) * assets + asset], with the current strip last */
    clingo_literal *carried; /* into the current strip, then out of it */
    hints hints;
    GArray *assumptions;
    int solves;
} ground_program;

ground_program *ground_program_new(const strip_sampler *sampler, const strip_slot *slot, GError **error);
void ground_program_free(ground_program *program);

/* The preferences may come from another grounding than the program's own. */
void ground_program_read_hints(ground_program *program, const solver *preferences);

/* The facts that say where a slot is. */
void strip_slot_write_facts(const strip_sampler *sampler, const strip_slot *slot, GString *text);

/* Starts the assumptions again, from the strips before the slot. */
void ground_program_assume_history(ground_program *program, const strip_slot *slot);

/* The same, with `count` of the slot's own tiles from a lane on. It gives false if one can never be there. */
bool ground_program_assume_tiles(ground_program *program, const strip_slot *slot, int lane, int count);

bool ground_program_has_answer(ground_program *program);

/* The strips that the assumptions allow, sorted; or NULL if there are more than `most`. */
GArray *ground_program_answers(ground_program *program, guint most);

/* The weight of an asset in a lane of the slot, leaving aside its neighbours within the strip. */
double ground_program_weigh_tile(const ground_program *program, const strip_slot *slot, int lane, int asset);

/* A position, with a chance in proportion to its weight. */
size_t pick_weighted(const double *weights, size_t count, rng *random);
