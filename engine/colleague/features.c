#include "colleague/features.h"

#include "colleague/routes.h"
#include "grid/metrics.h"

/* Each 2×2 block is counted at its top left cell. Loops follow from Euler's formula. */
static void measure_blocks(const cell_set *floor, const cell_set *rooms, int regions, features *found)
{
    int links = 0;
    int blocks = 0;
    int pillars = 0;
    for (int y = 0; y < floor->height; y++) {
        cell_row row = floor->rows[y];
        cell_row below = cell_set_row_at(floor, y + 1);
        cell_row upright = row & below;
        cell_row block = upright & upright >> 1;
        cell_row in_room = rooms->rows[y] & cell_set_row_at(rooms, y + 1);
        cell_row crossed = (row ^ row >> 1) & (row ^ below) & (below ^ below >> 1);
        cell_row around = cell_set_row_at(floor, y - 1) & below;
        links += row_count(row & row >> 1) + row_count(upright);
        blocks += row_count(block);
        pillars += row_count(~row & around & (row & around) << 1 & (row & around) >> 1);
        found->blemishes += row_count(crossed) + row_count(block & ~(in_room | in_room >> 1));
    }
    found->loops = links - found->floor + regions - blocks - pillars;
}

static cell_row bends_in_row(const cell_set *floor, int y)
{
    cell_row row = cell_set_row_at(floor, y);
    return row & (row << 1 ^ row >> 1) & (cell_set_row_at(floor, y - 1) ^ cell_set_row_at(floor, y + 1));
}

/* A bend straight after another. */
static int count_jogs(const cell_set *floor)
{
    int jogs = 0;
    cell_row above = 0;
    for (int y = 0; y < floor->height; y++) {
        cell_row bends = bends_in_row(floor, y);
        jogs += row_count(bends & (bends >> 1 | above));
        above = bends;
    }
    return jogs;
}

features features_measure(const cell_set *floor, const draft *ends, int regions)
{
    int by_neighbours[DIRECTIONS + 1];
    cell_set_count_by_neighbours(floor, by_neighbours);
    cell_set centres = cell_set_centres(floor);
    cell_set rooms = cell_set_spread_square(&centres);
    features found = {
        .narrow = by_neighbours[0] + by_neighbours[1] + by_neighbours[2],
        .room_cells = cell_set_count(&rooms),
        .rooms = walk_count_regions(&centres, NULL),
        .dead_ends = by_neighbours[1],
        .blemishes = count_jogs(floor),
        .path = walk_steps(floor, ends->start, ends->exit),
    };
    found.floor = found.narrow + by_neighbours[3] + by_neighbours[4];
    measure_blocks(floor, &rooms, regions, &found);
    return found;
}

static unsigned three_around(cell_row row, int x)
{
    return (unsigned)(x > 0 ? row >> (x - 1) : row << 1) & 7;
}

void patterns_count(const cell_set *floor, pattern_shares *shares)
{
    *shares = (pattern_shares){0};
    float share = 1 / (float)MAX(cell_set_count(floor), 1);
    for (int y = 0; y < floor->height; y++)
        for (cell_row row = floor->rows[y]; row; row &= row - 1) {
            int x = row_first(row);
            shares->of[three_around(cell_set_row_at(floor, y - 1), x) | three_around(floor->rows[y], x) << 3 |
                       three_around(cell_set_row_at(floor, y + 1), x) << 6] += share;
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

static json_t *stock_metrics(const cell_set *floor)
{
    g_auto(arena) scratch = {0};
    rf_grid *grid = grid_new(&scratch, legend_plain(), floor->width, floor->height);
    for (int y = 0; y < floor->height; y++)
        for (int x = 0; x < floor->width; x++)
            rf_grid_set(grid, x, y, cell_set_has(floor, (rf_point){x, y}) ? RF_FLOOR : RF_WALL);
    metric_cache cache = metric_cache_begin(grid);
    json_t *metrics = json_object();
    for (const grid_metric *each = GRID_METRICS; each->about.name; each++)
        json_object_set_new(metrics, each->about.name, json_measure(each->measure(&cache)));
    return metrics;
}

json_t *features_report(const cell_set *floor, const draft *ends)
{
    features found = features_measure(floor, ends, walk_count_regions(floor, NULL));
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
    cell_set unreachable = ends->start.x < 0 ? cell_set_none(floor) : *floor;
    walk_take_region(&unreachable, ends->start, NULL);
    return json_pack("{s:o, s:b, s:o, s:o, s:o}", "rows", draft_rows(ends, floor), "playable", found.path >= 0, "path",
                     path, "unreachable", marks_to_json(&unreachable), "metrics", metrics);
}
