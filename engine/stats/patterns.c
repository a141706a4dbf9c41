#include "stats/patterns.h"

#include "grid/grid.h"

static const double EPSILON = 1e-6;

/* A pattern is hashed as a polynomial, which is quicker than mixing in each tile. */
static const guint64 PATTERN_BASE = 0x9e3779b97f4a7c15;

typedef struct pattern {
    guint64 hash;
    double count;
} pattern;

struct tile_corpus {
    GHashTable *patterns; /* a set of pattern */
    double windows;
    GArray *columns;      /* guint64: a hash of each, which is never 0, with a 0 after each level */
    GArray *level_hashes; /* guint64 */
};

tile_corpus *tile_corpus_new(void)
{
    tile_corpus *corpus = g_new(tile_corpus, 1);
    *corpus = (tile_corpus){g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL), 0,
                            g_array_new(false, true, sizeof(guint64)), g_array_new(false, false, sizeof(guint64))};
    return corpus;
}

static guint64 combine(guint64 hash, guint64 next)
{
    return rf_mix_bits(hash * 3 + next);
}

static void count_pattern(tile_corpus *corpus, guint64 hash)
{
    pattern *known = g_hash_table_lookup(corpus->patterns, &hash);
    if (known)
        known->count++;
    else
        g_hash_table_add(corpus->patterns, g_memdup2(&(pattern){hash, 1}, sizeof(pattern)));
    corpus->windows++;
}

void tile_corpus_count_patterns(tile_corpus *corpus, const level_text *level, size_t size)
{
    for (size_t top = 0; top + size <= level->height; top++)
        for (size_t left = 0; left + size <= level->width; left++) {
            guint64 hash = 0;
            for (size_t y = top; y < top + size; y++)
                for (size_t x = left; x < left + size; x++)
                    hash = hash * PATTERN_BASE + level_text_line(level, y)[x];
            count_pattern(corpus, rf_mix_bits(hash));
        }
}

void tile_corpus_add(tile_corpus *corpus, const level_text *level)
{
    guint64 whole = 0;
    for (size_t x = 0; x < level->width; x++) {
        guint64 column = 0;
        for (size_t y = 0; y < level->height; y++)
            column = combine(column, level_text_line(level, y)[x]) | 1;
        g_array_append_val(corpus->columns, column);
        whole = combine(whole, column);
    }
    g_array_set_size(corpus->columns, corpus->columns->len + 1);
    g_array_append_val(corpus->level_hashes, whole);
}

static double chance_of(const tile_corpus *corpus, guint64 hash)
{
    const pattern *known = g_hash_table_lookup(corpus->patterns, &hash);
    return ((known ? known->count : 0) + EPSILON) / ((corpus->windows + EPSILON) * (1 + EPSILON));
}

double tile_corpus_divergence(const tile_corpus *first, const tile_corpus *second)
{
    if (first->windows == 0 || second->windows == 0)
        return NAN;
    double both_ways = 0;
    for (int side = 0; side < 2; side++) {
        GHashTableIter each;
        void *key;
        g_hash_table_iter_init(&each, side == 0 ? first->patterns : second->patterns);
        while (g_hash_table_iter_next(&each, &key, NULL)) {
            if (side == 1 && g_hash_table_contains(first->patterns, key))
                continue;
            double one = chance_of(first, ((pattern *)key)->hash);
            double other = chance_of(second, ((pattern *)key)->hash);
            both_ways += (one - other) * log(one / other);
        }
    }
    return both_ways / 2;
}

static size_t common_length(const guint64 *first, const guint64 *second)
{
    size_t length = 0;
    while (first[length] != 0 && first[length] == second[length])
        length++;
    return length;
}

static int compare_suffixes(const void *first, const void *second)
{
    const guint64 *one = *(const guint64 *const *)first;
    const guint64 *other = *(const guint64 *const *)second;
    size_t length = common_length(one, other);
    return (one[length] > other[length]) - (one[length] < other[length]);
}

/* The suffix that shares most with `run` is beside its place among them, so the search passes it. */
static size_t longest_match(const GPtrArray *suffixes, const guint64 *run)
{
    size_t longest = 0;
    for (guint low = 0, high = suffixes->len; low < high;) {
        guint middle = (low + high) / 2;
        const guint64 *suffix = suffixes->pdata[middle];
        size_t length = common_length(suffix, run);
        longest = MAX(longest, length);
        if (suffix[length] < run[length])
            low = middle + 1;
        else
            high = middle;
    }
    return longest;
}

copying tile_corpus_copying(const tile_corpus *corpus, const tile_corpus *reference)
{
    g_autoptr(GPtrArray) suffixes = g_ptr_array_new();
    for (guint i = 0; i < reference->columns->len; i++)
        g_ptr_array_add(suffixes, &g_array_index(reference->columns, guint64, i));
    g_ptr_array_sort(suffixes, compare_suffixes);
    g_autoptr(GHashTable) levels = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < reference->level_hashes->len; i++)
        g_hash_table_add(levels, &g_array_index(reference->level_hashes, guint64, i));

    copying found = {0};
    const guint64 *start = &g_array_index(corpus->columns, guint64, 0);
    for (guint level = 0; level < corpus->level_hashes->len; level++) {
        size_t width = common_length(start, start);
        size_t longest = 0;
        for (size_t x = 0; x + longest < width; x++) {
            size_t match = longest_match(suffixes, start + x);
            longest = MAX(longest, match);
        }
        if (longest > found.longest)
            found = (copying){found.mean, longest, level, found.duplicates};
        found.mean += (double)longest;
        found.duplicates += g_hash_table_contains(levels, &g_array_index(corpus->level_hashes, guint64, level));
        start += width + 1;
    }
    found.mean /= corpus->level_hashes->len;
    return found;
}

void tile_corpus_free(tile_corpus *corpus)
{
    g_hash_table_unref(corpus->patterns);
    g_array_unref(corpus->columns);
    g_array_unref(corpus->level_hashes);
    g_free(corpus);
}
