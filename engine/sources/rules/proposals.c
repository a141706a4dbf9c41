#include "sources/rules/proposals.h"

enum { PAIR_UNASKED, PAIR_POSSIBLE, PAIR_IMPOSSIBLE };

static const double LEANING_STEPS[] = {4, 1, 0.25};
static const double LEAST_GAIN_POINTS = 0.02;

static bool changes(const proposer *proposer, int lane, int asset)
{
    const ground_program *program = proposer->program;
    return program->history > 0 && (proposer->slot->strip - program->sampler->strip_bytes)[lane] != asset;
}

/* For an asset in this lane, and one in the next. */
static uint8_t *pair_at(const proposer *proposer, int lane, int asset, int next)
{
    int assets = proposer->program->sampler->assets->count;
    return &proposer->pairs[(lane * assets + asset) * assets + next];
}

static double weigh_tile(const proposer *proposer, int lane, int asset)
{
    double weight = ground_program_weigh_tile(proposer->program, proposer->slot, lane, asset);
    const double *leanings = proposer->leanings;
    return leanings ? weight * pow(2, leanings[asset] + changes(proposer, lane, asset) * leanings[COUNT_OF_CHANGES])
                    : weight;
}

static double weigh_pair(const proposer *proposer, int lane, int asset, int next)
{
    if (proposer->pairs && *pair_at(proposer, lane, asset, next) == PAIR_IMPOSSIBLE)
        return 0;
    return proposer->program->hints.across[asset * proposer->program->sampler->assets->count + next];
}

static double counted(double weight, bool only_counts)
{
    return only_counts ? weight > 0 : weight;
}

/* Gives the weight of all the proposals, less `scale` points, which are taken out to keep it in range. */
static double fill_chain(proposer *proposer, bool only_counts, int *scale)
{
    int lanes = proposer->program->sampler->lanes;
    int assets = proposer->program->sampler->assets->count;
    double total = 0;
    *scale = 0;
    for (int lane = lanes - 1; lane >= 0; lane--) {
        int points;
        frexp(total, &points);
        *scale += points;
        double unit = ldexp(1, -points);
        total = 0;
        for (int asset = 0; asset < assets; asset++) {
            double own = counted(weigh_tile(proposer, lane, asset), only_counts);
            double rest = lane == lanes - 1;
            for (int next = 0; own > 0 && lane < lanes - 1 && next < assets; next++)
                rest += counted(weigh_pair(proposer, lane, asset, next), only_counts) * proposer->ahead[lane + 1][next];
            total += proposer->ahead[lane][asset] = own * rest * unit;
        }
    }
    return total;
}

static void begin(proposer *proposer, ground_program *program, const strip_slot *slot)
{
    proposer->program = program;
    proposer->slot = slot;
    proposer->leanings = NULL;
    proposer->pairs = NULL;
}

double proposals_count(ground_program *program, const strip_slot *slot)
{
    proposer counter;
    begin(&counter, program, slot);
    int scale;
    double total = fill_chain(&counter, true, &scale);
    return ldexp(total, scale);
}

double proposal_points(const ground_program *program, const strip_slot *slot, const uint8_t *strip)
{
    int assets = program->sampler->assets->count;
    double points = 0;
    for (int lane = 0; lane < program->sampler->lanes; lane++)
        points += logb(ground_program_weigh_tile(program, slot, lane, strip[lane]) *
                       (lane ? program->hints.across[strip[lane - 1] * assets + strip[lane]] : 1));
    return points;
}

void proposer_init(proposer *proposer, ground_program *program, const strip_slot *slot)
{
    begin(proposer, program, slot);
    fill_chain(proposer, false, &(int){0});
}

void proposer_clear(proposer *proposer)
{
    g_free(proposer->leanings);
    g_free(proposer->pairs);
}

/* The fewest points that leaning gives to a strip which keeps to the counts. */
static double least_lent(const proposer *proposer)
{
    const hints *hints = &proposer->program->hints;
    double points = 0;
    for (int count_kind = 0; count_kind < COUNT_KINDS; count_kind++)
        points += proposer->leanings[count_kind] *
                  (proposer->leanings[count_kind] > 0 ? hints->least : hints->most)[count_kind];
    return points;
}

