/* A row that is to be spread (scale.h) is first counted in a slot, and the slots are shared out only when the plot is
 * read, so a row costs the same however many bins it covers. A slot is half a bin across and a third of one up: it lies
 * in one hexagon, or its diagonal is the border of two. */
#include "stats/bins.h"

enum { SLOTS_ACROSS = 2, SLOTS_UP = 3 };

/* A smaller share of a slot's rows is only rounding. */
static const double LEAST_SHARE = 1e-6;

typedef struct cell {
    uint32_t count, example;
} cell;

/* One axis's side of the slots. */
typedef struct slot_line {
    axis *axis;
    int in_bin, count;
    interval *values; /* the least and greatest in each slot */
} slot_line;

struct bins {
    slot_line x, y;
    bool hexagons;
    cell *cells;
    cell *slots; /* NULL if no row is spread */
};

static size_t cells_a_line(const bins *bins)
{
    return (size_t)bins->x.axis->scale.bins + 1;
}

static size_t cell_count(const bins *bins)
{
    return cells_a_line(bins) * ((size_t)bins->y.axis->scale.bins + 2);
}

static slot_line slot_line_new(axis *axis, int in_bin)
{
    slot_line line = {axis, in_bin, axis->scale.bins * in_bin};
    line.values = g_new(interval, (size_t)line.count);
    for (int slot = 0; slot < line.count; slot++)
        line.values[slot] = (interval){INFINITY, -INFINITY};
    return line;
}

bins *bins_new(axis *x, axis *y, bool hexagons)
{
    bins *created = g_new(bins, 1);
    *created = (bins){slot_line_new(x, SLOTS_ACROSS), slot_line_new(y, SLOTS_UP), hexagons};
    created->cells = g_new0(cell, cell_count(created));
    if (x->scale.spread_up_to >= 0 || y->scale.spread_up_to >= 0)
        created->slots = g_new0(cell, (size_t)created->x.count * (size_t)created->y.count);
    return created;
}

/* A point lies between two lines, and goes to the nearer of the nearest centres on each. Lines are √3/2 of a bin apart,
 * so the lower is nearer if aside² + ¾ above² ≤ (½ − aside)² + ¾ (1 − above)², which is 2 aside + 3 above ≤ 2. */
static inline size_t hexagon_at(uint32_t across, uint32_t up, size_t cells_a_line)
{
    const uint32_t half = SCALE_BIN / 2;
    uint32_t line = up / SCALE_BIN;
    uint32_t aside = (uint32_t)abs((int32_t)((across + (1 - line % 2) * half) % SCALE_BIN) - (int32_t)half);
    line += 2 * aside + 3 * (up % SCALE_BIN) > 2 * SCALE_BIN;
    return line * cells_a_line + (across + (1 - line % 2) * half) / SCALE_BIN;
}

static inline size_t cell_at(bool hexagons, uint32_t across, uint32_t up, size_t cells_a_line)
{
    return hexagons ? hexagon_at(across, up, cells_a_line) : up / SCALE_BIN * cells_a_line + across / SCALE_BIN;
}

static inline size_t enter_slot(interval *slots, uint32_t slot, double value)
{
    if (value < slots[slot].low)
        slots[slot].low = value;
    if (value > slots[slot].high)
        slots[slot].high = value;
    return slot;
}

static void count_outside(axis *axis, double value)
{
    axis->below += value < axis->scale.range.low;
    axis->above += value > axis->scale.range.high;
}

size_t bins_add(bins *bins, const double *xs, const double *ys, const uint32_t *rows, size_t count)
{
    const scale x = bins->x.axis->scale;
    const scale y = bins->y.axis->scale;
    g_autofree uint32_t *across = g_new(uint32_t, 2 * count + 1);
    uint32_t *up = across + count;
    scale_place(&x, xs, count, across);
    scale_place(&y, ys, count, up);
    const struct bins own = *bins;
    size_t stride = cells_a_line(bins);
    size_t outside = 0;
    for (size_t i = 0; i < count; i++) {
        if (xs[i] < x.range.low || xs[i] > x.range.high || ys[i] < y.range.low || ys[i] > y.range.high) {
            count_outside(own.x.axis, xs[i]);
            count_outside(own.y.axis, ys[i]);
            outside++;
            continue;
        }
        cell *counted;
        if (own.slots && (fabs(xs[i]) <= x.spread_up_to || fabs(ys[i]) <= y.spread_up_to)) {
            size_t column = enter_slot(own.x.values, across[i] * SLOTS_ACROSS / SCALE_BIN, xs[i]);
            size_t line = enter_slot(own.y.values, up[i] * SLOTS_UP / SCALE_BIN, ys[i]);
            counted = &own.slots[line * (size_t)own.x.count + column];
        } else {
            own.x.axis->histogram[across[i] / SCALE_BIN]++;
            own.y.axis->histogram[up[i] / SCALE_BIN]++;
            counted = &own.cells[cell_at(own.hexagons, across[i], up[i], stride)];
        }
        if (counted->count++ == 0)
            counted->example = rows[i];
    }
    return count - outside;
}

