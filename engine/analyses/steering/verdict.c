#include "analyses/steering/verdict.h"

#include "base/portable_math.h"
#include "base/text.h"

#include <math.h>

/* A tuning's outcome is the last of these that any of its targets has. */
typedef enum outcome { REACHED, UNDECIDED, UNRELIABLE, MISSED } outcome;
static const char *const OUTCOME_NAMES[] = {"reached", "undecided", "unreliable", "missed"};

/* In standard errors. A target is reached if it is 95% sure that the true miss is within the tolerance (two one-sided
 * tests). Calling it missed takes more, since the search had the same noise to contend with. */
static const double ERRORS_TO_REACH = 1.645;
static const double ERRORS_TO_MISS = 3;

/* With a tolerance of this many standard errors, a target that can be reached nearly always is. */
static const double DECISIVE_ERRORS = 5;
static const double LEAST_BUDGET_GROWTH = 4;

/* What did not happen in n samples may still happen up to three times in n. */
static const double UNSEEN_EVENTS = 3;

/* Settings have six digits, so a search can come about this share of the usual tolerance from an exact 0. */
static const double FINEST_SHARE = 1e-3;

static const double NORMAL_KURTOSIS = 3;
static const double MOST_FAILED_SHARE = 0.1;

typedef struct finding {
    double found, error, tolerance;
    double count;
    outcome outcome;
    double budget_needed; /* 0 if this one is enough */
} finding;

/* The samples that might have had a value: where failures are asked for, they are no fault. */
static size_t expected_count(const goal *goal, const examination *check)
{
    return check->samples - (goal->counts_failures ? check->failed : 0);
}

/* The longer a metric's tail, the less its samples say of its spread. */
static double standard_error(const aim *aim, const examination *check)
{
    const summary *own = &check->measured[aim->metric];
    double share = aim->is_spread ? (fmax(check->kurtosis[aim->metric], NORMAL_KURTOSIS) - 1) / 4 : 1;
    double deviation = summary_deviation(own);
    double error = deviation * sqrt(share / (double)own->count);
    double rare = sqrt(aim->outlier_variance);
    double least = aim->is_spread ? rare - deviation : rare / sqrt((double)own->count);
    return least > error ? least : error;
}

/* A miss of 0 cannot be small beside its target. Where the metric may never get there, only noise excuses one. */
static double tolerance_of(const aim *aim, double doubt)
{
    return aim->is_at_edge ? fmin(aim->tolerance, fmax(FINEST_SHARE * aim->tolerance, DECISIVE_ERRORS * doubt))
                           : aim->tolerance;
}

static finding judge(const aim *aim, const goal *goal, const experiment *experiment, const examination *check)
{
    const summary *own = &check->measured[aim->metric];
    finding judged = {aim_reading(aim, check->measured), standard_error(aim, check), .count = (double)own->count};
    double count = judged.count;
    double miss = fabs(judged.found - aim->value);
    double unseen = UNSEEN_EVENTS / ERRORS_TO_REACH * aim->grain / count;
    /* The last factor is Student's allowance for a small count, to first order. */
    double doubt = hypotenuse(judged.error, unseen) * count / (count - 1);
    judged.tolerance = tolerance_of(aim, doubt);
    if (own->count == 0 || miss - ERRORS_TO_MISS * doubt > judged.tolerance)
        judged.outcome = MISSED;
    else if (is_mostly_undefined(own, expected_count(goal, check)) ||
             (!goal->counts_failures && (double)check->failed > MOST_FAILED_SHARE * (double)check->samples))
        judged.outcome = UNRELIABLE;
    else
        judged.outcome = miss + ERRORS_TO_REACH * doubt <= judged.tolerance ? REACHED : UNDECIDED;

    /* A rare event that the check saw too seldom is noisier at the target than it was here. */
    double variance = fmax(pow(judged.error, 2), aim->grain * fmin(miss, aim->grain) / count);
    double growth = DECISIVE_ERRORS * fmax(DECISIVE_ERRORS * variance / aim->tolerance, unseen) / aim->tolerance;
    bool is_near = miss < 2 * ERRORS_TO_MISS * doubt;
    if (judged.outcome == UNDECIDED || (judged.outcome == MISSED && is_near && growth > 1))
        judged.budget_needed = fmax(growth, LEAST_BUDGET_GROWTH) * (double)experiment->spent;
    return judged;
}

/* Up to two significant digits. */
static double round_budget(double budget)
{
    double step = pow(10, floor(log10(budget)) - 1);
    return ceil(budget / step) * step;
}

