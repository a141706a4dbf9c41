#include "sources/rules/proposals.h"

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
            double own = counted(program_weigh_tile(program, site, lane, asset), only_counts);
            double rest = lane == lanes - 1;
            for (int next = 0; own > 0 && lane < lanes - 1 && next < assets; next++)
                rest += counted(program->hints.across[asset * assets + next], only_counts) * ahead[lane + 1][next];
            total += ahead[lane][asset] = own * rest;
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

void proposals_prepare(chain ahead, const program *program, const site *site)
{
    fill_chain(ahead, program, site, false);
}

bool proposals_next(chain ahead, const program *program, const site *site, rng *random)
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

double proposal_points(const program *program, const site *site, const uint8_t *strip)
{
    int assets = program->bench->assets->count;
    double points = 0;
    for (int lane = 0; lane < program->bench->lanes; lane++)
        points += logb(program_weigh_tile(program, site, lane, strip[lane]) *
                       (lane ? program->hints.across[strip[lane - 1] * assets + strip[lane]] : 1));
    return points;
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
    program_assume_history(program, site);
    rng_shuffle(random, order, (size_t)lanes, sizeof *order);
    for (int i = 0; i < lanes; i++)
        if (!settle_lane(program, site, order[i], random))
            return false;
    return true;
}
