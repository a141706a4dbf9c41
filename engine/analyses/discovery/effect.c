/* Whether a variable matters. Seeds are the same on both sides, so any difference at all is its effect. */
#include "analyses/discovery/candidate.h"

#include <math.h>

/* In shares of the default. The last goes as far as the limits allow. */
static const double NUDGES[] = {0.25, 1, 4, INFINITY};

double candidate_nudged(const candidate *candidate, side side, int rank)
{
    size_t count = json_array_size(candidate->choices);
    for (size_t i = 0; i < count; i++)
        if (candidate_choice(candidate, i) == candidate->initial)
            return candidate_choice(candidate, (i + (side == SIDE_HIGH ? 1 : count - 1)) % count);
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

/* Whether every other number does what 0 or 1 does, if it works at all. */
static bool is_a_flag(const candidate *candidate, prober *prober, const outcome *usual)
{
    outcome other =
        prober_try_one(prober, candidate->context, candidate->variable, 1 - candidate->initial, PROBE_PLAIN, NULL);
    if (other.verdict != VERDICT_FINE || outcomes_match(&other, usual))
        return false;
    const double others[] = {2, candidate->ceiling, 3, candidate->floor};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        outcome tried = prober_try_one(prober, candidate->context, candidate->variable,
                                       fmin(others[i], candidate->ceiling), PROBE_PLAIN, NULL);
        if (tried.verdict == VERDICT_SLOW ||
            (tried.verdict == VERDICT_FINE && !outcomes_match(&tried, usual) && !outcomes_match(&tried, &other)))
            return false;
    }
    return true;
}

/* People write a chance, a weight or a flag as 0 or 1. Any larger whole number is taken at its word. */
static void settle_type(candidate *candidate, prober *prober, const outcome *usual)
{
    if (candidate->type != PARAMETER_INT || fabs(candidate->initial) > 1)
        return;
    if (candidate->is_loose &&
        (takes_half(candidate, prober, usual, SIDE_HIGH) || takes_half(candidate, prober, usual, SIDE_LOW))) {
        candidate->type = PARAMETER_REAL;
    } else if (!candidate->has_limits && candidate->initial >= 0 && is_a_flag(candidate, prober, usual)) {
        candidate->type = PARAMETER_BOOL;
        candidate->floor = 0;
        candidate->ceiling = 1;
        candidate->floor_reason = candidate->ceiling_reason = "type";
    }
}

void candidate_find_effect(candidate *candidate, prober *prober, const json_t *context, const outcome *usual)
{
    double last[] = {candidate->initial, candidate->initial};
    bool is_blocked[] = {false, false};
    bool is_choice = candidate->type == PARAMETER_CHOICE;
    for (size_t turn = 0; turn < (is_choice ? json_array_size(candidate->choices) : 2 * G_N_ELEMENTS(NUDGES)); turn++) {
        size_t way = turn % 2;
        double value = is_choice ? candidate_choice(candidate, turn)
                                 : candidate_nudged(candidate, way ? SIDE_LOW : SIDE_HIGH, (int)turn / 2);
        if ((is_blocked[way] && !is_choice) || value == last[way] || value == candidate->initial)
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
