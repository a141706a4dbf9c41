#include "stats/likeness.h"

#include "stats/cloud.h"

#include <math.h>
#include <string.h>

enum { MOST_FOLDS = 20 };

/* A point is as remote as the border with the bad examples if it is this many of the examples' standard deviations from
 * the good ones, as a root mean square over the metrics. The better a metric tells good from bad, the fewer. */
static const double MOST_DEVIATIONS = 2, FEWEST_DEVIATIONS = 0.5;

/* Where good and bad overlap, the border is put no nearer than this many of the good ones' own deviations. */
static const double BORDER_DEVIATIONS = 2;

/* A few examples can agree by chance, so a metric that tells nothing may vary by at least this share of its mean. */
static const double LEAST_VARIATION = 0.05;
static const double TELLING = 0.6;

/* The ridge keeps a fit to a few examples timid. Sharpened, clearly good ones score near 1. */
static const double SHARPNESS = 3;
static const double GENTLEST_FALL = 1;

/* Examples that can be told apart score at least this far from a half, in log odds: 0.9 and 0.1. */
static const double CLEAR_ODDS = 2.2;

/* What the direction from bad to good may count for. It means nothing where bad examples lie on both sides. */
static const double EMPHASES[] = {1, 0, 0.25, 4, 16};

static double along(const likeness *model, const double *point)
{
    double sum = 0;
    for (size_t i = 0; i < model->metrics; i++)
        sum += model->weights[i] * (point[i] - model->centre[i]);
    return sum;
}

static double remoteness(const likeness *model, const double *point)
{
    double sum = fabs(along(model, point));
    for (size_t i = 0; i < model->metrics; i++)
        sum += pow((point[i] - model->centre[i]) / model->widths[i], 2);
    return sum;
}

/* Makes each of the remoteness's two parts about 1 at the border between good and bad. */
static void find_shape(likeness *model, const examples *all)
{
    size_t width = all->width;
    double good = examples_count(all, true);
    for (size_t example = 0; example < all->count; example++)
        for (size_t i = 0; all->is_good[example] && i < width; i++)
            model->centre[i] += all->points[example * width + i] / good;

    g_autofree double *means = g_new0(double, width);
    g_autofree double *scales = g_new0(double, width);
    points_measure(all->points, all->count, width, means, scales);
    double at_centre = model->weights[width];
    for (size_t i = 0; i < width; i++) {
        double deviation = scales[i] > 0 ? 1 / scales[i] : 0;
        double tells = fmin(fabs(model->centre[i] - means[i]) * scales[i], 1);
        if (tells < TELLING)
            deviation = fmax(deviation, LEAST_VARIATION * fabs(means[i]));
        model->widths[i] = (MOST_DEVIATIONS + tells * (FEWEST_DEVIATIONS - MOST_DEVIATIONS)) * sqrt((double)width) *
                           (deviation > 0 ? deviation : 1);
        at_centre += model->weights[i] * model->centre[i];
    }

    double variance = 0;
    for (size_t example = 0; example < all->count; example++)
        variance += all->is_good[example] ? pow(along(model, all->points + example * width), 2) / good : 0;
    double border = fmax(at_centre, BORDER_DEVIATIONS * sqrt(variance));
    for (size_t i = 0; i < width; i++)
        model->weights[i] = border > 0 ? model->weights[i] / border : 0;
}

static void steepen(likeness *model, double factor)
{
    for (size_t i = 0; i < model->metrics; i++) {
        model->weights[i] *= factor;
        model->widths[i] /= sqrt(factor);
    }
}

/* A second regression, on the remoteness alone, says where the score passes a half and how fast. */
static void calibrate(likeness *model, const examples *all)
{
    g_autofree double *remote = g_new(double, all->count);
    double middle = 0;
    double counts[] = {examples_count(all, false), examples_count(all, true)};
    for (size_t i = 0; i < all->count; i++) {
        remote[i] = remoteness(model, all->points + i * all->width);
        middle += remote[i] / 2 / counts[all->is_good[i]];
    }
    g_autofree double *line = classifier_fit(&(examples){remote, all->is_good, all->count, 1});
    double fall = fmax(-SHARPNESS * line[0], GENTLEST_FALL);
    model->height = SHARPNESS * (line[0] * middle + line[1]) + fall * middle;
    steepen(model, fall);
}

