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

static double winding(const constraints *constraints, const features *features)
{
    return (double)features->path / MAX(cells_apart(constraints->draft.start, constraints->draft.exit), 1);
}

static double halls_fitness(const constraints *constraints, const features *features, double strictness)
{
    static const double NARROW = 0.92, WINDING = 1.5;
    double complexity = constraints->preferences.complexity;
    double hundreds = features->floor / 100.0;
    double promises = short_of((double)features->narrow / features->floor, NARROW) +
                      (features->path < 0 ? 0 : 0.2 * short_of(winding(constraints, features), WINDING));
    return 0.5 * near(features->loops, hundreds * (0.8 + 1.6 * complexity)) +
           0.4 * near(features->dead_ends, 1 + hundreds * (0.3 + 2 * complexity)) +
           0.3 * near(features->rooms, 0.6 * hundreds) - strictness * promises;
}

static double rooms_fitness(const constraints *constraints, const features *features, double strictness)
{
    static const double ROOMY = 0.62, PASSAGES_TOO = 0.78, FEWEST_ROOMS = 5;
    double share = (double)features->room_cells / features->floor;
    double rooms_wanted = PASSAGES_TOO * features->floor / preferences_room_cells(&constraints->preferences);
    double promises = short_of(share, ROOMY) + 0.03 * short_of(features->rooms, MIN(FEWEST_ROOMS, rooms_wanted));
    return 1 - 2 * fabs(share - PASSAGES_TOO) + 0.5 * near(features->rooms, rooms_wanted) +
           0.3 * near(features->loops, rooms_wanted * (0.1 + 0.3 * constraints->preferences.complexity)) -
           0.5 * features->dead_ends / MAX(rooms_wanted, 1) - strictness * promises;
}

/* The share of the map's blocks that have free cells and no floor. A map should use the space that it is given. */
static double emptiness(const constraints *constraints, const cell_set *floor)
{
    enum { BLOCK = 8 };
    int blocks = 0;
    int empty = 0;
    for (int y = 0; y < floor->height; y += BLOCK)
        for (int x = 0; x < floor->width; x += BLOCK) {
            box middle = box_grown((box){x, y, BLOCK, BLOCK}, -1);
            bool is_usable = cell_set_meets_box(&constraints->diggable, middle);
            blocks += is_usable;
            empty += is_usable && !cell_set_meets_box(floor, middle);
        }
    return (double)empty / MAX(blocks, 1);
}

/* With Objective off the goal still breaks ties, as in the thesis. */
double fitness_of_goal(const constraints *constraints, const cell_set *floor, const features *features)
{
    static const double LEAST_WEIGHT = 0.3, SIZE = 10, LONG_ENOUGH = 1.4;
    const preferences *preferences = &constraints->preferences;
    if (features->floor == 0)
        return 0;
    /* The goal is a promise only where the designer's own shapes do not have to be kept. */
    double strictness = 1 + PROMISE * preferences->objective * (1 - preferences->user_map) * !preferences->patterns;
    double shape = preferences->goal == GOAL_HALLS ? halls_fitness(constraints, features, strictness)
                                                   : rooms_fitness(constraints, features, strictness);
    double share = (double)cell_set_count_both(floor, &constraints->free) / MAX(constraints->free_cells, 1);
    double journey = MIN(winding(constraints, features) / (LONG_ENOUGH + preferences->complexity), 1);
    return (LEAST_WEIGHT + (1 - LEAST_WEIGHT) * preferences->objective) *
           (shape + 0.6 * journey - emptiness(constraints, floor) -
            SIZE * fabs(share - constraints_floor_wanted(constraints, preferences)));
}

static double fitness_of_distance(const constraints *constraints, const cell_set *floor)
{
    static const double LOYALTY = 4;
    static const double KEPT = 0.72, LEAST_CHANGE = 0.03, NOVEL_CHANGE = 0.4, SMALL_CHANGE = 0.08, LEEWAY = 0.2;
    const preferences *preferences = &constraints->preferences;
    const cell_set *drawn = &constraints->draft.floor;
    double changed = (double)cell_set_count_differences(floor, drawn) / MAX(constraints->free_cells, 1);
    cell_set kept_floor = cell_set_both(floor, drawn);
    double kept = constraints->drawn_cells
                      ? (double)cell_set_count_both(&kept_floor, &constraints->free) / constraints->drawn_cells
                      : 1;
    double least = MAX(LEAST_CHANGE, NOVEL_CHANGE * preferences->innovation * (1 - preferences->user_map));
    double most =
        preferences->user_map > 0
            ? (SMALL_CHANGE + LEEWAY * (preferences->innovation + preferences->objective)) / preferences->user_map
            : 1;
    return preferences->innovation * changed + LOYALTY * preferences->user_map * kept -
           PROMISE *
               (short_of(kept, KEPT * preferences->user_map) + short_of(changed, least) + short_of(most, changed));
}

double fitness_of_manner(const constraints *constraints, const cell_set *floor, const features *features)
{
    static const double BLEMISH = 0.12, LIKENESS = 10;
    double scale = sqrt(USUAL_CELLS / MAX(constraints->free_cells, USUAL_CELLS));
    double fitness = fitness_of_distance(constraints, floor);
    if (!constraints->preferences.patterns || constraints->drawn_cells == 0)
        return fitness - BLEMISH * scale * features->blemishes;
    /* What is a blemish in one style is the grain of another, such as a cave's. */
    pattern_shares shares;
    patterns_count(floor, &shares);
    return fitness + LIKENESS * patterns_likeness(&shares, &constraints->patterns) -
           BLEMISH / 4 * scale * features->blemishes;
}
