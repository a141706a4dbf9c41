#include "grid/paths.h"

#include "grid/kernels.h"

enum { UNREACHED = -1 };

/* A copy of the grid with a border of walls, a byte a cell, so that a search needs no bounds checks. */
typedef struct search {
    int width, stride;
    uint8_t *unvisited;
    int *queue;
    int visited;
} search;

static search search_new(const rf_grid *grid)
{
    int stride = grid->width + 2;
    search search = {grid->width, stride, arena_alloc_zeroed(grid->arena, (size_t)stride * (size_t)(grid->height + 2)),
                     arena_new(grid->arena, int, grid_cells(grid) + 1), 0};
    for (int y = 0; y < grid->height; y++)
        for (int left = 0; left < grid->width; left += GRID_WORD_COLUMN_WIDTH) {
            uint64_t open = *rf_grid_word(grid, left, y);
            uint8_t *cells = &search.unvisited[(y + 1) * stride + left + 1];
            for (int x = 0; x < MIN(grid->width - left, GRID_WORD_COLUMN_WIDTH); x++)
                cells[x] = open >> x & 1;
        }
    return search;
}

static int search_place(const search *search, rf_point cell)
{
    return (cell.y + 1) * search->stride + cell.x + 1;
}

static rf_point search_cell(const search *search, int place)
{
    return (rf_point){place % search->stride - 1, place / search->stride - 1};
}

/* Starts from a cell, and gives where it stands in the queue. */
static int search_start(search *search, rf_point cell)
{
    search->unvisited[search_place(search, cell)] = false;
    search->queue[search->visited] = search_place(search, cell);
    return search->visited++;
}

/* Queues the neighbours of the cells from `first` on. Each is written whether it is new or not, which avoids a branch.
 */
static void search_widen(search *search, int first)
{
    const int steps[] = {-search->stride, -1, 1, search->stride};
    uint8_t *unvisited = search->unvisited;
    int *queue = search->queue;
    int end = search->visited;
    int visited = end;
    for (int i = first; i < end; i++) {
        int place = queue[i];
        for (size_t step = 0; step < G_N_ELEMENTS(steps); step++) {
            queue[visited] = place + steps[step];
            visited += unvisited[place + steps[step]];
            unvisited[place + steps[step]] = false;
        }
    }
    search->visited = visited;
}

/* Visits all that can be reached from `start`, and marks each cell with `mark` plus `per_step` for each step. */
static void search_and_mark(search *search, rf_point start, int *marks, int mark, int per_step)
{
    for (int first = search_start(search, start); first < search->visited; mark += per_step) {
        int end = search->visited;
        for (int i = first; i < end; i++) {
            rf_point cell = search_cell(search, search->queue[i]);
            marks[cell.y * search->width + cell.x] = mark;
        }
        search_widen(search, first);
        first = end;
    }
}

static int *new_marks(const rf_grid *grid)
{
    return memset(arena_new(grid->arena, int, grid_cells(grid)), UNREACHED, grid_cells(grid) * sizeof(int));
}

farthest_cell grid_farthest_from(const rf_grid *grid, rf_point start)
{
    arena mark = *grid->arena;
    search search = search_new(grid);
    int first = search_start(&search, start);
    int steps = 0;
    for (;; steps++) {
        int end = search.visited;
        search_widen(&search, first);
        if (search.visited == end)
            break;
        first = end;
    }
    int place = G_MAXINT;
    for (int i = first; i < search.visited; i++)
        place = MIN(place, search.queue[i]);
    arena_rewind(grid->arena, &mark);
    return (farthest_cell){search_cell(&search, place), steps};
}

int *rf_grid_distances(const rf_grid *grid, rf_point start)
{
    int *distances = new_marks(grid);
    if (rf_grid_is_solid(grid, start.x, start.y))
        return distances;
    arena mark = *grid->arena;
    search search = search_new(grid);
    search_and_mark(&search, start, distances, 0, 1);
    arena_rewind(grid->arena, &mark);
    return distances;
}

int *rf_grid_regions(const rf_grid *grid, int *count)
{
    int *labels = new_marks(grid);
    arena mark = *grid->arena;
    search search = search_new(grid);
    int regions = 0;
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++)
            if (search.unvisited[search_place(&search, (rf_point){x, y})])
                search_and_mark(&search, (rf_point){x, y}, labels, regions++, 0);
    arena_rewind(grid->arena, &mark);
    if (count)
        *count = regions;
    return labels;
}

void rf_grid_keep_largest_region(rf_grid *grid)
{
    region_counts regions = kernels->regions(grid);
    if (regions.count < 2)
        return;
    const int *distance = rf_grid_distances(grid, regions.in_largest);
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++)
            if (*distance++ == UNREACHED && !rf_grid_is_solid(grid, x, y))
                rf_grid_set(grid, x, y, RF_WALL);
}

static rf_point step_closer(const rf_grid *grid, const int *distances, rf_point from)
{
    static const rf_point STEPS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    int wanted = distances[from.y * grid->width + from.x] - 1;
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        rf_point next = {from.x + STEPS[i].x, from.y + STEPS[i].y};
        if (rf_grid_contains(grid, next.x, next.y) && distances[next.y * grid->width + next.x] == wanted)
            return next;
    }
    return from;
}

rf_point *rf_grid_path(const rf_grid *grid, rf_point start, rf_point goal, int *length)
{
    const int *distances = rf_grid_distances(grid, goal);
    int cells = rf_grid_contains(grid, start.x, start.y) ? distances[start.y * grid->width + start.x] + 1 : 0;
    if (length)
        *length = cells;
    if (cells == 0)
        return NULL;
    rf_point *path = arena_new(grid->arena, rf_point, cells);
    path[0] = start;
    for (int i = 1; i < cells; i++)
        path[i] = step_closer(grid, distances, path[i - 1]);
    return path;
}
