/* Whether a variable matters. Seeds are the same on both sides, so any difference at all is its effect. */
#include "analyses/discovery/candidate.h"

#include <math.h>

/* In shares of the default. The last goes as far as the limits allow. */
static const double NUDGES[] = {0.25, 1, 4, INFINITY};

double candidate_nudged(const candidate *candidate, side side, int rank)
{
    double distance = NUDGES[rank] * (candidate->initial == 0 ? 1 : fabs(candidate->initial));
    if (candidate->type != PARAMETER_REAL)
        distance = rank == 0 ? 1 : fmax(ceil(distance), rank + 1);
    return CLAMP(candidate->initial + side * distance, candidate->floor, candidate->ceiling);
}

/* A count takes a half for one of its neighbours, or refuses it. A real number makes something else of it. */
static bool takes_half(const candidate *candidate, prober *prober, const outcome *usual, side side)
{
    if (candidate->initial + side < candidate->floor || candidate->initial + side > candidate->ceiling)
        return false;
    outcome half = prober_try_one(prober, candidate->context, candidate->variable, candidate->initial + side * 0.5,
                                  PROBE_PLAIN, NULL);
    if (half.verdict != VERDICT_FINE || outcomes_match(&half, usual))
        return false;
    outcome whole =
        prober_try_one(prober, candidate->context, candidate->variable, candidate->initial + side, PROBE_PLAIN, NULL);
    return !outcomes_match(&half, &whole);
}

/* People write a chance or a weight as 0 or 1. Any larger whole number is taken at its word. */
static void settle_type(candidate *candidate, prober *prober, const outcome *usual)
{
    if (candidate->is_loose && candidate->type == PARAMETER_INT && fabs(candidate->initial) <= 1 &&
        (takes_half(candidate, prober, usual, SIDE_HIGH) || takes_half(candidate, prober, usual, SIDE_LOW)))
        candidate->type = PARAMETER_REAL;
}

void candidate_find_effect(candidate *candidate, prober *prober, const json_t *context, const outcome *usual)
{
    double last[] = {candidate->initial, candidate->initial};
    bool is_blocked[] = {false, false};
    for (int turn = 0; turn < 2 * (int)G_N_ELEMENTS(NUDGES); turn++) {
        int way = turn % 2;
        double value = candidate_nudged(candidate, way ? SIDE_LOW : SIDE_HIGH, turn / 2);
        if (is_blocked[way] || value == last[way])
            continue;
        last[way] = value;
        json_auto_t *answer = NULL;
        outcome tried = prober_try_one(prober, context, candidate->variable, value, PROBE_PLAIN, &answer);
        is_blocked[way] = tried.verdict != VERDICT_FINE;
        if (is_blocked[way] || outcomes_match(&tried, usual))
            continue;
        candidate->context = json_deep_copy(context);
        candidate->witness = value;
        candidate->moved = json_incref(json_object_get(answer, "moved"));
        settle_type(candidate, prober, usual);
        return;
    }
}
