#include "colleague/constraints.h"

#include "colleague/routes.h"

/* Gives every cell the number, from 1, of the nearest region. */
static void label_by_nearest_region(const cell_set *floor, int *labels)
{
    g_autofree rf_point *queue = g_new(rf_point, CELL_SET_MAX_CELLS);
    int queued = 0;
    cell_set remaining = *floor;
    rf_point first;
    for (int label = 1; cell_set_first(&remaining, &first); label++) {
        cell_set region = cell_set_none(floor);
        walk_take_region(&remaining, first, &region);
        for (int y = first.y; y < floor->height; y++)
            for (cell_row row = region.rows[y]; row; row &= row - 1) {
                queue[queued++] = (rf_point){row_first(row), y};
                labels[y * floor->width + row_first(row)] = label;
            }
    }
    for (int next = 0; next < queued; next++)
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            rf_point beside = cell_toward(queue[next], direction, 1);
            if (!cell_set_covers(floor, beside) || labels[beside.y * floor->width + beside.x])
                continue;
            labels[beside.y * floor->width + beside.x] = labels[queue[next].y * floor->width + queue[next].x];
            queue[queued++] = beside;
        }
}

static void fix_walls_between_regions(const cell_set *floor, cell_set *free)
{
    g_autofree int *labels = g_new0(int, CELL_SET_MAX_CELLS);
    label_by_nearest_region(floor, labels);
    for (int i = 0; i < floor->width * floor->height; i++) {
        rf_point cell = {i % floor->width, i / floor->width};
        for (int direction = 0; direction < DIRECTIONS && !cell_set_has(floor, cell); direction++) {
            rf_point beside = cell_toward(cell, direction, 1);
            if (cell_set_covers(floor, beside) && labels[beside.y * floor->width + beside.x] != labels[i])
                cell_set_put(free, cell, false);
        }
    }
}

/* A territory with no floor is left as rock, unless the designer has pointed at it. */
static void place_anchors(constraints *constraints, bool may_start_afresh)
{
    const cell_set *floor = &constraints->draft.floor;
    cell_set fixed_floor = cell_set_without(floor, &constraints->free);
    cell_set remaining = cell_set_either(floor, &constraints->free);
    constraints->anchors = cell_set_none(floor);
    rng random = rng_new(0, 0);
    for (rf_point cell; cell_set_first(&remaining, &cell);) {
        cell_set territory = cell_set_none(floor);
        walk_take_region(&remaining, cell, &territory);
        cell_set roomy = cell_set_centres(&territory);
        if (cell_set_pick(&territory, &fixed_floor, &random, &cell) ||
            cell_set_pick(&territory, floor, &random, &cell) ||
            (may_start_afresh && cell_set_pick(&territory, &roomy, &random, &cell)))
            cell_set_put(&constraints->anchors, cell, true);
        else
            constraints->free = cell_set_without(&constraints->free, &territory);
    }
    constraints->free = cell_set_without(&constraints->free, &constraints->anchors);
    constraints->bare = cell_set_either(&fixed_floor, &constraints->anchors);
}

static cell_set cells_to_keep(const draft *draft, const preferences *preferences)
{
    cell_set kept = draft->locks;
    cell_set_put(&kept, draft->start, true);
    cell_set_put(&kept, draft->exit, true);
    trail path;
    if (preferences->keep_path && walk_between(&draft->floor, draft->start, draft->exit, &path))
        trail_carve(&path, &kept);
    return kept;
}

void constraints_prepare(constraints *constraints, const draft *draft, const cell_set *area,
                         const preferences *preferences)
{
    constraints->preferences = *preferences;
    constraints->draft = *draft;
    draft_assume_ends(&constraints->draft);
    const cell_set *floor = &constraints->draft.floor;
    cell_set all = cell_set_all(floor);
    bool has_area = area && cell_set_count(area) > 0;
    cell_set kept = cells_to_keep(&constraints->draft, preferences);
    constraints->free = cell_set_without(has_area ? area : &all, &kept);

    /* A start and an exit that stand alone in the rock are where a map begins, and no regions of it. */
    cell_set ends = cell_set_of_cell(floor, constraints->draft.start);
    cell_set_put(&ends, constraints->draft.exit, true);
    cell_set rest = cell_set_without(floor, &ends);
    if (preferences->keep_regions && cell_set_count(&rest) > 0)
        fix_walls_between_regions(&draft->floor, &constraints->free);
    place_anchors(constraints, has_area);

    cell_set inner = cell_set_centres(&all);
    constraints->diggable = cell_set_both(&constraints->free, &inner);
    constraints->frontier = cell_set_spread(&constraints->diggable);
    constraints->free_cells = cell_set_count(&constraints->free);
    constraints->drawn_cells = cell_set_count_both(floor, &constraints->free);
    patterns_count(floor, &constraints->patterns);
}

void constraints_enforce(const constraints *constraints, cell_set *floor)
{
    cell_set allowed = constraints->bare;
    cell_set_blend(&allowed, floor, &constraints->free);
    *floor = allowed;
}

double constraints_floor_wanted(const constraints *constraints, const preferences *preferences)
{
    static const double LEAST = 0.2, SPAN = 0.34, HALLS_SHARE = 0.86, GROWTH = 0.2, NOVEL_EXTRA = 0.07;
    double asked = (LEAST + SPAN * preferences->size) * (preferences->goal == GOAL_HALLS ? HALLS_SHARE : 1);
    double drawn = (double)constraints->drawn_cells / MAX(constraints->free_cells, 1);
    /* To be unlike a sparse map takes floor, and to build on a dense one means keeping it. */
    asked += NOVEL_EXTRA * preferences->innovation * (1 - preferences->user_map);
    double grown = MAX(asked, drawn + GROWTH * (preferences->size - 0.25) * (1 - drawn));
    return asked + (grown - asked) * preferences->user_map;
}

double preferences_room_cells(const preferences *preferences)
{
    static const double PLAINEST = 46, BUSIEST = 14;
    return PLAINEST + (BUSIEST - PLAINEST) * preferences->complexity;
}
