#include "colleague/brief.h"

#include "colleague/walking.h"

/* Gives every cell the number, from 1, of the nearest region. */
static void label_by_nearest_region(const plan *floor, int *labels)
{
    g_autofree rf_point *queue = g_new(rf_point, PLAN_MAX_CELLS);
    int queued = 0;
    plan remaining = *floor;
    rf_point first;
    for (int label = 1; plan_first(&remaining, &first); label++) {
        plan region = plan_none(floor);
        walk_take_region(&remaining, first, &region);
        for (int y = first.y; y < floor->height; y++)
            for (plan_row row = region.rows[y]; row; row &= row - 1) {
                queue[queued++] = (rf_point){row_first(row), y};
                labels[y * floor->width + row_first(row)] = label;
            }
    }
    for (int next = 0; next < queued; next++)
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            rf_point beside = cell_toward(queue[next], direction, 1);
            if (!plan_covers(floor, beside) || labels[beside.y * floor->width + beside.x])
                continue;
            labels[beside.y * floor->width + beside.x] = labels[queue[next].y * floor->width + queue[next].x];
            queue[queued++] = beside;
        }
}

static void fix_walls_between_regions(const plan *floor, plan *free)
{
    g_autofree int *labels = g_new0(int, PLAN_MAX_CELLS);
    label_by_nearest_region(floor, labels);
    for (int i = 0; i < floor->width * floor->height; i++) {
        rf_point cell = {i % floor->width, i / floor->width};
        for (int direction = 0; direction < DIRECTIONS && !plan_has(floor, cell); direction++) {
            rf_point beside = cell_toward(cell, direction, 1);
            if (plan_covers(floor, beside) && labels[beside.y * floor->width + beside.x] != labels[i])
                plan_put(free, cell, false);
        }
    }
}

/* A territory with no floor is left as rock, unless the designer has pointed at it. */
static void place_anchors(brief *brief, bool may_start_afresh)
{
    const plan *floor = &brief->draft.floor;
    plan fixed_floor = plan_without(floor, &brief->free);
    plan remaining = plan_either(floor, &brief->free);
    brief->anchors = plan_none(floor);
    rng random = rng_new(0, 0);
    for (rf_point cell; plan_first(&remaining, &cell);) {
        plan territory = plan_none(floor);
        walk_take_region(&remaining, cell, &territory);
        plan roomy = plan_centres(&territory);
        if (plan_pick(&territory, &fixed_floor, &random, &cell) || plan_pick(&territory, floor, &random, &cell) ||
            (may_start_afresh && plan_pick(&territory, &roomy, &random, &cell)))
            plan_put(&brief->anchors, cell, true);
        else
            brief->free = plan_without(&brief->free, &territory);
    }
    brief->free = plan_without(&brief->free, &brief->anchors);
    brief->bare = plan_either(&fixed_floor, &brief->anchors);
}

static plan cells_to_keep(const draft *draft, const wishes *wishes)
{
    plan kept = draft->locks;
    plan_put(&kept, draft->start, true);
    plan_put(&kept, draft->exit, true);
    trail path;
    if (wishes->keep_path && walk_between(&draft->floor, draft->start, draft->exit, &path))
        trail_carve(&path, &kept);
    return kept;
}

void brief_prepare(brief *brief, const draft *draft, const plan *area, const wishes *wishes)
{
    brief->wishes = *wishes;
    brief->draft = *draft;
    draft_assume_ends(&brief->draft);
    const plan *floor = &brief->draft.floor;
    plan all = plan_all(floor);
    bool has_area = area && plan_count(area) > 0;
    plan kept = cells_to_keep(&brief->draft, wishes);
    brief->free = plan_without(has_area ? area : &all, &kept);

    /* A start and an exit that stand alone in the rock are where a map begins, and no regions of it. */
    plan ends = plan_of_cell(floor, brief->draft.start);
    plan_put(&ends, brief->draft.exit, true);
    plan rest = plan_without(floor, &ends);
    if (wishes->keep_regions && plan_count(&rest) > 0)
        fix_walls_between_regions(&draft->floor, &brief->free);
    place_anchors(brief, has_area);

    plan inner = plan_centres(&all);
    brief->diggable = plan_both(&brief->free, &inner);
    brief->frontier = plan_spread(&brief->diggable);
    brief->free_cells = plan_count(&brief->free);
    brief->drawn_cells = plan_count_both(floor, &brief->free);
    patterns_count(floor, &brief->patterns);
}

void brief_enforce(const brief *brief, plan *floor)
{
    plan allowed = brief->bare;
    plan_blend(&allowed, floor, &brief->free);
    *floor = allowed;
}

double brief_floor_wanted(const brief *brief, const wishes *wishes)
{
    static const double LEAST = 0.2, SPAN = 0.34, HALLS_SHARE = 0.86, GROWTH = 0.2, NOVEL_EXTRA = 0.07;
    double asked = (LEAST + SPAN * wishes->size) * (wishes->goal == GOAL_HALLS ? HALLS_SHARE : 1);
    double drawn = (double)brief->drawn_cells / MAX(brief->free_cells, 1);
    /* To be unlike a sparse map takes floor, and to build on a dense one means keeping it. */
    asked += NOVEL_EXTRA * wishes->innovation * (1 - wishes->user_map);
    double grown = MAX(asked, drawn + GROWTH * (wishes->size - 0.25) * (1 - drawn));
    return asked + (grown - asked) * wishes->user_map;
}

double wishes_room_cells(const wishes *wishes)
{
    static const double PLAINEST = 46, BUSIEST = 14;
    return PLAINEST + (BUSIEST - PLAINEST) * wishes->complexity;
}
