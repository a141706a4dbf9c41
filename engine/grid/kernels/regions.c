/* Every region at once, by union-find over runs of open cells. It takes the same time whatever the regions' shape.
 *
 *     row y-1   ..####...##..      runs are numbered in reading order, so the run under a bit
 *     row y     #....#..####.      is a count of the run starts up to that bit
 *     overlaps   ^    ^^    ^      each stretch where both rows are open joins one pair of runs
 */
#include "grid/kernels/lanes.h"

typedef struct forest {
    uint32_t *parents; /* a parent is never later than its child */
    uint32_t *sizes;
    uint32_t count;
} forest;

/* A word of the row above: its open cells, where runs start in it, and the run before the first of those. */
typedef struct word_runs {
    uint64_t open, starts;
    uint32_t before;
} word_runs;

SPECIALISED uint32_t run_at(word_runs word, uint64_t up_to_cell)
{
    return word.before + (uint32_t)__builtin_popcountll(word.starts & up_to_cell);
}

SPECIALISED uint32_t root_of(const uint32_t *parents, uint32_t run)
{
    /* Trees are shallow: two steps taken blindly nearly always arrive, and spare a branch that cannot be predicted. */
    run = parents[parents[run]];
    while (G_UNLIKELY(parents[run] != run))
        run = parents[run];
    return run;
}

SPECIALISED void join(uint32_t *parents, uint32_t upper, uint32_t lower)
{
    uint32_t upper_root = root_of(parents, upper);
    uint32_t lower_root = root_of(parents, lower);
    uint32_t root = MIN(upper_root, lower_root);
    parents[upper_root] = parents[lower_root] = parents[upper] = parents[lower] = root;
}

/* A run that crosses into the next word is numbered again there, and the two parts are joined. */
SPECIALISED word_runs add_runs(forest *runs, uint64_t open)
{
    word_runs word = {open, open & ~(open << 1), runs->count - 1};
    uint64_t ends = open & ~(open >> 1);
    for (uint64_t starts = word.starts; starts; starts &= starts - 1, ends &= ends - 1) {
        runs->parents[runs->count] = runs->count;
        runs->sizes[runs->count++] = (uint32_t)(__builtin_ctzll(ends) - __builtin_ctzll(starts) + 1);
    }
    return word;
}

/* A new run is alone, so at its first overlap it only takes a parent. Adding its start to the stretch that has wall
 * above carries into that overlap. */
SPECIALISED void join_upward(uint32_t *parents, word_runs upper, word_runs word)
{
    uint64_t both = word.open & upper.open;
    uint64_t firsts = ((word.open & ~both) + word.starts) & both;
    for (uint64_t left = firsts; left; left &= left - 1)
        parents[run_at(word, left ^ (left - 1))] = parents[run_at(upper, left ^ (left - 1))];
    for (uint64_t left = both & ~(both << 1) & ~firsts; left; left &= left - 1)
        join(parents, run_at(upper, left ^ (left - 1)), run_at(word, left ^ (left - 1)));
}

static forest grow_forest(const rf_grid *grid, uint32_t *row_starts)
{
    size_t most_runs = (size_t)grid->height * (size_t)((grid->width + 1) / 2);
    forest runs = {arena_new(grid->arena, uint32_t, most_runs), arena_new(grid->arena, uint32_t, most_runs), 0};
    word_runs *above = arena_new0(grid->arena, word_runs, grid->word_columns);
    for (int y = 0; y < grid->height; y++) {
        row_starts[y] = runs.count;
        const uint64_t *open = rf_grid_word(grid, 0, y);
        uint64_t open_to_the_west = 0;
        for (int index = 0; index < grid->word_columns; index++, open += (ptrdiff_t)grid->band_height * GRID_BANDS) {
            word_runs word = add_runs(&runs, *open);
            join_upward(runs.parents, above[index], word);
            if (open_to_the_west & word.open)
                join(runs.parents, word.before, word.before + 1);
            above[index] = word;
            open_to_the_west = word.open >> 63;
        }
    }
    return runs;
}

static rf_point first_cell_of(const rf_grid *grid, const uint32_t *row_starts, uint32_t run)
{
    int y = grid->height - 1;
    while (row_starts[y] > run)
        y--;
    uint32_t to_skip = run - row_starts[y];
    for (int left = 0;; left += GRID_WORD_COLUMN_WIDTH) {
        uint64_t open = *rf_grid_word(grid, left, y);
        for (uint64_t starts = open & ~(open << 1); starts; starts &= starts - 1)
            if (to_skip-- == 0)
                return (rf_point){left + __builtin_ctzll(starts), y};
    }
}

region_counts KERNEL(regions)(const rf_grid *grid)
{
    arena mark = *grid->arena;
    uint32_t *row_starts = arena_new(grid->arena, uint32_t, grid->height);
    forest runs = grow_forest(grid, row_starts);

    /* Going backwards, a run has gathered all its children's cells before it hands them to its parent. A part is
     * smaller than its whole, so the largest size met belongs to a root. */
    region_counts regions = {0};
    uint64_t best = 0;
    for (uint32_t run = runs.count; run-- > 0;) {
        uint32_t parent = runs.parents[run];
        uint32_t size = runs.sizes[run];
        runs.sizes[parent] += size;
        regions.count += parent == run;
        best = MAX(best, (uint64_t)size << 32 | ~run);
    }
    regions.largest = best >> 32;
    if (regions.count > 0)
        regions.in_largest = first_cell_of(grid, row_starts, ~(uint32_t)best);
    arena_rewind(grid->arena, &mark);
    return regions;
}