/* The remoteness of the farthest good example, and of the nearest bad one. */
typedef struct margin {
    double good, bad;
} margin;

static margin margin_of(const likeness *model, const examples *all, double emphasis)
{
    margin found = {0, INFINITY};
    for (size_t i = 0; i < all->count; i++) {
        const double *point = all->points + i * all->width;
        double remote = remoteness(model, point) + (emphasis - 1) * fabs(along(model, point));
        if (all->is_good[i])
            found.good = fmax(found.good, remote);
        else
            found.bad = fmin(found.bad, remote);
    }
    return found;
}

/* Very remote bad examples pull a regression's border out past the near ones. If that happened and some emphasis leaves
 * a gap between the two kinds, the border goes in the widest such gap. */
static void separate(likeness *model, const examples *all)
{
    margin widest = margin_of(model, all, 1);
    if (widest.good < model->height - CLEAR_ODDS / 2 && widest.bad > model->height + CLEAR_ODDS / 2)
        return;
    double emphasis = 1;
    for (size_t i = 1; i < G_N_ELEMENTS(EMPHASES); i++) {
        margin other = margin_of(model, all, EMPHASES[i]);
        if (other.bad * widest.good > widest.bad * other.good) {
            widest = other;
            emphasis = EMPHASES[i];
        }
    }
    if (widest.bad <= widest.good)
        return;
    for (size_t i = 0; i < model->metrics; i++)
        model->weights[i] *= emphasis;
    double fall = fmax(2 * CLEAR_ODDS / (widest.bad - widest.good), 1);
    steepen(model, fall);
    model->height = fall * (widest.good + widest.bad) / 2;
}

likeness *likeness_fit(const examples *examples)
{
    likeness *model = g_new(likeness, 1);
    *model = (likeness){examples->width, 0, g_new0(double, examples->width), classifier_fit(examples),
                        g_new0(double, examples->width)};
    find_shape(model, examples);
    calibrate(model, examples);
    separate(model, examples);
    return model;
}

static bool is_right(const likeness *model, const examples *all, size_t index)
{
    return (remoteness(model, all->points + index * all->width) < model->height) == all->is_good[index];
}

double likeness_accuracy(const likeness *whole, const examples *all)
{
    size_t width = all->width;
    size_t folds = MIN(all->count, MOST_FOLDS);
    g_autofree double *points = g_new0(double, (all->count * width));
    g_autofree bool *is_good = g_new0(bool, all->count);
    /* Dealing out one kind and then the other puts some of each in every fit. */
    g_autofree size_t *fold_of = g_new0(size_t, all->count);
    size_t dealt[] = {0, (size_t)examples_count(all, false)};
    for (size_t i = 0; i < all->count; i++)
        fold_of[i] = dealt[all->is_good[i]]++ % folds;
    double right[2] = {0};
    for (size_t fold = 0; fold < folds; fold++) {
        examples others = {points, is_good, 0, width};
        for (size_t i = 0; i < all->count; i++)
            if (fold_of[i] != fold) {
                memcpy(points + others.count * width, all->points + i * width, width * sizeof *points);
                is_good[others.count++] = all->is_good[i];
            }
        g_autoptr(likeness) model = likeness_fit(&others);
        for (size_t i = 0; i < all->count; i++)
            right[all->is_good[i]] += fold_of[i] == fold && is_right(model, all, i) && is_right(whole, all, i);
    }
    return (right[false] / examples_count(all, false) + right[true] / examples_count(all, true)) / 2;
}

void likeness_free(likeness *model)
{
    g_free(model->centre);
    g_free(model->weights);
    g_free(model->widths);
    g_free(model);
}
