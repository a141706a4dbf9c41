/* The Editor Buddy thesis's settings: random maps, 3×3 crossover and swaps of two cells. Its fitness formulas are for
 * 1,024 cells, and are scaled to other sizes. */
#include "colleague/method.h"
#include "colleague/routes.h"

enum { POPULATION = 30, GENERATIONS = 80, CROSSOVER_SIDE = 3 };
static const double CROSSOVER_CHANCE = 0.8;
static const double MUTATION_CHANCE[AIMS] = {[AIM_INNOVATION] = 0.15, [AIM_OBJECTIVE] = 0.10};
static const double HALLS_FLOOR = 600.0 / 1024, ROOMS_FLOOR = 700.0 / 1024;

static int population(const constraints *constraints)
{
    return POPULATION;
}

static int generations(const constraints *constraints)
{
    return GENERATIONS / 4 << constraints->preferences.effort;
}

static void adopt(const constraints *constraints, rng *random, cell_set *floor)
{
    constraints_enforce(constraints, floor);
}

static void create(const constraints *constraints, rng *random, cell_set *floor)
{
    *floor = constraints->bare;
    for (int y = 0; y < floor->height; y++) {
        cell_row high = (cell_row)rng_bits(random) << 64;
        floor->rows[y] |= (high | rng_bits(random)) & constraints->free.rows[y];
    }
}

static void cross_square(cell_set *floor, const cell_set *mate, int side, rng *random)
{
    cell_row span = (((cell_row)1 << side) - 1) << rng_between(random, 0, floor->width - side);
    int top = rng_between(random, 0, floor->height - side);
    for (int y = top; y < top + side; y++)
        floor->rows[y] ^= (floor->rows[y] ^ mate->rows[y]) & span;
}

static void breed(const constraints *constraints, aim aim, const cell_set *mate, rng *random, cell_set *floor)
{
    if (rng_unit(random) < CROSSOVER_CHANCE)
        cross_square(floor, mate, CROSSOVER_SIDE, random);
    rf_point a;
    rf_point b;
    if (rng_unit(random) >= MUTATION_CHANCE[aim] ||
        !cell_set_pick(&constraints->free, &constraints->free, random, &a) ||
        !cell_set_pick(&constraints->free, &constraints->free, random, &b))
        return;
    bool a_was_floor = cell_set_has(floor, a);
    cell_set_put(floor, a, cell_set_has(floor, b));
    cell_set_put(floor, b, a_was_floor);
}

/* The least Manhattan distance from a cell of `a` to one of `b`, which is known to be at most `most`. */
static int gap_between(const cell_set *a, const cell_set *b, int most)
{
    for (int y = 0; y < a->height; y++)
        for (int other = MAX(0, y - most); a->rows[y] && other < MIN(b->height, y + most); other++) {
            cell_row reach = a->rows[y];
            for (int gap = abs(y - other); b->rows[other] && gap < most; gap++, reach |= reach << 1 | reach >> 1)
                if (reach & b->rows[other])
                    most = gap;
        }
    return most;
}

static double connection(const draft *ends, const cell_set *floor)
{
    static const double CONNECTED = 2, NEARLY = 1.3;
    cell_set from_start = walk_region(floor, ends->start);
    if (cell_set_has(&from_start, ends->exit))
        return CONNECTED;
    cell_set from_exit = walk_region(floor, ends->exit);
    int distance = MAX(cells_apart(ends->start, ends->exit), 1);
    return NEARLY * (distance - gap_between(&from_start, &from_exit, distance)) / distance;
}

static double fitness(const constraints *constraints, aim aim, const cell_set *floor)
{
    double cells = floor->width * floor->height;
    if (aim == AIM_INNOVATION)
        return cell_set_count_differences(floor, &constraints->draft.floor) / cells -
               fabs(HALLS_FLOOR - cell_set_count(floor) / cells);
    int n[DIRECTIONS + 1];
    cell_set_count_by_neighbours(floor, n);
    double share = (n[0] + n[1] + n[2] + n[3] + n[4]) / cells;
    double connected = connection(&constraints->draft, floor);
    if (constraints->preferences.goal == GOAL_ROOMS)
        return connected + (n[2] + n[3] - n[0]) / (ROOMS_FLOOR * cells) - fabs(ROOMS_FLOOR - share);
    int largest;
    int regions = walk_count_regions(floor, &largest);
    return connected + 0.15 * largest / MAX(regions + n[3] + n[4], 1) +
           (n[1] + n[2] - n[0] - n[4]) / (HALLS_FLOOR * cells) - 0.25 * fabs(HALLS_FLOOR - share);
}

const method CLASSIC_METHOD = {population, generations, true, create, adopt, breed, fitness};
