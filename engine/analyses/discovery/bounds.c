/* How far a variable can go. Values are whole steps from the default, so every bisection ends, on a round number.
 *
 *     default  1  2    4        8                16
 *        o-----o--o----o--------o----------------x        climb until something goes wrong, or the limit
 *                               o----o--x                 close in on that
 *                  ==========================             or pull back to where the output stops changing
 *        o---o---o---o---o---o---O                        stress the end, and sweep what lies between
 *                        O<--x                            back away from a rare failure, and leave a margin */
#include "analyses/discovery/candidate.h"
#include "analyses/discovery/conventions.h"
#include "base/random.h"

#include <math.h>

enum { MOST_RUNGS = 80, THIN_SWEEP = 32 };

/* A real bound that stops having an effect this near 0 or 1 is taken there: a few samples miss a chance's last part. */
static const double NEAR_AN_END = 0.25;

/* A chance whose effect ends between these is a percentage. */
static const double LEAST_PERCENTAGE = 10;
static const double MOST_PERCENTAGE = 115;

/* The share of the way back to the default that is given up where failures thin out by degrees, and how much more for
 * each halving of the seeds that could be afforded. */
static const double MARGIN = 0.1;
static const double MARGIN_A_HALVING = 0.05;

typedef struct climb {
    const candidate *candidate;
    prober *prober;
    side side;
    double per_unit; /* steps */

    double bound; /* in steps, like `beyond` */
    const char *stop;
    double beyond; /* the nearest place that went wrong, or NaN */
    outcome trouble;
    int seeds;      /* that the bound, or a value beyond it, has passed */
    double seconds; /* that a sample took there */
    bool is_thinly_swept;
} climb;

static double value_at(const climb *climb, double steps)
{
    const candidate *candidate = climb->candidate;
    double value = (rint(candidate->initial * climb->per_unit) + climb->side * steps) / climb->per_unit;
    return steps == 0 ? candidate->initial : CLAMP(value, candidate->floor, candidate->ceiling);
}

static double steps_to(const climb *climb, double value)
{
    return climb->side * (rint(value * climb->per_unit) - rint(climb->candidate->initial * climb->per_unit));
}

static outcome try_at(const climb *climb, double steps, probe_kind kind)
{
    return prober_try_one(climb->prober, climb->candidate->context, climb->candidate->variable, value_at(climb, steps),
                          kind, NULL);
}

static bool note_outcome(climb *climb, double steps, outcome tried)
{
    if (tried.verdict == VERDICT_FINE)
        return true;
    climb->beyond = steps;
    climb->trouble = tried;
    climb->stop = VERDICT_NAMES[tried.verdict];
    return false;
}

static bool is_safe(climb *climb, double steps, probe_kind kind, outcome *result)
{
    *result = try_at(climb, steps, kind);
    return note_outcome(climb, steps, *result);
}

static bool works_at(climb *climb, double steps)
{
    return note_outcome(climb, steps, try_at(climb, steps, PROBE_PLAIN));
}

/* Tries every step up to `steps` or, if they are too many, a random one from each of equal parts. */
static bool works_up_to(climb *climb, double steps)
{
    double seconds = fmax(climb->seconds, climb->prober->usual_seconds);
    int parts = (int)fmin(steps, prober_sweep_length(climb->prober, seconds));
    climb->is_thinly_swept = parts < fmin(steps, THIN_SWEEP);
    json_auto_t *values = json_array();
    for (int part = 0; part < parts; part++) {
        double first = floor(steps * part / parts);
        uint64_t within = rf_mix_bits((uint64_t)part) % (uint64_t)(floor(steps * (part + 1) / parts) - first);
        json_array_append_new(values, json_measure(value_at(climb, first + 1 + (double)within)));
    }
    const candidate *candidate = climb->candidate;
    return note_outcome(climb, steps,
                        prober_sweep(climb->prober, candidate->context, candidate->variable, values, seconds));
}

/* Slowness has no sharp edge, so closing in on it would end somewhere else each time. The bound stays where it was. */
static void close_in(climb *climb, double safe, bool (*works)(struct climb *climb, double steps))
{
    climb->bound = safe;
    while (climb->beyond - safe > 1 && climb->trouble.verdict != VERDICT_SLOW) {
        double middle = floor((safe + climb->beyond) / 2);
        if (works(climb, middle))
            safe = middle;
    }
    if (climb->trouble.verdict != VERDICT_SLOW)
        climb->bound = safe;
}

/* A few seeds miss the last part of an effect, such as a percentage from 97 to 100. Gives where it ends for many. */
static double end_of_effect(const climb *climb, double same, double seconds)
{
    const candidate *candidate = climb->candidate;
    int seeds = prober_fine_seeds(climb->prober, seconds);
    if (seeds == climb->prober->seeds || same == climb->bound)
        return same;
    outcome plateau =
        prober_try_finely(climb->prober, candidate->context, candidate->variable, value_at(climb, climb->bound), seeds);
    double differing = same - 1;
    same = plateau.verdict == VERDICT_FINE ? climb->bound : same;
    for (int tries = 0; same - differing > 1; tries++) {
        double next = fmin(differing + exp2(tries), floor((differing + same) / 2));
        outcome tried =
            prober_try_finely(climb->prober, candidate->context, candidate->variable, value_at(climb, next), seeds);
        *(outcomes_match(&tried, &plateau) ? &same : &differing) = next;
    }
    return same;
}

