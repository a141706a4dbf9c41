/* The structured method: maps are dug a room and a passage at a time, and are repaired after every change. */
#include "colleague/structured.h"

#include "colleague/method.h"

enum { POPULATION = 20, LARGE_MAP_POPULATION = 8, USUAL_CELLS = 32 * 32, LEAST_GENERATIONS = 8, TRIES_A_MOVE = 12 };

static int cells_of(const brief *brief)
{
    return brief->free.width * brief->free.height;
}

/* A larger map gets a smaller search, so that a turn takes about as long. */
static int population(const brief *brief)
{
    return cells_of(brief) > 3 * USUAL_CELLS ? LARGE_MAP_POPULATION : POPULATION;
}

static int generations(const brief *brief)
{
    double scale = sqrt((double)USUAL_CELLS / MAX(cells_of(brief), USUAL_CELLS));
    return (int)(scale * (LEAST_GENERATIONS << brief->wishes.effort));
}

static int dig_something(const digger *digger)
{
    static const double ROOM_CHANCE[] = {[GOAL_HALLS] = 0.12, [GOAL_ROOMS] = 0.96};
    return rng_unit(digger->random) < ROOM_CHANCE[digger->wishes->goal] ? dig_room(digger) : dig_hall(digger);
}

static void try_until_dug(const digger *digger, int (*dig)(const struct digger *digger))
{
    int tries = 0;
    while (tries < TRIES_A_MOVE && dig(digger) == 0)
        tries++;
}

void structured_grow(const digger *digger)
{
    enum { CELLS_A_SHORTCUT = 300, CELLS_A_COPIED_PATCH = 70 };
    const brief *brief = digger->brief;
    if (digger->wishes->goal == GOAL_ROOMS) {
        dig_room_around(digger, brief->draft.start);
        dig_room_around(digger, brief->draft.exit);
    }
    for (int i = 0; digger->wishes->patterns && i < brief->free_cells / CELLS_A_COPIED_PATCH; i++)
        copy_designers_patch(digger);
    int wanted = (int)(brief_floor_wanted(brief, digger->wishes) * brief->free_cells);
    int dug = plan_count_both(digger->floor, &brief->free);
    for (int tries = brief->free_cells / 2; tries > 0 && dug < wanted; tries--)
        dug += dig_something(digger);
    repair(digger);
    for (int i = rng_between(digger->random, 0, brief->free_cells / CELLS_A_SHORTCUT); i > 0; i--)
        try_until_dug(digger, dig_shortcut);
}

static void make_move(const digger *digger)
{
    enum { DIG, DIG_TOO, SHORTCUT, DEAD_END, CLOSE, WALLS, REDO, COPY };
    static const double COPY_CHANCE = 0.4;
    bool copies = digger->wishes->patterns && rng_unit(digger->random) < COPY_CHANCE;
    switch (copies ? COPY : rng_between(digger->random, DIG, REDO)) {
    case SHORTCUT:
        try_until_dug(digger, dig_shortcut);
        break;
    case DEAD_END:
        fill_dead_end(digger);
        break;
    case CLOSE:
        close_passage(digger);
        break;
    case WALLS:
        raise_walls(digger);
        break;
    case COPY:
        copy_designers_patch(digger);
        break;
    case REDO:
        fill_patch(digger);
        try_until_dug(digger, dig_something);
        break;
    default:
        try_until_dug(digger, dig_something);
    }
}

void structured_mutate(const digger *digger)
{
    int most_moves = 2 + digger->brief->free_cells / (4 * USUAL_CELLS);
    for (int moves = rng_between(digger->random, 1, most_moves); moves > 0; moves--)
        make_move(digger);
    repair(digger);
}

/* The more the designer's map counts, the more of the first maps are dug onward from it. */
static void create(const brief *brief, rng *random, plan *floor)
{
    static const double ONWARD = 0.7;
    *floor = rng_unit(random) < ONWARD * brief->wishes.user_map ? brief->draft.floor : brief->bare;
    structured_grow(&(digger){brief, &brief->wishes, random, floor});
}

static void adopt(const brief *brief, rng *random, plan *floor)
{
    repair(&(digger){brief, &brief->wishes, random, floor});
}

static void breed(const brief *brief, aim aim, const plan *mate, rng *random, plan *floor)
{
    static const double CROSSOVER_CHANCE = 0.15;
    enum { SMALLEST_SQUARE = 10, LARGEST_SQUARE = 20 };
    digger digging = {brief, &brief->wishes, random, floor};
    if (rng_unit(random) < CROSSOVER_CHANCE)
        cross_whole_rooms(&digging, mate, rng_between(random, SMALLEST_SQUARE, LARGEST_SQUARE));
    structured_mutate(&digging);
}

static double fitness(const brief *brief, aim aim, const plan *floor)
{
    static const double GOAL_IN_INNOVATION = 0.3, NOVELTY = 4;
    traits found = traits_measure(floor, &brief->draft, plan_count(&brief->anchors));
    double goal = fitness_of_goal(brief, floor, &found);
    double manner = fitness_of_manner(brief, floor, &found);
    if (aim == AIM_OBJECTIVE)
        return goal + manner;
    double changed = (double)plan_count_differences(floor, &brief->draft.floor) / MAX(brief->free_cells, 1);
    return NOVELTY * changed + GOAL_IN_INNOVATION * (goal + manner);
}

const method STRUCTURED_METHOD = {population, generations, false, create, adopt, breed, fitness};
