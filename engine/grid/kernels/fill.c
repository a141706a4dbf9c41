/* Filling a whole grid: with floor, or at random. */
#include "grid/kernels/lanes.h"

/* After this many tosses, one vector in eight still has a cell undecided. Testing sooner costs more than it saves. */
enum { BLIND_TOSSES = 11, CHANCE_DIGITS = 63 };

void KERNEL(open_all)(rf_grid *grid)
{
    lanes *open = (lanes *)grid->open;
    lanes *inside = (lanes *)grid->inside;
    int64_t band = grid->band_height;
    signed_lanes height = (signed_lanes)lanes_of((uint64_t)grid->height);
    for (int columns_left = grid->width; columns_left > 0; columns_left -= GRID_WORD_COLUMN_WIDTH) {
        lanes columns = lanes_of(UINT64_MAX >> (GRID_WORD_COLUMN_WIDTH - MIN(columns_left, GRID_WORD_COLUMN_WIDTH)));
        signed_lanes y = {0, band, 2 * band, 3 * band};
        for (int64_t row = 0; row < band; row++, y += 1)
            *open++ = *inside++ = columns & (lanes)(y < height);
    }
}

/* Four streams of xorshift128+. Each bit is used as a coin, once, so the weakness of its lowest bits does no harm. */
typedef struct coins {
    lanes older, newer;
} coins;

SPECIALISED lanes random_lanes(rng *random)
{
    lanes bits;
    for (int lane = 0; lane < GRID_BANDS; lane++)
        bits[lane] = rng_bits(random);
    return bits;
}

SPECIALISED lanes toss(coins *state)
{
    lanes result = state->older + state->newer;
    lanes mixed = state->older ^ state->older << 23;
    state->older = state->newer;
    state->newer = (mixed ^ mixed >> 18) ^ (state->newer ^ state->newer >> 5);
    return result;
}

/* Every cell tosses coins until its first tail. If that is toss k, which has a chance of 2⁻ᵏ, the cell takes the
 * chance's k-th binary digit; summed over k, it is open with exactly that chance. So all cells start with the first
 * digit, and those still tossing flip wherever the next digit differs. */
void KERNEL(scatter)(rf_grid *grid, rng *random, uint64_t open_chance)
{
    uint64_t digits = MIN(open_chance, INT64_MAX) << 1;
    uint64_t changes = digits ^ digits << 1;
    lanes first_digit = lanes_of(-(digits >> 63));
    lanes flips[BLIND_TOSSES];
    for (int k = 0; k < BLIND_TOSSES; k++)
        flips[k] = lanes_of(-(changes << k >> 63));

    coins state;
    state.older = random_lanes(random);
    state.newer = random_lanes(random);
    const lanes *inside = (const lanes *)grid->inside;
    lanes *open = (lanes *)grid->open;
    size_t vectors = plane_vectors(grid);
    for (size_t i = 0; i < vectors; i++) {
        lanes tossing = inside[i];
        lanes cells = tossing & first_digit;
#pragma GCC unroll BLIND_TOSSES
        for (int k = 0; k < BLIND_TOSSES; k++) {
            tossing &= toss(&state);
            cells ^= tossing & flips[k];
        }
        for (int k = BLIND_TOSSES; lanes_any(tossing) && k < CHANCE_DIGITS; k++) {
            tossing &= toss(&state);
            cells ^= tossing & lanes_of(-(changes << k >> 63));
        }
        open[i] = cells;
    }
}
