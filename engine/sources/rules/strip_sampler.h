/* The rules at one set of settings, with the programs that have been grounded and the answers found so far.
 *
 * A strip is a record of bytes: an asset for each lane, then a bit for each state that it carries on. The strips of a
 * level lie one after another, so those that a strip follows are just before it.
 *
 * Nothing may depend on the order in which the solver finds answers, or on what has been remembered: the answers are
 * sorted, and every choice comes from the caller's random numbers. */
#pragma once

#include "base/random.h"
#include "model/settings.h"
#include "sources/rules/vocabulary.h"

/* An asset of an earlier strip that the rules no longer have. */
enum { UNKNOWN_ASSET = 255 };

typedef struct strip_sampler {
    const specification *rules;
    const vocabulary *assets;
    settings settings;
    vocabulary states;
    int lanes, length;
    size_t strip_bytes;
    GHashTable *programs; /* by their slot's number, negative if it sees the end */
    GHashTable *memory;   /* of answer_cache */
    size_t remembered_bytes;
    json_t *conflict; /* once it has been looked for */
} strip_sampler;

/* Where a strip is to be made. */
typedef struct strip_slot {
    uint8_t *strip;
    int number;        /* from 1 */
    bool sees_the_end; /* it is the last strip, or the level has one and a rule reads all of it */
} strip_slot;

strip_sampler *strip_sampler_new(const specification *rules, const vocabulary *assets, const double *settings,
                                 GError **error);
void strip_sampler_free(strip_sampler *sampler);

/* Takes on these settings if they differ only in preferences, and says whether it did. */
bool strip_sampler_adopt(strip_sampler *sampler, const double *settings);

/* How many earlier strips the rules can see from a slot. */
static inline int strip_slot_history(const strip_sampler *sampler, const strip_slot *slot)
{
    return MIN(slot->number - 1, sampler->rules->scope.memory);
}

/* Tells the rules which strips they may judge: `first` to `last`, and the nothing beyond any end of the level that is
 * in sight. Where that takes in strips still to be made, the solver may fill them as it likes. */
void strip_sampler_write_sight(const strip_sampler *sampler, int first, int last, bool sees_the_end, GString *text);

static inline bool strip_carries(const strip_sampler *sampler, const uint8_t *strip, int state)
{
    return strip[sampler->lanes + state / 8] >> state % 8 & 1;
}

static inline void strip_set_carried(const strip_sampler *sampler, uint8_t *strip, int state)
{
    strip[sampler->lanes + state / 8] |= (uint8_t)(1 << state % 8);
}

typedef enum outcome { OUTCOME_DRAWN, OUTCOME_DEAD_END, OUTCOME_ERROR } outcome;

/* Writes one of the slot's answers into it, each with a chance in proportion to its weight. */
outcome strip_sampler_draw(strip_sampler *sampler, const strip_slot *slot, rng *random, GError **error);

/* How many answers a slot has, or -1 if there are too many to count. */
int strip_sampler_count(strip_sampler *sampler, const strip_slot *slot);

/* A run of strips to fill, backing out of dead ends. */
typedef struct stretch {
    strip_slot first; /* `sees_the_end` says whether the stretch ends the level */
    int count;
    int backtracks, furthest;
} stretch;

outcome strip_sampler_fill(strip_sampler *sampler, stretch *stretch, rng *random, GError **error);

/* The smallest set of rules that leaves no level: {strips, rules: [{words, file, line}], message}. It is JSON's null if
 * a level exists. The sampler keeps it. */
const json_t *strip_sampler_conflict(strip_sampler *sampler, GError **error);

/* The call "strips": the next strips of an endless level. */
json_t *strip_sampler_continue(strip_sampler *sampler, const legend *legend, const json_t *arguments, GError **error);
