/* The structured method: maps are dug a room and a passage at a time, and are repaired after every change. */
#include "colleague/structured.h"

#include "colleague/method.h"

enum { POPULATION = 20, LARGE_MAP_POPULATION = 8, USUAL_CELLS = 32 * 32, LEAST_GENERATIONS = 8, TRIES_A_MOVE = 12 };

static int cells_of(const constraints *constraints)
{
    return constraints->free.width * constraints->free.height;
}

/* A larger map gets a smaller search, so that a turn takes about as long. */
static int population(const constraints *constraints)
{
    return cells_of(constraints) > 3 * USUAL_CELLS ? LARGE_MAP_POPULATION : POPULATION;
}

static int generations(const constraints *constraints)
{
    double scale = sqrt((double)USUAL_CELLS / MAX(cells_of(constraints), USUAL_CELLS));
    return (int)(scale * (LEAST_GENERATIONS << constraints->preferences.effort));
}

static int dig_something(const mutator *mutator)
{
    static const double ROOM_CHANCE[] = {[GOAL_HALLS] = 0.12, [GOAL_ROOMS] = 0.96};
    return rng_unit(mutator->random) < ROOM_CHANCE[mutator->preferences->goal] ? dig_room(mutator) : dig_hall(mutator);
}

static void try_until_dug(const mutator *mutator, int (*dig)(const struct mutator *mutator))
{
    int tries = 0;
    while (tries < TRIES_A_MOVE && dig(mutator) == 0)
        tries++;
}

void structured_grow(const mutator *mutator)
{
    enum { CELLS_A_SHORTCUT = 300, CELLS_A_COPIED_PATCH = 70 };
    const constraints *constraints = mutator->constraints;
    if (mutator->preferences->goal == GOAL_ROOMS) {
        dig_room_around(mutator, constraints->draft.start);
        dig_room_around(mutator, constraints->draft.exit);
    }
    for (int i = 0; mutator->preferences->patterns && i < constraints->free_cells / CELLS_A_COPIED_PATCH; i++)
        copy_designers_patch(mutator);
    int wanted = (int)(constraints_floor_wanted(constraints, mutator->preferences) * constraints->free_cells);
    int dug = cell_set_count_both(mutator->floor, &constraints->free);
    for (int tries = constraints->free_cells / 2; tries > 0 && dug < wanted; tries--)
        dug += dig_something(mutator);
    repair(mutator);
    for (int i = rng_between(mutator->random, 0, constraints->free_cells / CELLS_A_SHORTCUT); i > 0; i--)
        try_until_dug(mutator, dig_shortcut);
}

static void make_move(const mutator *mutator)
{
    enum { DIG, DIG_TOO, SHORTCUT, DEAD_END, CLOSE, WALLS, REDO, COPY };
    static const double COPY_CHANCE = 0.4;
    bool copies = mutator->preferences->patterns && rng_unit(mutator->random) < COPY_CHANCE;
    switch (copies ? COPY : rng_between(mutator->random, DIG, REDO)) {
    case SHORTCUT:
        try_until_dug(mutator, dig_shortcut);
        break;
    case DEAD_END:
        fill_dead_end(mutator);
        break;
    case CLOSE:
        close_passage(mutator);
        break;
    case WALLS:
        raise_walls(mutator);
        break;
    case COPY:
        copy_designers_patch(mutator);
        break;
    case REDO:
        fill_patch(mutator);
        try_until_dug(mutator, dig_something);
        break;
    default:
        try_until_dug(mutator, dig_something);
    }
}

void structured_mutate(const mutator *mutator)
{
    int most_moves = 2 + mutator->constraints->free_cells / (4 * USUAL_CELLS);
    for (int moves = rng_between(mutator->random, 1, most_moves); moves > 0; moves--)
        make_move(mutator);
    repair(mutator);
}

/* The more the designer's map counts, the more of the first maps are dug onward from it. */
static void create(const constraints *constraints, rng *random, cell_set *floor)
{
    static const double ONWARD = 0.7;
    *floor =
        rng_unit(random) < ONWARD * constraints->preferences.user_map ? constraints->draft.floor : constraints->bare;
    structured_grow(&(mutator){constraints, &constraints->preferences, random, floor});
}

static void adopt(const constraints *constraints, rng *random, cell_set *floor)
{
    repair(&(mutator){constraints, &constraints->preferences, random, floor});
}

static void breed(const constraints *constraints, aim aim, const cell_set *mate, rng *random, cell_set *floor)
{
    static const double CROSSOVER_CHANCE = 0.15;
    enum { SMALLEST_SQUARE = 10, LARGEST_SQUARE = 20 };
    mutator digging = {constraints, &constraints->preferences, random, floor};
    if (rng_unit(random) < CROSSOVER_CHANCE)
        cross_whole_rooms(&digging, mate, rng_between(random, SMALLEST_SQUARE, LARGEST_SQUARE));
    structured_mutate(&digging);
}

static double fitness(const constraints *constraints, aim aim, const cell_set *floor)
{
    static const double GOAL_IN_INNOVATION = 0.3, NOVELTY = 4;
    features found = features_measure(floor, &constraints->draft, cell_set_count(&constraints->anchors));
    double goal = fitness_of_goal(constraints, floor, &found);
    double manner = fitness_of_manner(constraints, floor, &found);
    if (aim == AIM_OBJECTIVE)
        return goal + manner;
    double changed =
        (double)cell_set_count_differences(floor, &constraints->draft.floor) / MAX(constraints->free_cells, 1);
    return NOVELTY * changed + GOAL_IN_INNOVATION * (goal + manner);
}

const method STRUCTURED_METHOD = {population, generations, false, create, adopt, breed, fitness};
