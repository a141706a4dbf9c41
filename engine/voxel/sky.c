/* The cells are ranked by each of their two slopes. A prefix table answers for the whole blocks of ranks within a beam,
 * and the four strips around them are scanned.
 *
 *     along  +--+-----------+--+
 *            |  |   strip   |  |
 *            |  +-----------+  |
 *            |  |   table   |  |
 *            |  +-----------+  |
 *            |  |   strip   |  |
 *            +--+-----------+--+  across
 */
#include "voxel/sky.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { BLOCK = 64, CELLS_A_SCAN = 64, BUCKET_SHIFT = 7, BUCKETS = (SLOPE_ONE >> BUCKET_SHIFT) + 1, PIECE_BITS = 14 };

/* Sums are whole numbers, so their order does not matter. A length is held as how far it falls short of the radius, in
 * three pieces, each small enough to be summed over a whole pyramid. */
enum { COUNT, LAYER, ACROSS, ALONG, SQUARE_SHORTFALL, LENGTH_SHORTFALL, LANES = LENGTH_SHORTFALL + 3 };
typedef uint32_t lanes __attribute__((vector_size(LANES * sizeof(uint32_t)), aligned(sizeof(uint32_t))));

typedef uint16_t eight_ranks __attribute__((vector_size(8 * sizeof(uint16_t))));

typedef struct shell_cell {
    int32_t slope[2];
    uint32_t rank[2];
    int offset[3], square;
} shell_cell;

/* The cells in order of one slope. */
typedef struct ranking {
    int32_t *slopes;       /* with one more, past any beam */
    uint16_t *other_ranks; /* with a scan to spare */
    lanes *terms;
    uint32_t buckets[BUCKETS]; /* the first rank in each */
} ranking;

/* From `first` up to but not including `end`. */
typedef struct ranks {
    uint32_t first, end;
} ranks;

struct sky {
    int radius;
    GArray *cells; /* the farthest first */
    ranking by[2];
    lanes *prefixes;
    size_t blocks;
};

static GArray *list_cells(int radius)
{
    GArray *cells = g_array_new(false, false, sizeof(shell_cell));
    int inner = (radius - 1) * (radius - 1);
    for (int across = 0; across <= radius; across++)
        for (int along = 0; along <= radius; along++) {
            int side = across * across + along * along;
            int layer = (int)sqrt(MAX(radius * radius - side, 0));
            for (; layer >= MAX(MAX(across, along), 1) && side + layer * layer > inner; layer--) {
                shell_cell cell = {{slope_of_cell(across, layer), slope_of_cell(along, layer)},
                                   .offset = {layer, across, along},
                                   .square = side + layer * layer};
                g_array_append_val(cells, cell);
            }
        }
    return cells;
}

static lanes terms_of(const shell_cell *cell, int radius)
{
    uint64_t shortfall = (uint64_t)ldexp(radius - sqrt(cell->square), 3 * PIECE_BITS);
    uint32_t piece = (1 << PIECE_BITS) - 1;
    return (lanes){1,
                   (uint32_t)cell->offset[0],
                   (uint32_t)cell->offset[1],
                   (uint32_t)cell->offset[2],
                   (uint32_t)(radius * radius - cell->square),
                   (uint32_t)(shortfall >> 2 * PIECE_BITS),
                   (uint32_t)(shortfall >> PIECE_BITS) & piece,
                   (uint32_t)shortfall & piece};
}

static int by_slope(const void *one, const void *other, void *axis)
{
    return ((const shell_cell *)one)->slope[*(int *)axis] - ((const shell_cell *)other)->slope[*(int *)axis];
}

static int farthest_first(const void *one, const void *other)
{
    return ((const shell_cell *)other)->square - ((const shell_cell *)one)->square;
}

