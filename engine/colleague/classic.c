/* The Editor Buddy thesis's settings: random maps, 3×3 crossover and swaps of two cells. Its fitness formulas are for
 * 1,024 cells, and are scaled to other sizes. */
#include "colleague/method.h"
#include "colleague/walking.h"

enum { POPULATION = 30, GENERATIONS = 80, CROSSOVER_SIDE = 3 };
static const double CROSSOVER_CHANCE = 0.8;
static const double MUTATION_CHANCE[AIMS] = {[AIM_INNOVATION] = 0.15, [AIM_OBJECTIVE] = 0.10};
static const double HALLS_FLOOR = 600.0 / 1024, ROOMS_FLOOR = 700.0 / 1024;

static int population(const brief *brief)
{
    return POPULATION;
}

static int generations(const brief *brief)
{
    return GENERATIONS / 4 << brief->wishes.effort;
}

static void adopt(const brief *brief, rng *random, plan *floor)
{
    brief_enforce(brief, floor);
}

static void create(const brief *brief, rng *random, plan *floor)
{
    *floor = brief->bare;
    for (int y = 0; y < floor->height; y++) {
        plan_row high = (plan_row)rng_bits(random) << 64;
        floor->rows[y] |= (high | rng_bits(random)) & brief->free.rows[y];
    }
}

static void cross_square(plan *floor, const plan *mate, int side, rng *random)
{
    plan_row span = (((plan_row)1 << side) - 1) << rng_between(random, 0, floor->width - side);
    int top = rng_between(random, 0, floor->height - side);
    for (int y = top; y < top + side; y++)
        floor->rows[y] ^= (floor->rows[y] ^ mate->rows[y]) & span;
}

static void breed(const brief *brief, aim aim, const plan *mate, rng *random, plan *floor)
{
    if (rng_unit(random) < CROSSOVER_CHANCE)
        cross_square(floor, mate, CROSSOVER_SIDE, random);
    rf_point a;
    rf_point b;
    if (rng_unit(random) >= MUTATION_CHANCE[aim] || !plan_pick(&brief->free, &brief->free, random, &a) ||
        !plan_pick(&brief->free, &brief->free, random, &b))
        return;
    bool a_was_floor = plan_has(floor, a);
    plan_put(floor, a, plan_has(floor, b));
    plan_put(floor, b, a_was_floor);
}

/* The least Manhattan distance from a cell of `a` to one of `b`, which is known to be at most `most`. */
static int gap_between(const plan *a, const plan *b, int most)
{
    for (int y = 0; y < a->height; y++)
        for (int other = MAX(0, y - most); a->rows[y] && other < MIN(b->height, y + most); other++) {
            plan_row reach = a->rows[y];
            for (int gap = abs(y - other); b->rows[other] && gap < most; gap++, reach |= reach << 1 | reach >> 1)
                if (reach & b->rows[other])
                    most = gap;
        }
    return most;
}

static double connection(const draft *ends, const plan *floor)
{
    static const double CONNECTED = 2, NEARLY = 1.3;
    plan from_start = walk_region(floor, ends->start);
    if (plan_has(&from_start, ends->exit))
        return CONNECTED;
    plan from_exit = walk_region(floor, ends->exit);
    int distance = MAX(cells_apart(ends->start, ends->exit), 1);
    return NEARLY * (distance - gap_between(&from_start, &from_exit, distance)) / distance;
}

static double fitness(const brief *brief, aim aim, const plan *floor)
{
    double cells = floor->width * floor->height;
    if (aim == AIM_INNOVATION)
        return plan_count_differences(floor, &brief->draft.floor) / cells -
               fabs(HALLS_FLOOR - plan_count(floor) / cells);
    int n[DIRECTIONS + 1];
    plan_count_by_neighbours(floor, n);
    double share = (n[0] + n[1] + n[2] + n[3] + n[4]) / cells;
    double connected = connection(&brief->draft, floor);
    if (brief->wishes.goal == GOAL_ROOMS)
        return connected + (n[2] + n[3] - n[0]) / (ROOMS_FLOOR * cells) - fabs(ROOMS_FLOOR - share);
    int largest;
    int regions = walk_count_regions(floor, &largest);
    return connected + 0.15 * largest / MAX(regions + n[3] + n[4], 1) +
           (n[1] + n[2] - n[0] - n[4]) / (HALLS_FLOOR * cells) - 0.25 * fabs(HALLS_FLOOR - share);
}

const method CLASSIC_METHOD = {population, generations, true, create, adopt, breed, fitness};