static void pull_back(climb *climb, double differing, double same, const outcome *plateau)
{
    double furthest = climb->bound;
    while (same - differing > 1) {
        double middle = floor((differing + same) / 2);
        outcome tried = try_at(climb, middle, PROBE_PLAIN);
        *(outcomes_match(&tried, plateau) ? &same : &differing) = middle;
    }
    same = end_of_effect(climb, same, plateau->seconds);
    double end = climb->side == SIDE_HIGH;
    if (climb->candidate->type == PARAMETER_REAL && fabs(value_at(climb, same) - end) <= NEAR_AN_END &&
        steps_to(climb, end) > same && steps_to(climb, end) <= furthest)
        same = steps_to(climb, end);
    climb->bound = same;
    climb->stop = "no_effect";
    climb->beyond = NAN;
}

/* Zero is always a rung, since so much breaks there alone. */
static double next_rung(const climb *climb, double steps, double limit)
{
    double next = fmin(fmax(2 * steps, 1), limit);
    double zero = steps_to(climb, 0);
    return zero > steps && zero < next ? zero : next;
}

static void search(climb *climb, double limit)
{
    double rungs[MOST_RUNGS] = {0};
    outcome outcomes[MOST_RUNGS] = {try_at(climb, 0, PROBE_PLAIN)};
    int top = 0;
    while (top + 1 < MOST_RUNGS && rungs[top] < limit) {
        rungs[top + 1] = next_rung(climb, rungs[top], limit);
        if (!is_safe(climb, rungs[top + 1], PROBE_PLAIN, &outcomes[top + 1]))
            break;
        top++;
    }
    climb->bound = rungs[top];
    int level = top;
    while (level > 0 && outcomes_match(&outcomes[level - 1], &outcomes[top]))
        level--;
    bool is_at_floor = g_str_equal(climb->stop, "zero") || g_str_equal(climb->stop, "size");
    bool ends_level = rungs[top] - rungs[level] >= (is_at_floor ? 1 : fmax(2, rungs[top] / 8));
    if (!isnan(climb->beyond) && !(ends_level && level > 0)) {
        close_in(climb, rungs[top], works_at);
        outcome edge = try_at(climb, climb->bound, PROBE_PLAIN);
        ends_level = ends_level && outcomes_match(&edge, &outcomes[top]);
    }
    if (ends_level)
        pull_back(climb, level > 0 ? rungs[level - 1] : 0, rungs[level], &outcomes[top]);
}

static bool is_near_failure(const climb *climb)
{
    return !isnan(climb->beyond) && climb->trouble.verdict != VERDICT_SLOW;
}

static bool fails_just_beyond(const climb *climb)
{
    json_auto_t *values = json_deep_copy(climb->candidate->context);
    json_object_set_new(values, climb->candidate->variable, json_measure(value_at(climb, climb->beyond)));
    return prober_always_fails(climb->prober, values);
}

/* An array's end is a sharp edge, and needs no margin. Rooms that fit less and less often do. */
static void stress_end(climb *climb)
{
    double first = climb->bound;
    outcome passed = {0};
    double retreat = fmax(1, floor(first * MARGIN));
    while (climb->bound > 0 &&
           !is_safe(climb, climb->bound, is_near_failure(climb) ? PROBE_HARDER : PROBE_STRESS, &passed)) {
        climb->bound -= fmin(retreat, ceil(climb->bound / 2));
        retreat = ceil(retreat * 1.5);
    }
    climb->seeds = climb->bound > 0 ? passed.seeds : 0;
    climb->seconds = passed.seconds;
    if (!is_near_failure(climb) || climb->bound <= 1 ||
        (climb->bound == first && (passed.seeds >= STRESS_SEEDS || fails_just_beyond(climb))))
        return;
    double share = MARGIN + MARGIN_A_HALVING * fmax(log2((double)STRESS_SEEDS / passed.seeds), 0);
    climb->bound -= ceil(climb->bound * fmin(share, 0.5));
}

/* A real number moves in hundredths; from 10 up in ones, and under 0.1 in its own second digit. */
static double steps_per_unit(const candidate *candidate)
{
    if (candidate->type != PARAMETER_REAL)
        return 1;
    double digits = candidate->initial == 0 ? 0 : floor(log10(fabs(candidate->initial)));
    return pow(10, digits == 0 ? 2 : CLAMP(1 - digits, 0, 12));
}

static void stop_at(climb *climb, double value, const char *stop)
{
    climb->bound = steps_to(climb, value);
    climb->stop = stop;
    climb->beyond = NAN;
}

/* A chance goes down to 0, and a percentage up to 100, even if a few seeds miss the last part. Any other chance of 1 or
 * less goes to 1. Gives NaN if `found` is best left as it is. */
