/* What the kernels share: four rows of 64 cells as one value. grid/grid.h has the layout. */
#pragma once

#include "grid/grid.h"
#include "grid/kernels.h"

#ifdef __AVX2__
#include <immintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

/* Each compilation gets its own names: avx2_step, portable_step. */
#define KERNEL(name) G_PASTE(G_PASTE(KERNEL_SET, _), name)

/* For functions whose constant arguments must fold into the loop that calls them. */
#define SPECIALISED static inline __attribute__((always_inline))

typedef uint64_t lanes __attribute__((vector_size(32)));
typedef int64_t signed_lanes __attribute__((vector_size(32)));

void KERNEL(open_all)(rf_grid *grid);
void KERNEL(scatter)(rf_grid *grid, rng *random, uint64_t open_chance);
void KERNEL(step)(rf_grid *grid, int to_open, int to_stay_open);
size_t KERNEL(count_open)(const rf_grid *grid);
size_t KERNEL(count_clear)(const rf_grid *grid);
size_t KERNEL(count_dead_ends)(const rf_grid *grid);
size_t KERNEL(largest_region)(const rf_grid *grid, size_t open_cells);
region_counts KERNEL(regions)(const rf_grid *grid);

SPECIALISED lanes lanes_of(uint64_t word)
{
    return (lanes){word, word, word, word};
}

SPECIALISED bool lanes_any(lanes bits)
{
#ifdef __AVX2__
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    return (bits[0] | bits[1] | bits[2] | bits[3]) != 0;
#endif
}

/* Given the bands' last rows, the rows above their first. */
SPECIALISED lanes lanes_from_band_above(lanes last_rows)
{
    return __builtin_shufflevector(last_rows, lanes_of(0), 4, 0, 1, 2);
}

/* Given the bands' first rows, the rows below their last. */
SPECIALISED lanes lanes_from_band_below(lanes first_rows)
{
    return __builtin_shufflevector(first_rows, lanes_of(0), 1, 2, 3, 7);
}

/* One word column of a bit plane, and whether it has neighbours. */
typedef struct word_column {
    const lanes *rows;
    ptrdiff_t height;
    bool has_west, has_east;
} word_column;

SPECIALISED word_column word_column_at(const rf_grid *grid, const void *plane, int index)
{
    return (word_column){(const lanes *)plane + (ptrdiff_t)index * grid->band_height, grid->band_height, index > 0,
                         index + 1 < grid->word_columns};
}

/* The only word column of a grid up to 64 cells wide. Its missing neighbours are constants, and cost nothing. */
SPECIALISED word_column word_column_alone(const rf_grid *grid, const void *plane)
{
    return (word_column){plane, grid->band_height, false, false};
}

/* Each cell's western neighbour, in the cell's place. */
SPECIALISED lanes word_column_west(word_column cells, ptrdiff_t row)
{
    lanes shifted = cells.rows[row] << 1;
    return cells.has_west ? shifted | cells.rows[row - cells.height] >> 63 : shifted;
}

SPECIALISED lanes word_column_east(word_column cells, ptrdiff_t row)
{
    lanes shifted = cells.rows[row] >> 1;
    return cells.has_east ? shifted | cells.rows[row + cells.height] << 63 : shifted;
}

SPECIALISED lanes word_column_north(word_column cells, ptrdiff_t row)
{
    return row > 0 ? cells.rows[row - 1] : lanes_from_band_above(cells.rows[cells.height - 1]);
}

SPECIALISED lanes word_column_south(word_column cells, ptrdiff_t row)
{
    return row + 1 < cells.height ? cells.rows[row + 1] : lanes_from_band_below(cells.rows[0]);
}

SPECIALISED size_t plane_vectors(const rf_grid *grid)
{
    return grid_words(grid) / GRID_BANDS;
}

SPECIALISED size_t plane_count(const void *plane, size_t vectors)
{
#ifdef __ARM_NEON
    /* ARM counts bits only in vectors, so the sums stay there until the end. A grid's cells fit in 32 bits. */
    const uint8_t *bytes = plane;
    uint32x4_t sums = vdupq_n_u32(0);
    for (size_t i = 0; i < vectors; i++, bytes += sizeof(lanes))
        sums = vpadalq_u16(sums, vpaddlq_u8(vcntq_u8(vld1q_u8(bytes)) + vcntq_u8(vld1q_u8(bytes + 16))));
    return vaddvq_u32(sums);
#else
    const uint64_t *words = plane;
    size_t count = 0;
    for (size_t i = 0; i < vectors; i++, words += GRID_BANDS)
        count += (size_t)(__builtin_popcountll(words[0]) + __builtin_popcountll(words[1]) +
                          __builtin_popcountll(words[2]) + __builtin_popcountll(words[3]));
    return count;
#endif
}
