#include "sources/rules/proposals.h"

#include <string.h>

enum { MOST_PROPOSALS = 20000, MOST_VERDICTS = 200, MOST_CARRIED_VARIANTS = 4096 };

/* ahead[lane][asset]: the weight of all the ways to fill the lanes from this one on, if it holds that asset. */
typedef double chain[MOST_LANES][MOST_ASSETS];

static double counted(double weight, bool only_counts)
{
    return only_counts ? weight > 0 : weight;
}

static double fill_chain(chain ahead, const program *program, const site *site, bool only_counts)
{
    int lanes = program->bench->lanes;
    int assets = program->bench->assets->count;
    double total = 0;
    for (int lane = lanes - 1; lane >= 0; lane--) {
        total = 0;
        for (int asset = 0; asset < assets; asset++) {
            double rest = lane == lanes - 1;
            for (int next = 0; lane < lanes - 1 && next < assets; next++)
                rest += counted(program->hints.across[asset * assets + next], only_counts) * ahead[lane + 1][next];
            total += ahead[lane][asset] = rest * counted(program_weigh_tile(program, site, lane, asset), only_counts);
        }
        for (int asset = 0; !only_counts && total > 0 && asset < assets; asset++)
            ahead[lane][asset] /= total;
    }
    return total;
}

double proposals_count(const program *program, const site *site)
{
    chain ahead;
    return fill_chain(ahead, program, site, true);
}

/* Gives false as soon as the strip breaks a limit that needs no solver. */
static bool propose(chain ahead, const program *program, const site *site, rng *random)
{
    const workbench *bench = program->bench;
    int assets = bench->assets->count;
    uint8_t used[MOST_ASSETS] = {0};
    double weights[MOST_ASSETS];
    for (int lane = 0, changes = 0; lane < bench->lanes; lane++) {
        for (int asset = 0; asset < assets; asset++)
            weights[asset] =
                ahead[lane][asset] * (lane ? program->hints.across[site->strip[lane - 1] * assets + asset] : 1);
        uint8_t picked = site->strip[lane] = (uint8_t)pick_weighted(weights, (size_t)assets, random);
        changes += program->history > 0 && (site->strip - bench->strip_bytes)[lane] != picked;
        if (++used[picked] > program->hints.most[picked] || changes > program->hints.most_changes)
            return false;
    }
    return true;
}

/* Asks the solver about the site's assets, and takes the carried state from its answer. */
static bool confirm(program *program, const site *site, rng *random)
{
    guint history = program->assumptions->len;
    bool is_possible = true;
    for (int lane = 0; lane < program->bench->lanes; lane++)
        is_possible = is_possible && program_assume_asset(program, lane, site->strip[lane]);
    g_autoptr(GArray) answers = is_possible ? program_answers(program, MOST_CARRIED_VARIANTS) : NULL;
    g_array_set_size(program->assumptions, history);
    if (!answers || answers->len == 0)
        return false;
    size_t bytes = program->bench->strip_bytes;
    memcpy(site->strip, answers->data + rng_below(random, answers->len) * bytes, bytes);
    return true;
}

bool proposals_draw(program *program, const site *site, rng *random)
{
    chain ahead;
    fill_chain(ahead, program, site, false);
    for (int proposals = 0, verdicts = 0; proposals < MOST_PROPOSALS && verdicts < MOST_VERDICTS; proposals++) {
        if (!propose(ahead, program, site, random))
            continue;
        if (confirm(program, site, random))
            return true;
        verdicts++;
    }
    return false;
}

static bool settle_lane(program *program, const site *site, int lane, rng *random)
{
    int assets = program->bench->assets->count;
    double weights[MOST_ASSETS] = {0};
    for (int asset = 0; asset < assets; asset++)
        weights[asset] = program_weigh_tile(program, site, lane, asset);
    for (guint settled = program->assumptions->len;; g_array_set_size(program->assumptions, settled)) {
        size_t asset = pick_weighted(weights, (size_t)assets, random);
        if (weights[asset] == 0)
            return false;
        weights[asset] = 0;
        site->strip[lane] = (uint8_t)asset;
        if (program_assume_asset(program, lane, (int)asset) &&
            solver_solve(program->solver, program->assumptions, NULL, NULL))
            return true;
    }
}

bool proposals_settle(program *program, const site *site, rng *random)
{
    int lanes = program->bench->lanes;
    int order[MOST_LANES];
    for (int lane = 0; lane < lanes; lane++)
        order[lane] = lane;
    rng_shuffle(random, order, (size_t)lanes, sizeof *order);
    for (int i = 0; i < lanes; i++)
        if (!settle_lane(program, site, order[i], random))
            return false;
    return confirm(program, site, random);
}
