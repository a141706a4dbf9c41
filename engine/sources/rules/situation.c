#include "sources/rules/situation.h"

#include "sources/rules/proposals.h"

#include <string.h>

enum { MOST_ANSWERS = 20000, MOST_PROPOSALS = 20000, FEWEST_PROPOSALS = 16, MOST_VERDICTS = 200 };

/* One verdict takes about as long as listing the answers among this many proposals. */
enum { PROPOSALS_A_VERDICT = 30 };

static guint hash_situation(const void *key)
{
    const situation *hashed = key;
    guint hash = (guint)hashed->program_key;
    for (size_t i = 0; i < hashed->history_bytes; i++)
        hash = hash * 33 + hashed->history[i];
    return hash;
}

static gboolean situations_are_equal(const void *one_key, const void *other_key)
{
    const situation *one = one_key;
    const situation *other = other_key;
    return one->program_key == other->program_key && memcmp(one->history, other->history, one->history_bytes) == 0;
}

static void free_situation(void *data)
{
    situation *freed = data;
    g_clear_pointer(&freed->answers, g_array_unref);
    g_free(freed);
}

GHashTable *situations_new(void)
{
    return g_hash_table_new_full(hash_situation, situations_are_equal, free_situation, NULL);
}

void situation_list(situation *known, program *program, const site *site)
{
    if (known->is_listed)
        return;
    program_assume_history(program, site);
    known->is_listed = true;
    known->answers = program_answers(program, MOST_ANSWERS);
    known->has_answer = !known->answers || known->answers->len > 0;
}

static bool has_answer(situation *known, program *program, const site *site)
{
    if (!known->has_answer && !known->is_listed) {
        program_assume_history(program, site);
        known->has_answer = solver_solve(program->solver, program->assumptions, NULL, NULL);
        if (!known->has_answer)
            situation_list(known, program, site);
    }
    return known->has_answer;
}

static const uint8_t *answer_at(const workbench *bench, const GArray *answers, size_t position)
{
    return (const uint8_t *)answers->data + position * bench->strip_bytes;
}

/* If the site's assets are among the answers, completes it with the state that they carry. */
static bool look_up(const workbench *bench, const GArray *answers, const site *site, rng *random)
{
    size_t lanes = (size_t)bench->lanes;
    size_t first = 0;
    for (size_t end = answers->len; first < end;) {
        size_t middle = (first + end) / 2;
        if (memcmp(answer_at(bench, answers, middle), site->strip, lanes) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    size_t count = 0;
    while (first + count < answers->len && memcmp(answer_at(bench, answers, first + count), site->strip, lanes) == 0)
        count++;
    if (count > 0)
        memcpy(site->strip, answer_at(bench, answers, first + rng_below(random, count)), bench->strip_bytes);
    return count > 0;
}

static bool judge(situation *known, program *program, const site *site, rng *random)
{
    if (!known->is_listed && (double)known->verdicts++ * PROPOSALS_A_VERDICT > known->proposals)
        situation_list(known, program, site);
    if (known->answers)
        return look_up(program->bench, known->answers, site, random);
    program_assume_history(program, site);
    for (int lane = 0; lane < program->bench->lanes; lane++)
        if (!program_assume_asset(program, lane, site->strip[lane]))
            return false;
    g_autoptr(GArray) answers = program_answers(program, MOST_ANSWERS);
    return answers && look_up(program->bench, answers, site, random);
}

static void pick_answer(const program *program, const GArray *answers, const site *site, rng *random)
{
    g_autofree double *weights = g_new(double, answers->len);
    double best = -INFINITY;
    for (guint i = 0; i < answers->len; i++) {
        weights[i] = proposal_points(program, site, answer_at(program->bench, answers, i));
        best = MAX(best, weights[i]);
    }
    for (guint i = 0; i < answers->len; i++)
        weights[i] = exp2(weights[i] - best);
    size_t picked = pick_weighted(weights, answers->len, random);
    memcpy(site->strip, answer_at(program->bench, answers, picked), program->bench->strip_bytes);
}

outcome situation_draw(situation *known, program *program, const site *site, rng *random)
{
    if (known->is_listed && !known->has_answer)
        return OUTCOME_DEAD_END;
    chain ahead;
    proposals_prepare(ahead, program, site);
    int most = (int)CLAMP(known->proposals, FEWEST_PROPOSALS, MOST_PROPOSALS);
    for (int proposals = 1, verdicts = 0; proposals <= most && verdicts < MOST_VERDICTS; proposals++) {
        bool is_worth_asking = proposals_next(ahead, program, site, random);
        verdicts += is_worth_asking;
        if (is_worth_asking && judge(known, program, site, random))
            return OUTCOME_EXACT;
        if (proposals == FEWEST_PROPOSALS && !has_answer(known, program, site))
            return OUTCOME_DEAD_END;
    }
    situation_list(known, program, site);
    if (known->answers) {
        pick_answer(program, known->answers, site, random);
        return OUTCOME_EXACT;
    }
    return proposals_settle(program, site, random) && judge(known, program, site, random) ? OUTCOME_INEXACT
                                                                                          : OUTCOME_DEAD_END;
}
