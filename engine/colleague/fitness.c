/* The structured method's fitness. Preferences are worth about 1 each. A promise, such as keeping most of the
 * designer's floor, costs so much to break that no preference can pay for it. */
#include "colleague/structured.h"

static const double PROMISE = 40;
static const double USUAL_CELLS = 1024;

static double short_of(double value, double least)
{
    return MAX(0, least - value);
}

/* 1 on target, and less by the share that it is missed by. */
static double near(double value, double target)
{
    return 1 - fabs(value - target) / MAX(target, 1);
}

static double winding(const brief *brief, const traits *traits)
{
    return (double)traits->path / MAX(cells_apart(brief->draft.start, brief->draft.exit), 1);
}

static double halls_fitness(const brief *brief, const traits *traits, double strictness)
{
    static const double NARROW = 0.92, WINDING = 1.5;
    double complexity = brief->wishes.complexity;
    double hundreds = traits->floor / 100.0;
    double promises = short_of((double)traits->narrow / traits->floor, NARROW) +
                      (traits->path < 0 ? 0 : 0.2 * short_of(winding(brief, traits), WINDING));
    return 0.5 * near(traits->loops, hundreds * (0.8 + 1.6 * complexity)) +
           0.4 * near(traits->dead_ends, 1 + hundreds * (0.3 + 2 * complexity)) +
           0.3 * near(traits->rooms, 0.6 * hundreds) - strictness * promises;
}

static double rooms_fitness(const brief *brief, const traits *traits, double strictness)
{
    static const double ROOMY = 0.62, PASSAGES_TOO = 0.78, FEWEST_ROOMS = 5;
    double share = (double)traits->room_cells / traits->floor;
    double rooms_wanted = PASSAGES_TOO * traits->floor / wishes_room_cells(&brief->wishes);
    double promises = short_of(share, ROOMY) + 0.03 * short_of(traits->rooms, MIN(FEWEST_ROOMS, rooms_wanted));
    return 1 - 2 * fabs(share - PASSAGES_TOO) + 0.5 * near(traits->rooms, rooms_wanted) +
           0.3 * near(traits->loops, rooms_wanted * (0.1 + 0.3 * brief->wishes.complexity)) -
           0.5 * traits->dead_ends / MAX(rooms_wanted, 1) - strictness * promises;
}

/* The share of the map's blocks that have free cells and no floor. A map should use the space that it is given. */
static double emptiness(const brief *brief, const plan *floor)
{
    enum { BLOCK = 8 };
    int blocks = 0;
    int empty = 0;
    for (int y = 0; y < floor->height; y += BLOCK)
        for (int x = 0; x < floor->width; x += BLOCK) {
            box middle = box_grown((box){x, y, BLOCK, BLOCK}, -1);
            bool is_usable = plan_meets_box(&brief->diggable, middle);
            blocks += is_usable;
            empty += is_usable && !plan_meets_box(floor, middle);
        }
    return (double)empty / MAX(blocks, 1);
}

/* With Objective off the goal still breaks ties, as in the thesis. */
double fitness_of_goal(const brief *brief, const plan *floor, const traits *traits)
{
    static const double LEAST_WEIGHT = 0.3, SIZE = 10, LONG_ENOUGH = 1.4;
    const wishes *wishes = &brief->wishes;
    if (traits->floor == 0)
        return 0;
    /* The goal is a promise only where the designer's own shapes do not have to be kept. */
    double strictness = 1 + PROMISE * wishes->objective * (1 - wishes->user_map) * !wishes->patterns;
    double shape = wishes->goal == GOAL_HALLS ? halls_fitness(brief, traits, strictness)
                                              : rooms_fitness(brief, traits, strictness);
    double share = (double)plan_count_both(floor, &brief->free) / MAX(brief->free_cells, 1);
    double journey = MIN(winding(brief, traits) / (LONG_ENOUGH + wishes->complexity), 1);
    return (LEAST_WEIGHT + (1 - LEAST_WEIGHT) * wishes->objective) *
           (shape + 0.6 * journey - emptiness(brief, floor) - SIZE * fabs(share - brief_floor_wanted(brief, wishes)));
}

static double fitness_of_distance(const brief *brief, const plan *floor)
{
    static const double LOYALTY = 4;
    static const double KEPT = 0.72, LEAST_CHANGE = 0.03, NOVEL_CHANGE = 0.4, SMALL_CHANGE = 0.08, LEEWAY = 0.2;
    const wishes *wishes = &brief->wishes;
    const plan *drawn = &brief->draft.floor;
    double changed = (double)plan_count_differences(floor, drawn) / MAX(brief->free_cells, 1);
    plan kept_floor = plan_both(floor, drawn);
    double kept = brief->drawn_cells ? (double)plan_count_both(&kept_floor, &brief->free) / brief->drawn_cells : 1;
    double least = MAX(LEAST_CHANGE, NOVEL_CHANGE * wishes->innovation * (1 - wishes->user_map));
    double most = wishes->user_map > 0
                      ? (SMALL_CHANGE + LEEWAY * (wishes->innovation + wishes->objective)) / wishes->user_map
                      : 1;
    return wishes->innovation * changed + LOYALTY * wishes->user_map * kept -
           PROMISE * (short_of(kept, KEPT * wishes->user_map) + short_of(changed, least) + short_of(most, changed));
}

double fitness_of_manner(const brief *brief, const plan *floor, const traits *traits)
{
    static const double BLEMISH = 0.12, LIKENESS = 10;
    double scale = sqrt(USUAL_CELLS / MAX(brief->free_cells, USUAL_CELLS));
    double fitness = fitness_of_distance(brief, floor);
    if (!brief->wishes.patterns || brief->drawn_cells == 0)
        return fitness - BLEMISH * scale * traits->blemishes;
    /* What is a blemish in one style is the grain of another, such as a cave's. */
    pattern_shares shares;
    patterns_count(floor, &shares);
    return fitness + LIKENESS * patterns_likeness(&shares, &brief->patterns) - BLEMISH / 4 * scale * traits->blemishes;
}
