#include "grid/platformer.h"

/* The jump model moves a cell at a time. A jump rises for up to JUMP_HEIGHT steps and hangs for one; `lift` counts
 * those steps down, and at 0 the player falls or stands. */
enum { JUMP_HEIGHT = 4, FULL_LIFT = JUMP_HEIGHT + 1, JUMP_WIDTH = 2 * JUMP_HEIGHT + 1, LINEARITY_HEIGHT = 8 };

static bool is_open(const rf_grid *grid, int x, int y)
{
    return !rf_grid_is_solid(grid, x, y);
}

static const tile_kind *kind_at(const rf_grid *grid, int x, int y)
{
    return &grid->legend->tiles[rf_grid_get(grid, x, y)];
}

/* Below the bottom row there is nothing to stand on. */
static bool is_standable(const rf_grid *grid, int x, int y)
{
    return y + 1 < grid->height && is_open(grid, x, y) &&
           (!is_open(grid, x, y + 1) || kind_at(grid, x, y + 1)->is_ledge);
}

/* The lowest place to stand in a column, or -1. */
static int ground_of(const rf_grid *grid, int x)
{
    int y = grid->height - 1;
    while (y >= 0 && !is_standable(grid, x, y))
        y--;
    return y;
}

/* Empty rows under a level are no part of it. */
static int bottom_of(const rf_grid *grid)
{
    for (int y = grid->height - 1; y > 0; y--)
        for (int x = 0; x < grid->width; x++)
            if (!is_open(grid, x, y) || kind_at(grid, x, y)->is_ledge)
                return y;
    return 0;
}

/* A ledge, such as a treetop or a hill, is ground whatever stands on it. */
static bool is_bottomless(const rf_grid *grid, int x, int bottom)
{
    for (int y = 0; y <= bottom; y++)
        if (kind_at(grid, x, y)->is_ledge)
            return false;
    return is_open(grid, x, bottom);
}

/* The place on top of blocks that run unbroken over the pit from `start` to `end` and over both its banks, or -1. */
static int top_of_ceiling(const rf_grid *grid, int start, int end)
{
    int top = ground_of(grid, start);
    for (int x = MAX(start - 1, 0); top >= 0 && x <= MIN(end, grid->width - 1); x++)
        if (is_open(grid, x, top + 1))
            return -1;
    return start > 0 && ground_of(grid, start - 1) > top ? top : -1;
}

/* Whether each column is in a gap. Blocks over a pit are ground if they carry the floor on, as a bridge does, or if the
 * pit is too wide to jump and they are within a jump's height, and are no ceiling. */
static const bool *find_gaps(const rf_grid *grid)
{
    bool *is_gap = arena_new(grid->arena, bool, (size_t)grid->width);
    int bottom = bottom_of(grid);
    int last_ground = -1;
    int ceiling = -1;
    for (int x = 0, start = 0, end = 0; x < grid->width; x++) {
        if (x >= end) {
            for (start = end = x; end < grid->width && is_bottomless(grid, end, bottom);)
                end++;
            ceiling = end - start > JUMP_WIDTH ? top_of_ceiling(grid, start, end) : -1;
        }
        int ground = ground_of(grid, x);
        bool is_bridge = x > 0 && !is_gap[x - 1] && ground == last_ground;
        bool is_island = end - start > JUMP_WIDTH && last_ground - ground <= JUMP_HEIGHT && ground != ceiling;
        is_gap[x] = x < end && (ground < 0 || !(is_bridge || is_island));
        last_ground = is_gap[x] || ground < 0 ? last_ground : ground;
    }
    return is_gap;
}