/* A strip that leaning has favoured over others is dropped as much more often, which undoes the favour exactly. */
static bool survives_leaning(const proposer *proposer, const uint8_t *counts, rng *random)
{
    double lent = 0;
    for (int count_kind = 0; count_kind < COUNT_KINDS; count_kind++)
        lent += proposer->leanings[count_kind] * counts[count_kind];
    return rng_unit(random) < pow(2, least_lent(proposer) - lent);
}

bool proposer_next(const proposer *proposer, rng *random)
{
    const strip_sampler *sampler = proposer->program->sampler;
    const hints *hints = &proposer->program->hints;
    uint8_t *strip = proposer->slot->strip;
    int assets = sampler->assets->count;
    uint8_t counts[COUNT_KINDS] = {0};
    double weights[MOST_ASSETS];
    for (int lane = 0; lane < sampler->lanes; lane++) {
        for (int asset = 0; asset < assets; asset++)
            weights[asset] =
                proposer->ahead[lane][asset] * (lane ? weigh_pair(proposer, lane - 1, strip[lane - 1], asset) : 1);
        uint8_t picked = strip[lane] = (uint8_t)pick_weighted(weights, (size_t)assets, random);
        counts[COUNT_OF_CHANGES] += changes(proposer, lane, picked);
        if (++counts[picked] > hints->most[picked] || counts[COUNT_OF_CHANGES] > hints->most[COUNT_OF_CHANGES])
            return false;
    }
    for (int asset = 0; asset < assets; asset++)
        if (counts[asset] < hints->least[asset])
            return false;
    return counts[COUNT_OF_CHANGES] >= hints->least[COUNT_OF_CHANGES] &&
           (!proposer->leanings || survives_leaning(proposer, counts, random));
}

/* In points, and give or take a constant: how many tries it takes to propose an answer. */
static double waste(proposer *proposer)
{
    int scale;
    double total = fill_chain(proposer, false, &scale);
    return log2(total) + scale - least_lent(proposer);
}

static bool try_leaning(proposer *proposer, int count_kind, double step, double *least_waste)
{
    proposer->leanings[count_kind] += step;
    double tried = waste(proposer);
    if (isfinite(tried) && tried < *least_waste - LEAST_GAIN_POINTS) {
        *least_waste = tried;
        return true;
    }
    proposer->leanings[count_kind] -= step;
    return false;
}

/* The waste is convex in the leanings, so going downhill one count at a time is enough. */
void proposer_lean(proposer *proposer)
{
    const hints *hints = &proposer->program->hints;
    if (!proposer->leanings)
        proposer->leanings = g_new0(double, COUNT_KINDS);
    double least_waste = waste(proposer);
    for (size_t size = 0; size < G_N_ELEMENTS(LEANING_STEPS);) {
        bool gained = false;
        for (int count_kind = 0; count_kind < COUNT_KINDS; count_kind++)
            if (hints->least[count_kind] > 0 || hints->most[count_kind] < proposer->program->sampler->lanes)
                gained |= try_leaning(proposer, count_kind, LEANING_STEPS[size], &least_waste) ||
                          try_leaning(proposer, count_kind, -LEANING_STEPS[size], &least_waste);
        size += !gained;
    }
    waste(proposer);
}

void proposer_learn(proposer *proposer)
{
    ground_program *program = proposer->program;
    const uint8_t *strip = proposer->slot->strip;
    size_t assets = (size_t)program->sampler->assets->count;
    if (!proposer->pairs)
        proposer->pairs = g_malloc0_n((size_t)program->sampler->lanes, assets * assets);
    bool has_learnt = false;
    for (int lane = 0; lane + 1 < program->sampler->lanes; lane++) {
        uint8_t *pair = pair_at(proposer, lane, strip[lane], strip[lane + 1]);
        if (*pair != PAIR_UNASKED)
            continue;
        *pair = ground_program_assume_tiles(program, proposer->slot, lane, 2) && ground_program_has_answer(program)
                    ? PAIR_POSSIBLE
                    : PAIR_IMPOSSIBLE;
        has_learnt |= *pair == PAIR_IMPOSSIBLE;
    }
    if (has_learnt)
        fill_chain(proposer, false, &(int){0});
}
