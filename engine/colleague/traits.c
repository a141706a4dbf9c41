#include "colleague/traits.h"

#include "colleague/walking.h"
#include "grid/metrics.h"

/* Each 2×2 block is counted at its top left cell. Loops follow from Euler's formula. */
static void measure_blocks(const plan *floor, const plan *rooms, int regions, traits *found)
{
    int links = 0;
    int blocks = 0;
    int pillars = 0;
    for (int y = 0; y < floor->height; y++) {
        plan_row row = floor->rows[y];
        plan_row below = plan_row_at(floor, y + 1);
        plan_row upright = row & below;
        plan_row block = upright & upright >> 1;
        plan_row in_room = rooms->rows[y] & plan_row_at(rooms, y + 1);
        plan_row crossed = (row ^ row >> 1) & (row ^ below) & (below ^ below >> 1);
        plan_row around = plan_row_at(floor, y - 1) & below;
        links += row_count(row & row >> 1) + row_count(upright);
        blocks += row_count(block);
        pillars += row_count(~row & around & (row & around) << 1 & (row & around) >> 1);
        found->blemishes += row_count(crossed) + row_count(block & ~(in_room | in_room >> 1));
    }
    found->loops = links - found->floor + regions - blocks - pillars;
}

static plan_row bends_in_row(const plan *floor, int y)
{
    plan_row row = plan_row_at(floor, y);
    return row & (row << 1 ^ row >> 1) & (plan_row_at(floor, y - 1) ^ plan_row_at(floor, y + 1));
}

/* A bend straight after another. */
static int count_jogs(const plan *floor)
{
    int jogs = 0;
    plan_row above = 0;
    for (int y = 0; y < floor->height; y++) {
        plan_row bends = bends_in_row(floor, y);
        jogs += row_count(bends & (bends >> 1 | above));
        above = bends;
    }
    return jogs;
}

traits traits_measure(const plan *floor, const draft *ends, int regions)
{
    int by_neighbours[DIRECTIONS + 1];
    plan_count_by_neighbours(floor, by_neighbours);
    plan centres = plan_centres(floor);
    plan rooms = plan_spread_square(&centres);
    traits found = {
        .narrow = by_neighbours[0] + by_neighbours[1] + by_neighbours[2],
        .room_cells = plan_count(&rooms),
        .rooms = walk_count_regions(&centres, NULL),
        .dead_ends = by_neighbours[1],
        .blemishes = count_jogs(floor),
        .path = walk_steps(floor, ends->start, ends->exit),
    };
    found.floor = found.narrow + by_neighbours[3] + by_neighbours[4];
    measure_blocks(floor, &rooms, regions, &found);
    return found;
}

static unsigned three_around(plan_row row, int x)
{
    return (unsigned)(x > 0 ? row >> (x - 1) : row << 1) & 7;
}

void patterns_count(const plan *floor, pattern_shares *shares)
{
    *shares = (pattern_shares){0};
    float share = 1 / (float)MAX(plan_count(floor), 1);
    for (int y = 0; y < floor->height; y++)
        for (plan_row row = floor->rows[y]; row; row &= row - 1) {
            int x = row_first(row);
            shares->of[three_around(plan_row_at(floor, y - 1), x) | three_around(floor->rows[y], x) << 3 |
                       three_around(plan_row_at(floor, y + 1), x) << 6] += share;
        }
}

double patterns_likeness(const pattern_shares *a, const pattern_shares *b)
{
    /* The last pattern is open floor. Style shows at the walls, so only they are compared. */
    enum { OPEN = PATTERNS - 1 };
    static const double FEWEST_BY_WALLS = 0.01;
    double a_by_walls = MAX(1 - a->of[OPEN], FEWEST_BY_WALLS);
    double b_by_walls = MAX(1 - b->of[OPEN], FEWEST_BY_WALLS);
    double common = 0;
    for (int i = 0; i < OPEN; i++)
        common += MIN(a->of[i] / a_by_walls, b->of[i] / b_by_walls);
    return common;
}

static json_t *stock_metrics(const plan *floor)
{
    g_auto(arena) scratch = {0};
    rf_grid *grid = grid_new(&scratch, legend_plain(), floor->width, floor->height);
    for (int y = 0; y < floor->height; y++)
        for (int x = 0; x < floor->width; x++)
            rf_grid_set(grid, x, y, plan_has(floor, (rf_point){x, y}) ? RF_FLOOR : RF_WALL);
    survey survey = survey_begin(grid);
    json_t *metrics = json_object();
    for (const grid_metric *each = GRID_METRICS; each->about.name; each++)
        json_object_set_new(metrics, each->about.name, json_measure(each->measure(&survey)));
    return metrics;
}

json_t *traits_report(const plan *floor, const draft *ends)
{
    traits found = traits_measure(floor, ends, walk_count_regions(floor, NULL));
    json_t *metrics = stock_metrics(floor);
    json_object_update_new(metrics, json_pack("{s:i, s:i, s:o, s:o, s:o}", "rooms", found.rooms, "loops", found.loops,
                                              "room_share", json_measure((double)found.room_cells / found.floor),
                                              "narrow_share", json_measure((double)found.narrow / found.floor),
                                              "path_length", json_measure(found.path < 0 ? NAN : (double)found.path)));
    trail way;
    walk_between(floor, ends->start, ends->exit, &way);
    json_t *path = json_array();
    for (int i = 0; i < way.length; i++)
        json_array_append_new(path, json_pack("[i, i]", way.cells[i].x, way.cells[i].y));
    plan unreachable = ends->start.x < 0 ? plan_none(floor) : *floor;
    walk_take_region(&unreachable, ends->start, NULL);
    return json_pack("{s:o, s:b, s:o, s:o, s:o}", "rows", draft_rows(ends, floor), "playable", found.path >= 0, "path",
                     path, "unreachable", marks_to_json(&unreachable), "metrics", metrics);
}
