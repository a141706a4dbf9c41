#include "stats/scale.h"

#include <glib.h>

/* A rounded range ends on a multiple of a round step, of which it holds about this many. */
enum { STEPS_IN_RANGE = 10 };

/* With this many points in a bin, one more or less makes a difference of about 4%. */
enum { FINE_POINTS_IN_BIN = 24 };

/* A few values far apart are drawn where they are, since nothing shows that they stand for the space between them. */
enum { VALUES_TO_SPREAD_WIDELY = 4, WIDE_STEP_IN_BINS = 2 };

static double round_up(double rough)
{
    double power = pow(10, floor(log10(rough)));
    double multiple = rough / power;
    if (multiple > 5)
        return 10 * power;
    if (multiple > 2)
        return 5 * power;
    return multiple > 1 ? 2 * power : power;
}

static interval round_evenly(interval values)
{
    bool is_one_value = values.high - values.low <= fmax(floating_point_error(values.low), 1e-300);
    double margin = is_one_value ? fmax(fabs(values.low), 1) / STEPS_IN_RANGE : 0;
    double step = round_up((values.high / STEPS_IN_RANGE - values.low / STEPS_IN_RANGE) + margin / 2);
    /* Division can land a hair past a whole step, and multiplying back a hair inside the values. */
    return (interval){fmin(values.low, floor((values.low - margin) / step + 1e-9) * step),
                      fmax(values.high, ceil((values.high + margin) / step - 1e-9) * step)};
}

static double round_up_on_log(double value)
{
    if (value == 0)
        return 0;
    return fmax(value, value > 0 ? round_up(value) : -1 / round_up(-1 / value));
}

static interval round_on_log(const scale *scale, interval values)
{
    double half = scale->lattice.step / 2;
    bool is_plain = scale->linear_below == 0;
    interval cells = {is_plain ? fmax(values.low - half, values.low / 2) : values.low - half, values.high + half};
    interval even = round_evenly(cells);
    if (is_plain ? cells.high < STEPS_IN_RANGE * cells.low && even.low > 0 : cells.low == cells.high)
        return even;
    if (cells.low == cells.high)
        return (interval){cells.low / 2, cells.high * 2};
    return (interval){-round_up_on_log(-cells.low), round_up_on_log(cells.high)};
}

void scale_round(scale *scale, interval values)
{
    interval rounded = scale->is_log ? round_on_log(scale, values) : round_evenly(values);
    scale->range = (interval){fmax(rounded.low, -G_MAXDOUBLE), fmin(rounded.high, G_MAXDOUBLE)};
}

static double nearest_point(const scale *scale, double value)
{
    return rint((value - scale->lattice.origin) / scale->lattice.step);
}

static double snap(const scale *scale, double value)
{
    return scale->lattice.origin + nearest_point(scale, value) * scale->lattice.step;
}

/* In bins. */
static double place_of(const scale *scale, double value)
{
    if (scale->is_log)
        value = scale->linear_below > 0 ? copysign(log1p(fabs(value) / scale->linear_below), value) : log(value);
    return (value - scale->start) * scale->factor;
}

double scale_count_points(const scale *scale)
{
    if (scale->is_log || scale->lattice.step == 0)
        return 0;
    double points = nearest_point(scale, scale->range.high) - nearest_point(scale, scale->range.low) + 1;
    return points < FINE_POINTS_IN_BIN * scale->bins ? points : 0;
}

void scale_align(scale *scale, double bins, int multiple)
{
    double points = scale_count_points(scale);
    if (points == 0) {
        scale->bins = (int)ceil(bins);
        return;
    }
    double in_bin = multiple * fmax(ceil(points / scale->bins / multiple), round(points / bins / multiple));
    scale->bins = (int)ceil(points / in_bin);
    scale->range.low = scale->lattice.origin + (nearest_point(scale, scale->range.low) - 0.5) * scale->lattice.step;
    scale->range.high = scale->range.low + scale->bins * in_bin * scale->lattice.step;
}

/* Each point goes in the middle of its share of a bin, whatever error there is in the range or the step. */
static bool prepare_aligned(scale *scale, double in_bin, int multiple)
{
    double whole = multiple * round(in_bin / multiple);
    if (scale->is_log || whole == 0 || fabs(in_bin - whole) * scale->bins > 0.25)
        return false;
    double first = ceil((scale->range.low - scale->lattice.origin) / scale->lattice.step - 0.1);
    scale->start = scale->lattice.origin + (first - 0.5) * scale->lattice.step;
    scale->factor = 1 / (whole * scale->lattice.step);
    return true;
}