static void describe(GString *text, const aim *aim, const char *name, const finding *judged)
{
    g_string_append_printf(text, "%s%s%s ", text->len > 0 ? "; " : "", aim->is_spread ? "the spread of " : "", name);
    if (isnan(judged->found)) {
        g_string_append(text, "has no value");
        return;
    }
    /* Enough digits to show a miss of one tolerance. */
    int digits = (int)CLAMP(2 + log10(fmax(fabs(judged->found), fabs(aim->value)) / judged->tolerance), 4, 15);
    g_string_append_printf(text, "is %.*g", digits, judged->found);
    if (judged->outcome == MISSED)
        g_string_append_printf(text, ", not %.*g", digits, aim->value);
    else
        g_string_append_printf(text, ", and should be within %.2g of %.*g", judged->tolerance, digits, aim->value);
}

static void append_outcome(GString *verdict, outcome worst, const char *details, double budget_needed)
{
    if (worst == REACHED)
        g_string_append(verdict, "The target was reached, and holds on fresh seeds.");
    else if (worst == UNRELIABLE)
        g_string_append(verdict, "These settings come near the target, but cannot be relied on.");
    else if (worst == UNDECIDED)
        g_string_append_printf(verdict, "This budget cannot tell whether the target was reached: %s.", details);
    else
        g_string_append_printf(verdict, "The target was not reached. At the closest setting found, %s.", details);
    if (budget_needed > MAX_BUDGET)
        g_string_append(verdict, " The noise is too great for any budget, so widen the tolerance.");
    else if (budget_needed > 0)
        g_string_append_printf(verdict, " A budget of about %s samples would %s, as might a wider tolerance.",
                               count_text((guint64)budget_needed).text, worst == MISSED ? "come closer" : "tell");
    else if (worst == MISSED)
        g_string_append(verdict, " The generator may be unable to make it, unless a held parameter is freed or the "
                                 "budget is raised.");
}

static void append_gaps(GString *verdict, const goal *goal, const experiment *experiment, const examination *check)
{
    if (check->failed > 0 && !goal->counts_failures)
        g_string_append_printf(verdict, " At these settings %s of %s samples failed.", count_text(check->failed).text,
                               count_text(check->samples).text);
    for (const aim *aim = goal->aims; aim < goal->aims + goal->count; aim++) {
        size_t count = check->measured[aim->metric].count;
        if (!aim->is_spread && count > 0 && count < check->samples - check->failed)
            g_string_append_printf(verdict, " Only %s of %s samples had a value for %s.", count_text(count).text,
                                   count_text(check->samples).text, experiment_metric_name(experiment, aim->metric));
    }
}

json_t *verdict_on(const goal *goal, const experiment *experiment, const examination *check)
{
    finding findings[MAX_AIMS];
    double readings[MAX_AIMS];
    outcome worst = REACHED;
    json_t *targets = json_array();
    for (size_t i = 0; i < goal->count; i++) {
        const aim *aim = &goal->aims[i];
        finding judged = findings[i] = judge(aim, goal, experiment, check);
        readings[i] = judged.found;
        worst = MAX(worst, judged.outcome);
        json_array_append_new(targets,
                              json_pack("{s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:b, s:s}", "metric",
                                        experiment_metric_name(experiment, aim->metric), "of",
                                        aim->is_spread ? "sd" : "mean", "target", json_measure(aim->value), "tolerance",
                                        json_measure(judged.tolerance), "found", json_measure(judged.found), "error",
                                        json_measure(judged.error), "count", json_measure(judged.count), "reached",
                                        judged.outcome == REACHED, "outcome", OUTCOME_NAMES[judged.outcome]));
    }
    g_autoptr(GString) details = g_string_new("");
    double budget_needed = 0;
    bool would_help = true;
    for (size_t i = 0; i < goal->count; i++)
        if (findings[i].outcome == worst) {
            describe(details, &goal->aims[i], experiment_metric_name(experiment, goal->aims[i].metric), &findings[i]);
            budget_needed = fmax(budget_needed, findings[i].budget_needed);
            would_help &= findings[i].budget_needed > 0;
        }
    budget_needed = would_help ? round_budget(budget_needed) : NAN;
    g_autoptr(GString) verdict = g_string_new("");
    append_outcome(verdict, worst, details->str, budget_needed);
    append_gaps(verdict, goal, experiment, check);
    return json_pack("{s:b, s:s, s:s, s:o, s:o, s:o}", "reached", worst == REACHED, "outcome", OUTCOME_NAMES[worst],
                     "verdict", verdict->str, "budget_needed", json_measure(budget_needed), "distance",
                     json_measure(goal_distance(goal, readings)), "targets", targets);
}