static double end_of_chance(const climb *climb, double found)
{
    const candidate *candidate = climb->candidate;
    bool has_faded = g_str_equal(climb->stop, "no_effect");
    if (climb->side == SIDE_LOW)
        return has_faded ? 0 : NAN;
    bool is_percentage = (is_named_a_percentage(candidate->variable) && found > 1) ||
                         (found > LEAST_PERCENTAGE && found <= MOST_PERCENTAGE);
    if (is_percentage && candidate->initial <= 100)
        return has_faded || found > 100 ? 100 : found;
    return candidate->type == PARAMETER_REAL && candidate->initial <= 1 && (found > 1 || has_faded) ? 1 : NAN;
}

/* Few who wrote a positive number meant it to go on below zero, unless its effect ends there as a threshold's may. A
 * small number is taken past its reach only to see whether its effect ends there. */
static void make_sensible(climb *climb)
{
    const candidate *candidate = climb->candidate;
    if (candidate->has_limits || candidate->type == PARAMETER_BOOL)
        return;
    double value = value_at(climb, climb->bound);
    double end = candidate->initial >= 0 && is_named_a_chance(candidate->variable) ? end_of_chance(climb, value) : NAN;
    if (end == value)
        return;
    if (!isnan(end))
        stop_at(climb, end, "chance");
    else if (candidate->initial > 0 && value < 0 && !g_str_equal(climb->stop, "no_effect"))
        stop_at(climb, 0, "zero");
    else if (g_str_equal(climb->stop, "reach") && fabs(value) > candidate->reach)
        stop_at(climb, copysign(candidate->reach, value), "reach");
}

static json_t *describe_end(candidate *candidate, prober *prober, side side, double value, const char *stop, int seeds)
{
    json_auto_t *answer = NULL;
    double held = candidate->type == PARAMETER_CHOICE ? candidate_choice(candidate, (size_t)value) : value;
    outcome there = prober_try_one(prober, candidate->context, candidate->variable, held, PROBE_PLAIN, &answer);
    candidate->slowdowns[side == SIDE_HIGH] = there.seconds / prober->usual_seconds;
    json_t *end = json_pack("{s:o, s:s, s:o*}", "value", json_measure(value), "stop", stop, "seeds",
                            seeds > 0 ? json_integer(seeds) : NULL);
    json_copy_member(end, answer, "picture");
    return end;
}

static json_t *find_end(candidate *candidate, prober *prober, side side)
{
    climb climb = {candidate,     prober,
                   side,          steps_per_unit(candidate),
                   .beyond = NAN, .stop = side == SIDE_LOW ? candidate->floor_reason : candidate->ceiling_reason};
    double limit = fmin(steps_to(&climb, side == SIDE_LOW ? candidate->floor : candidate->ceiling), MOST_STEPS);
    search(&climb, limit);
    make_sensible(&climb);
    stress_end(&climb);
    if (climb.bound > 1 && !works_up_to(&climb, climb.bound - 1)) {
        close_in(&climb, 0, works_up_to);
        stress_end(&climb);
    }
    candidate->is_thinly_swept |= climb.is_thinly_swept;
    json_t *end = describe_end(candidate, prober, side, value_at(&climb, climb.bound), climb.stop, climb.seeds);
    if (is_near_failure(&climb) && climb.beyond > climb.bound + 1)
        json_object_set_new(end, "has_margin", json_true());
    if (!isnan(climb.beyond))
        json_object_update_new(end, json_pack("{s:o, s:o}", "beyond", json_measure(value_at(&climb, climb.beyond)),
                                              "detail", json_text(climb.trouble.reason)));
    return end;
}

static void keep_safe_choices(candidate *candidate, prober *prober)
{
    int seeds = STRESS_SEEDS;
    for (size_t i = json_array_size(candidate->choices); i-- > 0;) {
        if (candidate_choice(candidate, i) == candidate->initial)
            continue;
        outcome tried = prober_try_one(prober, candidate->context, candidate->variable, candidate_choice(candidate, i),
                                       PROBE_STRESS, NULL);
        if (tried.verdict == VERDICT_FINE) {
            seeds = MIN(seeds, tried.seeds);
            continue;
        }
        sampler_remark(prober->sampler, "The choice %s of \"%s\" is left out, as it fails: %s.",
                       json_get_text(json_array_get(candidate->choices, i), "name", ""), candidate->variable,
                       tried.reason);
        json_array_remove(candidate->choices, i);
        candidate->lost_choices = true;
    }
    candidate->ends[0] = describe_end(candidate, prober, SIDE_LOW, 0, "type", seeds);
    candidate->ends[1] =
        describe_end(candidate, prober, SIDE_HIGH, (double)json_array_size(candidate->choices) - 1, "type", seeds);
}

void candidate_find_bounds(candidate *candidate, prober *prober)
{
    if (candidate->type == PARAMETER_CHOICE) {
        keep_safe_choices(candidate, prober);
    } else {
        candidate->ends[0] = find_end(candidate, prober, SIDE_LOW);
        candidate->ends[1] = find_end(candidate, prober, SIDE_HIGH);
    }
    if (candidate_end(candidate, 0) == candidate_end(candidate, 1))
        candidate->left_out = "unsafe";
}
