#include "sources/rules/strip_sampler.h"

#include "base/error.h"
#include "sources/rules/answer_cache.h"
#include "sources/rules/proposals.h"

#include <string.h>

enum { MOST_STATES = 4096 };
enum { TRIES_A_STRIP = 6, BACKTRACKS_A_LEAP = 64, STRIPS_A_LEAP = 4, MOST_BACKTRACKS_IN_A_ROW = 3000 };

/* A solver grows a little with each use. */
enum { MOST_SOLVES = 20000, MOST_PROGRAMS = 160, MOST_REMEMBERED_BYTES = 64 << 20, ENTRY_OVERHEAD_BYTES = 200 };

static ground_program *ground_program_for(strip_sampler *sampler, const strip_slot *wanted, int key, GError **error)
{
    ground_program *found = g_hash_table_lookup(sampler->programs, GINT_TO_POINTER(key));
    if (found && found->solves < MOST_SOLVES)
        return found;
    if (g_hash_table_size(sampler->programs) >= MOST_PROGRAMS)
        g_hash_table_remove_all(sampler->programs);
    found = ground_program_new(sampler, &(strip_slot){.number = ABS(key), .sees_the_end = wanted->sees_the_end}, error);
    if (found)
        g_hash_table_insert(sampler->programs, GINT_TO_POINTER(key), found);
    return found;
}

strip_sampler *strip_sampler_new(const specification *rules, const vocabulary *assets, const double *settings,
                                 GError **error)
{
    int lanes = (int)settings[rules->is_upward ? PARAMETER_WIDTH : PARAMETER_HEIGHT];
    int length = (int)settings[rules->is_upward ? PARAMETER_HEIGHT : PARAMETER_WIDTH];
    if (lanes < 1 || lanes > MOST_LANES || length < 1 || length > MOST_STRIPS)
        return fail_null(error, ERROR_INPUT, "A level is 1 to %d strips of 1 to %d tiles.", MOST_STRIPS, MOST_LANES);
    g_autoptr(solver) grounded = solver_new(rules, settings, "", error);
    if (!grounded)
        return NULL;
    strip_sampler *sampler = g_new(strip_sampler, 1);
    *sampler = (strip_sampler){
        .rules = rules,
        .assets = assets,
        .states = vocabulary_of(grounded, "state"),
        .lanes = lanes,
        .length = length,
        .programs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ground_program_free),
        .memory = answer_caches_new(),
    };
    sampler->strip_bytes = (size_t)lanes + ((size_t)sampler->states.count + 7) / 8;
    memcpy(sampler->settings.values, settings, rules->parameters->len * sizeof *settings);
    if (sampler->states.count <= MOST_STATES)
        return sampler;
    strip_sampler_free(sampler);
    return fail_null(error, ERROR_TOO_LARGE, "A strip can carry at most %d kinds of state.", MOST_STATES);
}

void strip_sampler_free(strip_sampler *sampler)
{
    g_hash_table_unref(sampler->programs);
    g_hash_table_unref(sampler->memory);
    vocabulary_clear(&sampler->states);
    json_decref(sampler->conflict);
    g_free(sampler);
}

static void reread_hints(void *key, void *program, void *preferences)
{
    ground_program_read_hints(program, preferences);
}

bool strip_sampler_adopt(strip_sampler *sampler, const double *settings)
{
    guint64 changed = 0;
    for (guint i = 0; i < sampler->rules->parameters->len; i++)
        changed |= settings[i] != sampler->settings.values[i] ? (guint64)1 << i : 0;
    if (changed == 0 || changed & ~sampler->rules->preference_only)
        return changed == 0;
    memcpy(sampler->settings.values, settings, sampler->rules->parameters->len * sizeof *settings);
    g_autoptr(solver) preferences =
        sampler->rules->scope.is_positional ? NULL : solver_new(sampler->rules, settings, "", NULL);
    if (preferences)
        g_hash_table_foreach(sampler->programs, reread_hints, preferences);
    else
        g_hash_table_remove_all(sampler->programs);
    return true;
}

void strip_sampler_write_sight(const strip_sampler *sampler, int first, int last, bool sees_the_end, GString *text)
{
    scope scope = sampler->rules->scope;
    if (sees_the_end && scope_is_whole(scope)) {
        g_string_append_printf(text, " strip(%d..%d). 1 { contains_asset(T,A) : asset(A) } 1 :- place(X,_,T), X > %d.",
                               last + 1, sampler->length, last);
        last = sampler->length;
    }
    g_string_append_printf(text, " _in_sight(T) :- place(_,_,T). _in_sight(%d..%d).", first,
                           sees_the_end ? last + scope.memory : last);
}

