#include "sources/rules/answer_cache.h"

#include "base/error.h"
#include "sources/rules/proposals.h"

#include <string.h>

enum { MOST_ANSWERS = 20000 };
enum { FEWEST_PROPOSALS = 16, PROPOSALS_A_ROUND = 500, VERDICTS_A_ROUND = 50, MOST_ROUNDS = 400 };

/* Among very many proposals the answers are seldom few enough to list, so that is tried late. */
enum { VERY_MANY_PROPOSALS = 50 * MOST_ANSWERS, LATE_ROUND = 20 };

/* One verdict takes about as long as listing the answers among this many proposals. */
enum { PROPOSALS_A_VERDICT = 30 };

static guint hash_answer_cache(const void *key)
{
    const answer_cache *hashed = key;
    guint hash = (guint)hashed->program_key;
    for (size_t i = 0; i < hashed->history_bytes; i++)
        hash = hash * 33 + hashed->history[i];
    return hash;
}

static gboolean keys_are_equal(const void *one_key, const void *other_key)
{
    const answer_cache *one = one_key;
    const answer_cache *other = other_key;
    return one->program_key == other->program_key && memcmp(one->history, other->history, one->history_bytes) == 0;
}

static void free_answer_cache(void *data)
{
    answer_cache *freed = data;
    g_clear_pointer(&freed->answers, g_array_unref);
    g_free(freed);
}

GHashTable *answer_caches_new(void)
{
    return g_hash_table_new_full(hash_answer_cache, keys_are_equal, free_answer_cache, NULL);
}

void answer_cache_list(answer_cache *known, ground_program *program, const strip_slot *slot)
{
    if (known->is_listed)
        return;
    ground_program_assume_history(program, slot);
    known->is_listed = true;
    known->answers = ground_program_answers(program, MOST_ANSWERS);
    known->has_answer = !known->answers || known->answers->len > 0;
}

static bool has_answer(answer_cache *known, ground_program *program, const strip_slot *slot)
{
    if (!known->has_answer && !known->is_listed) {
        ground_program_assume_history(program, slot);
        known->has_answer = ground_program_has_answer(program);
        if (!known->has_answer)
            answer_cache_list(known, program, slot);
    }
    return known->has_answer;
}

static const uint8_t *answer_at(const strip_sampler *sampler, const GArray *answers, size_t position)
{
    return (const uint8_t *)answers->data + position * sampler->strip_bytes;
}

/* If the slot's assets are among the answers, completes it with the state that they carry. */
static bool look_up(const strip_sampler *sampler, const GArray *answers, const strip_slot *slot, rng *random)
{
    size_t lanes = (size_t)sampler->lanes;
    size_t first = 0;
    for (size_t end = answers->len; first < end;) {
        size_t middle = (first + end) / 2;
        if (memcmp(answer_at(sampler, answers, middle), slot->strip, lanes) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    size_t count = 0;
    while (first + count < answers->len && memcmp(answer_at(sampler, answers, first + count), slot->strip, lanes) == 0)
        count++;
    if (count > 0)
        memcpy(slot->strip, answer_at(sampler, answers, first + rng_below(random, count)), sampler->strip_bytes);
    return count > 0;
}

static bool judge(answer_cache *known, ground_program *program, const strip_slot *slot, rng *random)
{
    if (!known->is_listed && (double)known->verdicts++ * PROPOSALS_A_VERDICT > known->proposals)
        answer_cache_list(known, program, slot);
    if (known->answers)
        return look_up(program->sampler, known->answers, slot, random);
    if (!ground_program_assume_tiles(program, slot, 0, program->sampler->lanes))
        return false;
    g_autoptr(GArray) answers = ground_program_answers(program, MOST_ANSWERS);
    return answers && look_up(program->sampler, answers, slot, random);
}

/* Answers that differ only in the state that they carry count as one, as they do when they are proposed. */
static void pick_answer(const ground_program *program, const GArray *answers, const strip_slot *slot, rng *random)
{
    const strip_sampler *sampler = program->sampler;
    g_autofree double *weights = g_new(double, answers->len);
    double best = -INFINITY;
    for (guint i = 0; i < answers->len; i++) {
        const uint8_t *answer = answer_at(sampler, answers, i);
        bool is_repeat = i > 0 && memcmp(answer, answer - sampler->strip_bytes, (size_t)sampler->lanes) == 0;
        weights[i] = is_repeat ? -INFINITY : proposal_points(program, slot, answer);
        best = MAX(best, weights[i]);
    }
    for (guint i = 0; i < answers->len; i++)
        weights[i] = pow(2, weights[i] - best);
    memcpy(slot->strip, answer_at(sampler, answers, pick_weighted(weights, answers->len, random)),
           (size_t)sampler->lanes);
    look_up(sampler, answers, slot, random);
}

static bool propose(answer_cache *known, proposer *proposer, int most, bool learns, rng *random)
{
    for (int proposals = 0, verdicts = 0; proposals < most && verdicts < VERDICTS_A_ROUND; proposals++) {
        if (!proposer_next(proposer, random))
            continue;
        if (judge(known, proposer->program, proposer->slot, random))
            return true;
        verdicts++;
        if (learns)
            proposer_learn(proposer);
    }
    return false;
}

/* For a cache key that has an answer, which the first few proposals missed. */
static bool persist(answer_cache *known, proposer *proposer, rng *random)
{
    int listing_round = known->proposals > VERY_MANY_PROPOSALS ? LATE_ROUND : 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (round > 0 && round <= LATE_ROUND)
            proposer_lean(proposer);
        if (propose(known, proposer, (int)MIN(known->proposals, PROPOSALS_A_ROUND), round > 0, random))
            return true;
        if (round < listing_round)
            continue;
        answer_cache_list(known, proposer->program, proposer->slot);
        if (known->answers) {
            pick_answer(proposer->program, known->answers, proposer->slot, random);
            return true;
        }
    }
    return false;
}

outcome answer_cache_draw(answer_cache *known, ground_program *program, const strip_slot *slot, rng *random,
                          GError **error)
{
    if (known->is_listed && !known->has_answer)
        return OUTCOME_DEAD_END;
    proposer proposer;
    proposer_init(&proposer, program, slot);
    if (propose(known, &proposer, FEWEST_PROPOSALS, false, random))
        return OUTCOME_DRAWN;
    if (!has_answer(known, program, slot))
        return OUTCOME_DEAD_END;
    bool is_drawn = persist(known, &proposer, random);
    proposer_clear(&proposer);
    if (is_drawn)
        return OUTCOME_DRAWN;
    g_set_error(error, error_domain(), ERROR_TOO_LARGE,
                "Strip %d cannot be drawn fairly: it has too many answers to list, and too few to hit on. Write the "
                "tightest rule with at_least, at_most or variation, or add a preference that leans its way.",
                slot->number);
    return OUTCOME_ERROR;
}
