/* A cellular automaton's step, with adders that work on 256 cells at once: each binary digit of a count is a vector. */
#include "grid/kernels/lanes.h"

typedef struct pair_sum {
    lanes ones, twos;
} pair_sum;

SPECIALISED pair_sum add_three(lanes first, lanes second, lanes third)
{
    lanes either = first ^ second;
    return (pair_sum){either ^ third, (first & second) | (either & third)};
}

SPECIALISED pair_sum row_sum(word_column cells, ptrdiff_t row)
{
    return add_three(word_column_west(cells, row), cells.rows[row], word_column_east(cells, row));
}

/* A block's count is low.ones + 2 × (low.twos + high.ones) + 4 × high.twos. Comparing it in this form is cheaper than
 * finishing the addition. */
SPECIALISED lanes at_least(pair_sum low, pair_sum high, int limit)
{
    lanes one_pair = low.twos | high.ones;
    lanes two_pairs = low.twos & high.ones;
    lanes pairs[] = {~lanes_of(0),         one_pair | high.twos,  two_pairs | high.twos,
                     one_pair & high.twos, two_pairs & high.twos, lanes_of(0)};
    int needed = limit / 2;
    return limit % 2 == 0 ? pairs[needed] : pairs[needed + 1] | (pairs[needed] & low.ones);
}

SPECIALISED lanes next_row(pair_sum above, pair_sum level, pair_sum below, lanes open, int to_open, int to_stay_open)
{
    pair_sum low = add_three(above.ones, level.ones, below.ones);
    pair_sum high = add_three(above.twos, level.twos, below.twos);
    lanes opening = at_least(low, high, to_open);
    lanes staying = at_least(low, high, to_stay_open);
    /* One condition implies the other, which saves choosing between them cell by cell. */
    return to_open >= to_stay_open ? opening | (staying & open) : staying | (opening & ~open);
}

SPECIALISED void step_word_column(word_column cells, const lanes *inside, lanes *next, int to_open, int to_stay_open)
{
    ptrdiff_t last = cells.height - 1;
    pair_sum level = row_sum(cells, 0);
    pair_sum bottom = row_sum(cells, last);
    pair_sum above = {lanes_from_band_above(bottom.ones), lanes_from_band_above(bottom.twos)};
    pair_sum beneath = {lanes_from_band_below(level.ones), lanes_from_band_below(level.twos)};
    for (ptrdiff_t row = 0; row < last; row++) {
        pair_sum below = row_sum(cells, row + 1);
        next[row] = next_row(above, level, below, cells.rows[row], to_open, to_stay_open) & inside[row];
        above = level;
        level = below;
    }
    next[last] = next_row(above, level, beneath, cells.rows[last], to_open, to_stay_open) & inside[last];
}

SPECIALISED void step_grid(const rf_grid *grid, lanes *next, int to_open, int to_stay_open)
{
    const lanes *inside = (const lanes *)grid->inside;
    if (grid->word_columns == 1) {
        step_word_column(word_column_alone(grid, grid->open), inside, next, to_open, to_stay_open);
        return;
    }
    for (int index = 0; index < grid->word_columns; index++) {
        ptrdiff_t first = (ptrdiff_t)index * grid->band_height;
        step_word_column(word_column_at(grid, grid->open, index), inside + first, next + first, to_open, to_stay_open);
    }
}

/* With constant limits a comparison is two or three instructions, so each rule that makes caves, with limits of 2 to 6
 * neighbours, gets a loop of its own. */
#define RULE_KEY(to_open, to_stay_open) ((to_open)*16 + (to_stay_open))
#define RULE(to_open, to_stay_open)                   \
    case RULE_KEY(to_open, to_stay_open):             \
        step_grid(grid, next, to_open, to_stay_open); \
        break;
#define RULES(to_open) RULE(to_open, 4) RULE(to_open, 5) RULE(to_open, 6) RULE(to_open, 7) RULE(to_open, 8)

void KERNEL(step)(rf_grid *grid, int to_open, int to_stay_open)
{
    /* A lone word column reads each row before it writes it, and so can work in place. */
    arena mark = *grid->arena;
    lanes *next = grid->word_columns == 1 ? (lanes *)grid->open : arena_new(grid->arena, lanes, plane_vectors(grid));
    switch (RULE_KEY(to_open, to_stay_open)) {
#if defined(__AVX2__) || defined(__ARM_NEON)
        RULES(2)
        RULES(3)
        RULES(4)
        RULES(5)
        RULES(6)
#endif
    default:
        step_grid(grid, next, to_open, to_stay_open);
    }
    if (grid->word_columns > 1) {
        memcpy(grid->open, next, plane_vectors(grid) * sizeof *next);
        arena_rewind(grid->arena, &mark);
    }
}