/* The slots that one slot's rows stand for. Whatever lies past an end of the axis goes to the slot at that end. */
typedef struct footprint {
    interval ends;
    int first, last;
} footprint;

static footprint footprint_of(const slot_line *line, int slot)
{
    const scale *scale = &line->axis->scale;
    footprint own = {{slot, slot + 1}, slot, slot};
    if (scale->lattice.step == 0)
        return own;
    interval places = scale_cover(scale, line->values[slot]);
    interval ends = {places.low * line->in_bin, places.high * line->in_bin};
    if (!isnormal(ends.high - ends.low))
        return own;
    return (footprint){ends, (int)CLAMP(ends.low, 0, line->count - 1), (int)CLAMP(ends.high, 0, line->count - 1)};
}

static double share_in(footprint print, int slot)
{
    double low = slot == print.first ? print.ends.low : slot;
    double high = slot == print.last ? print.ends.high : slot + 1;
    return (high - low) / (print.ends.high - print.ends.low);
}

typedef struct total {
    double count;
    double example_share; /* how much of the example lies in this bin */
    uint32_t example;
} total;

typedef struct totals {
    total *cells;
    double x[AXIS_MAX_BINS], y[AXIS_MAX_BINS];
} totals;

static void add_share(total *total, cell rows, double share)
{
    total->count += rows.count * share;
    if (share > total->example_share + LEAST_SHARE) {
        total->example_share = share;
        total->example = rows.example;
    }
}

static void share_out(const bins *bins, cell rows, footprint x, footprint y, totals *totals)
{
    for (int line = y.first; line <= y.last; line++)
        for (int column = x.first; column <= x.last; column++) {
            double share = share_in(x, column) * share_in(y, line);
            if (share < LEAST_SHARE)
                continue;
            totals->x[column / SLOTS_ACROSS] += rows.count * share;
            totals->y[line / SLOTS_UP] += rows.count * share;
            /* These two points lie on either side of the slot's diagonal. */
            for (int half = 0; half < 2; half++) {
                uint32_t across = (uint32_t)((column + 0.5) / SLOTS_ACROSS * SCALE_BIN);
                uint32_t up = (uint32_t)((line + 0.25 + half / 2.0) / SLOTS_UP * SCALE_BIN);
                size_t bin = cell_at(bins->hexagons, across, up, cells_a_line(bins));
                add_share(&totals->cells[bin], rows, share / 2);
            }
        }
}

static json_t *count_to_json(double count)
{
    double rounded = fmax(round(count * 1000), count > 0) / 1000;
    return rounded == floor(rounded) ? json_integer((json_int_t)rounded) : json_real(rounded);
}

static void describe_histogram(json_t *json, const axis *axis, const double *spread)
{
    json_t *histogram = json_array();
    for (int bin = 0; bin < axis->scale.bins; bin++)
        json_array_append_new(histogram, count_to_json((double)axis->histogram[bin] + spread[bin]));
    json_object_set_new(json, "histogram", histogram);
}

void bins_describe(const bins *bins, json_t *plot)
{
    g_autofree total *cells = g_new0(total, cell_count(bins));
    totals totals = {cells};
    for (size_t i = 0; i < cell_count(bins); i++)
        if (bins->cells[i].count > 0)
            add_share(&cells[i], bins->cells[i], 1);
    const cell *slot = bins->slots;
    for (int line = 0; slot && line < bins->y.count; line++)
        for (int column = 0; column < bins->x.count; column++, slot++)
            if (slot->count > 0)
                share_out(bins, *slot, footprint_of(&bins->x, column), footprint_of(&bins->y, line), &totals);
    json_t *list = json_array();
    for (size_t i = 0; i < cell_count(bins); i++) {
        if (cells[i].count == 0)
            continue;
        json_array_append_new(list, json_integer((json_int_t)(i % cells_a_line(bins))));
        json_array_append_new(list, json_integer((json_int_t)(i / cells_a_line(bins))));
        json_array_append_new(list, count_to_json(cells[i].count));
        json_array_append_new(list, json_integer(cells[i].example));
    }
    json_object_set_new(plot, "cells", list);
    describe_histogram(json_object_get(plot, "x"), bins->x.axis, totals.x);
    describe_histogram(json_object_get(plot, "y"), bins->y.axis, totals.y);
}

void bins_free(bins *bins)
{
    g_free(bins->x.values);
    g_free(bins->y.values);
    g_free(bins->cells);
    g_free(bins->slots);
    g_free(bins);
}