void scale_prepare(scale *scale, int multiple)
{
    scale->start = 0;
    scale->factor = 1;
    scale->start = place_of(scale, scale->range.low);
    scale->factor = scale->bins / place_of(scale, scale->range.high);
    scale->spread_up_to = -1;
    /* A step's width in bins. On a log scale it is to be divided by the size of the value. */
    double width = scale->lattice.step * scale->factor;
    double nearest_zero = fmax(0, fmax(scale->range.low, -scale->range.high));
    double widest = scale->is_log ? width / (nearest_zero + scale->linear_below) : width;
    if (widest > 0 && widest * FINE_POINTS_IN_BIN > 0.5 && prepare_aligned(scale, 1 / widest, multiple))
        return;
    bool is_sparse = widest > WIDE_STEP_IN_BINS && scale->lattice.values < VALUES_TO_SPREAD_WIDELY;
    if (!(widest * FINE_POINTS_IN_BIN > 1) || is_sparse)
        scale->lattice = (lattice){0};
    else
        scale->spread_up_to = scale->is_log ? width * FINE_POINTS_IN_BIN - scale->linear_below : INFINITY;
}

/* A lattice that was fitted to rounded values shifts a little as more come, and that moves no row. */
bool scale_is_like(const scale *first, const scale *second)
{
    if (first->bins != second->bins || first->linear_below != second->linear_below ||
        (first->lattice.step > 0) != (second->lattice.step > 0) ||
        (first->spread_up_to < 0) != (second->spread_up_to < 0))
        return false;
    if (first->lattice.step == 0)
        return first->range.low == second->range.low && first->range.high == second->range.high;
    double allowed = first->lattice.step / 20;
    double low = snap(first, first->range.low);
    double steps = (snap(first, first->range.high) - low) / first->lattice.step;
    return fabs(first->range.low - second->range.low) <= allowed &&
           fabs(first->range.high - second->range.high) <= allowed && fabs(snap(second, low) - low) <= allowed &&
           fabs(first->lattice.step - second->lattice.step) * MAX(steps, 1) <= allowed;
}

/* Clamping whole numbers needs no branch, which the many rows at an end of their range would mispredict. */
static inline uint32_t fixed_within(double place, int32_t last)
{
    int32_t fixed = fabs(place) < G_MAXINT32 ? (int32_t)place : 0;
    return (uint32_t)MIN(MAX(fixed, 0), last);
}

void scale_place(const scale *scale, const double *values, size_t count, uint32_t *places)
{
    /* Whole rows of a lattice can lie on the borders of bins, and must all fall on the same side. */
    static const double NUDGE = 4.5;
    /* Adding this and taking it away rounds to a whole number, several times as fast as rint does on plain x86-64. */
    static const double ROUNDER = 0x1.8p52;
    int32_t last = scale->bins * SCALE_BIN - 1;
    double factor = scale->factor * SCALE_BIN;
    const lattice points = scale->lattice;
    if (scale->is_log) {
        for (size_t i = 0; i < count; i++) {
            double snapped = points.step > 0 ? snap(scale, values[i]) : values[i];
            places[i] = fixed_within(place_of(scale, snapped) * SCALE_BIN + NUDGE, last);
        }
    } else if (points.step > 0) {
        double per_step = 1 / points.step;
        double stride = points.step * factor;
        double offset = (points.origin - scale->start) * factor + NUDGE;
        for (size_t i = 0; i < count; i++)
            places[i] =
                fixed_within(((values[i] - points.origin) * per_step + ROUNDER - ROUNDER) * stride + offset, last);
    } else {
        double start = scale->start;
        for (size_t i = 0; i < count; i++)
            places[i] = fixed_within((values[i] - start) * factor, last);
    }
}

interval scale_cover(const scale *scale, interval values)
{
    double low = snap(scale, values.low) - scale->lattice.step / 2;
    if (scale->is_log && scale->linear_below == 0)
        low = fmax(low, values.low / 2);
    return (interval){place_of(scale, low), place_of(scale, snap(scale, values.high) + scale->lattice.step / 2)};
}