double platformer_linearity(metric_cache *cache)
{
    const rf_grid *grid = cache->grid;
    struct middle {
        double x, y;
    } *middles = arena_new(grid->arena, struct middle, grid_cells(grid) / 2 + (size_t)grid->height);
    size_t count = 0;
    struct middle sum = {0};
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++) {
            int left = x;
            while (is_standable(grid, x, y))
                x++;
            if (x == left)
                continue;
            middles[count++] = (struct middle){(left + x) / 2.0, y};
            sum = (struct middle){sum.x + (left + x) / 2.0, sum.y + y};
        }
    struct middle mean = {sum.x / (double)count, sum.y / (double)count};
    double spread = 0;
    double together = 0;
    for (size_t i = 0; i < count; i++) {
        spread += (middles[i].x - mean.x) * (middles[i].x - mean.x);
        together += (middles[i].x - mean.x) * (middles[i].y - mean.y);
    }
    double slope = spread > 0 ? together / spread : 0;
    double distance = 0;
    for (size_t i = 0; i < count; i++)
        distance += fabs(middles[i].y - mean.y - slope * (middles[i].x - mean.x));
    return count > 0 ? fmin(distance / (double)count / LINEARITY_HEIGHT, 1) : NAN;
}

double platformer_gaps(metric_cache *cache)
{
    const bool *is_gap = find_gaps(cache->grid);
    int gaps = 0;
    for (int x = 0; x < cache->grid->width; x++)
        gaps += is_gap[x] && (x == 0 || !is_gap[x - 1]);
    return gaps;
}

double platformer_leniency(metric_cache *cache)
{
    const rf_grid *grid = cache->grid;
    const bool *is_gap = find_gaps(grid);
    int dangerous = 0;
    for (int x = 0; x < grid->width; x++) {
        bool is_dangerous = is_gap[x];
        for (int y = 0; y < grid->height && !is_dangerous; y++)
            is_dangerous = kind_at(grid, x, y)->is_hazard;
        dangerous += is_dangerous;
    }
    return (double)dangerous / grid->width;
}

double platformer_standable_density(metric_cache *cache)
{
    size_t places = 0;
    for (int y = 0; y < cache->grid->height; y++)
        for (int x = 0; x < cache->grid->width; x++)
            places += is_standable(cache->grid, x, y);
    return (double)places / cache->grid->width;
}

typedef struct player {
    int16_t x, y, lift;
} player;

typedef struct search {
    const rf_grid *grid;
    uint8_t *seen; /* for each cell, a bit for each lift */
    GArray *waiting;
} search;

static void visit(search *search, int x, int y, int lift)
{
    if (!is_open(search->grid, x, y) || search->seen[y * search->grid->width + x] >> lift & 1)
        return;
    search->seen[y * search->grid->width + x] |= (uint8_t)(1 << lift);
    player next = {(int16_t)x, (int16_t)y, (int16_t)lift};
    g_array_append_val(search->waiting, next);
}

/* A step goes up or down first and then across, so it never cuts a corner. */
static void step(search *search, int x, int y, int lift)
{
    for (int across = -1; is_open(search->grid, x, y) && across <= 1; across++)
        visit(search, x + across, y, lift);
}

static void move_from(search *search, player from)
{
    if (is_standable(search->grid, from.x, from.y)) {
        step(search, from.x, from.y, 0);
        visit(search, from.x, from.y, FULL_LIFT);
    } else if (from.lift == 0) {
        step(search, from.x, from.y + 1, 0);
    }
    if (from.lift > 1)
        step(search, from.x, from.y - 1, from.lift - 1);
    if (from.lift > 0)
        step(search, from.x, from.y, 0);
}

double platformer_reach(metric_cache *cache)
{
    const rf_grid *grid = cache->grid;
    int first = 0;
    int last = grid->width - 1;
    while (first < grid->width && ground_of(grid, first) < 0)
        first++;
    if (first == grid->width)
        return 0;
    while (ground_of(grid, last) < 0)
        last--;
    /* A wall at the end leaves no place to stand, but a pit there still has to be crossed. */
    if (is_bottomless(grid, grid->width - 1, bottom_of(grid)))
        last = grid->width - 1;
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(player));
    search search = {grid, arena_new0(grid->arena, uint8_t, grid_cells(grid)), waiting};
    visit(&search, first, ground_of(grid, first), 0);
    int farthest = first;
    while (waiting->len > 0 && farthest < last) {
        player from = g_array_index(waiting, player, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        farthest = MAX(farthest, from.x);
        move_from(&search, from);
    }
    return last > first ? (double)(farthest - first) / (last - first) : 1;
}

double platformer_completable(metric_cache *cache)
{
    return platformer_reach(cache) == 1;
}