static void fill_ranking(sky *sky, int axis)
{
    ranking *by = &sky->by[axis];
    guint count = sky->cells->len;
    by->slopes = g_new(int32_t, count + 1);
    by->other_ranks = g_new0(uint16_t, count + CELLS_A_SCAN);
    by->terms = g_new(lanes, count);
    for (guint i = 0; i < count; i++) {
        const shell_cell *cell = &g_array_index(sky->cells, shell_cell, i);
        by->slopes[cell->rank[axis]] = cell->slope[axis];
        by->other_ranks[cell->rank[axis]] = (uint16_t)cell->rank[!axis];
        by->terms[cell->rank[axis]] = terms_of(cell, sky->radius);
    }
    by->slopes[count] = G_MAXINT32;
    uint32_t rank = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
        while (rank < count && by->slopes[rank] >> BUCKET_SHIFT < bucket)
            rank++;
        by->buckets[bucket] = rank;
    }
}

static lanes *prefix(const sky *sky, size_t across, size_t along)
{
    return &sky->prefixes[across * sky->blocks + along];
}

static void fill_prefixes(sky *sky)
{
    sky->blocks = sky->cells->len / BLOCK + 2;
    sky->prefixes = g_new0(lanes, sky->blocks * sky->blocks);
    for (guint rank = 0; rank < sky->cells->len; rank++)
        *prefix(sky, rank / BLOCK + 1, sky->by[0].other_ranks[rank] / BLOCK + 1) += sky->by[0].terms[rank];
    for (size_t i = 1; i < sky->blocks; i++)
        for (size_t j = 1; j < sky->blocks; j++)
            *prefix(sky, i, j) += *prefix(sky, i - 1, j) + *prefix(sky, i, j - 1) - *prefix(sky, i - 1, j - 1);
}

sky *sky_new(int radius)
{
    sky *created = g_new(sky, 1);
    created->radius = radius;
    created->cells = list_cells(radius);
    for (int axis = 0; axis < 2; axis++) {
        g_array_sort_with_data(created->cells, by_slope, &axis);
        for (guint i = 0; i < created->cells->len; i++)
            g_array_index(created->cells, shell_cell, i).rank[axis] = i;
    }
    g_array_sort(created->cells, farthest_first);
    fill_ranking(created, 0);
    fill_ranking(created, 1);
    fill_prefixes(created);
    return created;
}

static uint32_t first_rank_from(const ranking *by, int32_t slope)
{
    uint32_t rank = by->buckets[slope >> BUCKET_SHIFT];
    while (by->slopes[rank] < slope)
        rank++;
    return rank;
}

static inline bool holds(ranks range, uint32_t rank)
{
    return rank - range.first < range.end - range.first;
}

