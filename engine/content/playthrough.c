#include "content/playthrough.h"

const metric PLAYTHROUGH_METRICS[PLAYTHROUGH_METRIC_COUNT] = {
    {"solvable", "1 if an exit can be reached from the start, and 0 if not. A key opens one door.", 0, 1, true},
    {"solution_length", "The steps of the shortest way from the start to an exit, fetching keys as needed.", 0, NAN,
     true},
    {"unreachable_share", "The share of open places that no way of playing reaches from the start.", 0, 1, true},
};

static const reach *reach_of(playthrough *level)
{
    if (!level->has_reach)
        level->reach = level_graph_reach(level->sample, &level->graph);
    level->has_reach = true;
    return &level->reach;
}

const bool *playthrough_reached(playthrough *level)
{
    return reach_of(level)->is_reached;
}

const solution *playthrough_solution(playthrough *level)
{
    if (!level->has_solution && reach_of(level)->reaches_exit != 0)
        level->solution = level_graph_solve(level->sample, &level->graph);
    level->has_solution = true;
    return &level->solution;
}

static double unreachable_share(playthrough *level, int counted)
{
    const bool *is_reached = playthrough_reached(level);
    int missed = 0;
    for (int place = 0; is_reached && place < counted; place++)
        missed += !is_reached[place];
    return is_reached ? (double)missed / counted : NAN;
}

double playthrough_measure(playthrough *level, int metric, int counted)
{
    if (metric == METRIC_UNREACHABLE_SHARE)
        return unreachable_share(level, counted);
    /* Where a step cannot be taken back, a key that can be reached may be of no use. */
    if (metric == METRIC_SOLVABLE && !level->graph.is_directed && !isnan(reach_of(level)->reaches_exit))
        return level->reach.reaches_exit;
    const solution *shortest = playthrough_solution(level);
    if (metric == METRIC_SOLVABLE)
        return shortest->is_found;
    return shortest->is_found == 1 ? shortest->steps : NAN;
}