/* Rules that do not ask where they are get the same program everywhere, once the first strip is out of sight. */
static int program_key(const strip_sampler *sampler, const strip_slot *slot)
{
    scope scope = sampler->rules->scope;
    int number = scope.is_positional ? slot->number : MIN(slot->number, scope.memory + 1);
    return slot->sees_the_end ? -number : number;
}

static answer_cache *recall(strip_sampler *sampler, ground_program *program, const strip_slot *slot)
{
    size_t bytes = (size_t)strip_slot_history(sampler, slot) * sampler->strip_bytes;
    answer_cache wanted = {program_key(sampler, slot), bytes, slot->strip - bytes};
    answer_cache *known = g_hash_table_lookup(sampler->memory, &wanted);
    if (known)
        return known;
    if (sampler->remembered_bytes > MOST_REMEMBERED_BYTES) {
        g_hash_table_remove_all(sampler->memory);
        sampler->remembered_bytes = 0;
    }
    known = g_malloc(sizeof *known + bytes);
    *known = wanted;
    known->history = memcpy(known + 1, wanted.history, bytes);
    known->proposals = proposals_count(program, slot);
    g_hash_table_add(sampler->memory, known);
    sampler->remembered_bytes += ENTRY_OVERHEAD_BYTES + bytes;
    return known;
}

/* An array may hold twice the room that it uses. */
static size_t listed_bytes(const strip_sampler *sampler, const answer_cache *known)
{
    return known->answers ? 2 * sampler->strip_bytes * known->answers->len : 0;
}

outcome strip_sampler_draw(strip_sampler *sampler, const strip_slot *slot, rng *random, GError **error)
{
    ground_program *program = ground_program_for(sampler, slot, program_key(sampler, slot), error);
    if (!program)
        return OUTCOME_ERROR;
    answer_cache *known = recall(sampler, program, slot);
    /* How many random numbers a dead end uses depends on what is remembered, so each draw has its own. */
    rng own = rng_new(rng_bits(random), 0);
    size_t before = listed_bytes(sampler, known);
    outcome drawn = answer_cache_draw(known, program, slot, &own, error);
    sampler->remembered_bytes += listed_bytes(sampler, known) - before;
    return drawn;
}

int strip_sampler_count(strip_sampler *sampler, const strip_slot *slot)
{
    ground_program *program = ground_program_for(sampler, slot, program_key(sampler, slot), NULL);
    answer_cache apart = {0};
    if (program)
        answer_cache_list(&apart, program, slot);
    g_autoptr(GArray) answers = apart.answers;
    return answers ? (int)answers->len : -1;
}

/* How many strips to keep after a dead end. A strip is drawn a few times before the one before it is. Now and then it
 * leaps back, further the longer it is stuck, in case the cause lies well behind. */
static int back_up(uint8_t *tries, int done, int stuck, rng *random)
{
    int kept = done - 1;
    if (stuck % BACKTRACKS_A_LEAP == 0)
        kept -= (int)rng_below(random, (size_t)MIN(stuck / BACKTRACKS_A_LEAP * STRIPS_A_LEAP, done));
    while (kept > 0 && ++tries[kept] >= TRIES_A_STRIP)
        kept--;
    memset(tries + kept + 1, 0, (size_t)(done - kept));
    return kept;
}

outcome strip_sampler_fill(strip_sampler *sampler, stretch *stretch, rng *random, GError **error)
{
    uint8_t tries[MOST_STRIPS] = {0};
    for (int done = 0, stuck = 0; done < stretch->count;) {
        strip_slot next = {stretch->first.strip + (size_t)done * sampler->strip_bytes, stretch->first.number + done,
                           stretch->first.sees_the_end &&
                               (done == stretch->count - 1 || scope_is_whole(sampler->rules->scope))};
        outcome drawn = strip_sampler_draw(sampler, &next, random, error);
        if (drawn == OUTCOME_ERROR || (drawn == OUTCOME_DEAD_END && (done == 0 || ++stuck > MOST_BACKTRACKS_IN_A_ROW)))
            return drawn;
        if (drawn == OUTCOME_DEAD_END) {
            stretch->backtracks++;
            done = back_up(tries, done, stuck, random);
            continue;
        }
        if (++done > stretch->furthest) {
            stretch->furthest = done;
            stuck = 0;
        }
    }
    return OUTCOME_DRAWN;
}