/* A bit for each of eight cells, set if its other rank is within the range. */
static inline uint64_t eight_within(const uint16_t *other_ranks, ranks other)
{
    eight_ranks given;
    memcpy(&given, other_ranks, sizeof given);
    eight_ranks bits = (eight_ranks)(given - (uint16_t)other.first < (uint16_t)(other.end - other.first)) &
                       (eight_ranks){1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t halves[2];
    memcpy(halves, &bits, sizeof halves);
    return (halves[0] | halves[1]) * 0x0001000100010001 >> 48;
}

/* Few of a strip's cells are within the beam, so they are picked out before any is added. */
static inline void scan(const ranking *by, ranks own, ranks other, lanes *sum)
{
    for (uint32_t first = own.first; first < own.end; first += CELLS_A_SCAN) {
        uint64_t picked = 0;
#pragma GCC unroll 8
        for (int i = 0; i < CELLS_A_SCAN; i += 8)
            picked |= eight_within(by->other_ranks + first + i, other) << i;
        picked &= UINT64_MAX >> (CELLS_A_SCAN - MIN(own.end - first, CELLS_A_SCAN));
        for (; picked; picked &= picked - 1)
            *sum += by->terms[first + (uint32_t)__builtin_ctzll(picked)];
    }
}

static ranks whole_blocks(ranks range)
{
    return (ranks){(range.first + BLOCK - 1) / BLOCK * BLOCK, range.end / BLOCK * BLOCK};
}

static void add_range(const sky *sky, ranks across, ranks along, lanes *sum)
{
    ranks wide = whole_blocks(across);
    ranks tall = whole_blocks(along);
    if (wide.first >= wide.end) {
        scan(&sky->by[0], across, along, sum);
    } else if (tall.first >= tall.end) {
        scan(&sky->by[1], along, across, sum);
    } else {
        *sum += *prefix(sky, wide.end / BLOCK, tall.end / BLOCK) - *prefix(sky, wide.first / BLOCK, tall.end / BLOCK) -
                *prefix(sky, wide.end / BLOCK, tall.first / BLOCK) +
                *prefix(sky, wide.first / BLOCK, tall.first / BLOCK);
        scan(&sky->by[0], (ranks){across.first, wide.first}, along, sum);
        scan(&sky->by[0], (ranks){wide.end, across.end}, along, sum);
        scan(&sky->by[1], (ranks){along.first, tall.first}, wide, sum);
        scan(&sky->by[1], (ranks){tall.end, along.end}, wide, sum);
    }
}

static void raise_longest(const sky *sky, ranks across, ranks along, int *longest_square)
{
    const shell_cell *cells = (shell_cell *)sky->cells->data;
    for (guint i = 0; i < sky->cells->len && cells[i].square > *longest_square; i++)
        if (holds(across, cells[i].rank[0]) && holds(along, cells[i].rank[1]))
            *longest_square = cells[i].square;
}

/* The ranks of the part of a range of slopes that has this sign. Slope 0 counts as positive. */
static ranks ranks_of(const ranking *by, int32_t low, int32_t high, int sign)
{
    int32_t from = sign > 0 ? MAX(low, 0) : MAX(-high, 1);
    int32_t to = sign > 0 ? high : -low;
    return from > to ? (ranks){0, 0} : (ranks){first_rank_from(by, from), first_rank_from(by, to + 1)};
}

static void add_beam(const sky *sky, beam beam, lanes *total, int *longest_square)
{
    for (int across_sign = 1; across_sign >= -1; across_sign -= 2) {
        ranks across = ranks_of(&sky->by[0], beam.left, beam.right, across_sign);
        for (int along_sign = 1; along_sign >= -1 && across.first < across.end; along_sign -= 2) {
            ranks along = ranks_of(&sky->by[1], beam.low, beam.high, along_sign);
            lanes sum = {0};
            if (along.first < along.end)
                add_range(sky, across, along, &sum);
            if (sum[COUNT] == 0)
                continue;
            raise_longest(sky, across, along, longest_square);
            sum[ACROSS] *= (uint32_t)across_sign;
            sum[ALONG] *= (uint32_t)along_sign;
            *total += sum;
        }
    }
}

void sky_add_beams(const sky *sky, const beam *beams, size_t count, radials *sums)
{
    lanes total = {0};
    for (size_t i = 0; i < count; i++)
        add_beam(sky, beams[i], &total, &sums->longest_square);
    sums->count += total[COUNT];
    for (int axis = 0; axis < 3; axis++)
        sums->offset[axis] += (int32_t)total[LAYER + axis];
    sums->squares += (int64_t)total[COUNT] * sky->radius * sky->radius - total[SQUARE_SHORTFALL];
    sums->length += (double)total[COUNT] * sky->radius;
    for (int piece = 0; piece < 3; piece++)
        sums->length -= ldexp(total[LENGTH_SHORTFALL + piece], -(piece + 1) * PIECE_BITS);
}

void sky_free(sky *sky)
{
    for (int axis = 0; axis < 2; axis++) {
        g_free(sky->by[axis].slopes);
        g_free(sky->by[axis].other_ranks);
        g_free(sky->by[axis].terms);
    }
    g_array_unref(sky->cells);
    g_free(sky->prefixes);
    g_free(sky);
}
