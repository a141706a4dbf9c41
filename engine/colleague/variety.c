#include "colleague/variety.h"

#include "base/elites.h"
#include "base/yield.h"
#include "colleague/structured.h"

enum { SIDE = 4, AXES = 2, FOUNDERS = 60, USUAL_OFFSPRING = 2400, USUAL_CELLS = 32 * 32 };

typedef enum measure { FLOOR_SHARE, ROOM_SHARE, PATH_LENGTH, ROOMS, LOOPS, DEAD_ENDS, CHANGED, MEASURES } measure;
const char *const VARIETY_MEASURES[] = {"floor_share", "room_share", "path_length", "rooms",
                                        "loops",       "dead_ends",  "changed",     NULL};

typedef struct candidate {
    cell_set floor;
    preferences preferences;
    double values[AXES];
    double fitness;
} candidate;

typedef struct archive {
    constraints constraints;
    rng random;
    measure measures[AXES];
    double low[AXES], high[AXES];
    candidate founders[FOUNDERS];
    elites *elites;
} archive;

/* The goal is left out of the fitness, since the grid is there to show what else is possible. */
static void assess(const archive *archive, candidate *candidate)
{
    static const double DEAD_END = 15, EXTRA_LOOP = 0.15, LOOPS_A_CELL = 0.012;
    const constraints *constraints = &archive->constraints;
    const cell_set *floor = &candidate->floor;
    features found = features_measure(floor, &constraints->draft, cell_set_count(&constraints->anchors));
    double cells = floor->width * floor->height;
    double values[MEASURES] = {
        [FLOOR_SHARE] = found.floor / cells,
        [ROOM_SHARE] = (double)found.room_cells / MAX(found.floor, 1),
        [PATH_LENGTH] = MAX(found.path, 0),
        [ROOMS] = found.rooms,
        [LOOPS] = found.loops,
        [DEAD_ENDS] = found.dead_ends,
        [CHANGED] = cell_set_count_differences(floor, &constraints->draft.floor) / cells,
    };
    for (int axis = 0; axis < AXES; axis++)
        candidate->values[axis] = values[archive->measures[axis]];
    candidate->fitness = fitness_of_manner(constraints, floor, &found) -
                         DEAD_END * found.dead_ends / MAX(found.floor, 1) -
                         EXTRA_LOOP * MAX(0, found.loops - LOOPS_A_CELL * found.floor);
}

static mutator digger_for(archive *archive, candidate *candidate)
{
    return (mutator){&archive->constraints, &candidate->preferences, &archive->random, &candidate->floor};
}

static void vary_preferences(archive *archive, preferences *preferences)
{
    preferences->goal = rng_unit(&archive->random) < 0.5 ? GOAL_HALLS : GOAL_ROOMS;
    preferences->complexity = rng_unit(&archive->random);
}

/* Maps dug to all sorts of preferences. Their extremes become the grid's edges. */
static void found_archive(archive *archive)
{
    const constraints *constraints = &archive->constraints;
    for (int i = 0; i < FOUNDERS; i++) {
        candidate *founder = &archive->founders[i];
        founder->floor = rng_unit(&archive->random) < constraints->preferences.user_map ? constraints->draft.floor
                                                                                        : constraints->bare;
        founder->preferences = constraints->preferences;
        mutator digging = digger_for(archive, founder);
        /* Two rounds, so that some maps are part rooms and part halls. */
        double size = rng_unit(&archive->random);
        for (int round = 1; round <= 2; round++) {
            vary_preferences(archive, &founder->preferences);
            founder->preferences.size = size * round / 2;
            structured_grow(&digging);
        }
        assess(archive, founder);
        yield(NULL);
        for (int axis = 0; axis < AXES; axis++) {
            archive->low[axis] = i ? MIN(archive->low[axis], founder->values[axis]) : founder->values[axis];
            archive->high[axis] = MAX(archive->high[axis], founder->values[axis]);
        }
    }
    archive->elites = elites_new(SIDE, archive->low, archive->high, sizeof(candidate));
    for (const candidate *each = archive->founders; each < archive->founders + FOUNDERS; each++)
        elites_offer(archive->elites, each->values, each->fitness, each);
}

static void breed(archive *archive)
{
    candidate child = *(const candidate *)elites_pick(archive->elites, &archive->random);
    vary_preferences(archive, &child.preferences);
    mutator digging = digger_for(archive, &child);
    structured_mutate(&digging);
    assess(archive, &child);
    elites_offer(archive->elites, child.values, child.fitness, &child);
}

static measure measure_named(const char *name)
{
    measure found = 0;
    while (found < MEASURES - 1 && !g_str_equal(VARIETY_MEASURES[found], name))
        found++;
    return found;
}

static json_t *axis_to_json(const archive *archive, int axis)
{
    return json_pack("{s:s, s:[f, f]}", "measure", VARIETY_MEASURES[archive->measures[axis]], "range",
                     archive->low[axis], archive->high[axis]);
}

json_t *variety_search(const draft *draft, const cell_set *area, const preferences *preferences, const char *x,
                       const char *y)
{
    g_autofree archive *search = g_new0(archive, 1);
    constraints_prepare(&search->constraints, draft, area, preferences);
    search->random = rng_new(preferences->seed, 1);
    search->measures[0] = measure_named(x);
    search->measures[1] = measure_named(y);
    found_archive(search);
    int cells = MAX(draft->floor.width * draft->floor.height, USUAL_CELLS);
    for (int offspring = USUAL_OFFSPRING * USUAL_CELLS / cells; offspring > 0 && yield(NULL); offspring--)
        breed(search);

    json_t *list = json_array();
    for (int place = 0; place < SIDE * SIDE; place++) {
        const candidate *elite = elites_at(search->elites, place);
        if (!elite)
            continue;
        json_t *shown = features_report(&elite->floor, &search->constraints.draft);
        json_object_update_new(shown, json_pack("{s:i, s:i, s:f, s:f}", "column", place % SIDE, "line", place / SIDE,
                                                "x", elite->values[0], "y", elite->values[1]));
        json_array_append_new(list, shown);
    }
    elites_free(search->elites);
    return json_pack("{s:o, s:o, s:i, s:o}", "x", axis_to_json(search, 0), "y", axis_to_json(search, 1), "side", SIDE,
                     "elites", list);
}
