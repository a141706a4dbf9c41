/* A depth-first search over which doors are opened. The reached places are flooded as each door opens, and taken back
 * afterwards. A door that is the only way to a key just behind it costs nothing, so it is opened without trying the
 * others. */
#include "content/playthrough.h"

enum { MOST_STEPS = 20000000, DEEPEST = 5000, STEPS_FOR_A_DOOR = 20 };

typedef enum place_state { UNSEEN, AT_HAND, ENTERED } place_state;

typedef struct search {
    const level_graph *graph;
    uint8_t *states;
    int *entered, *doors; /* two stacks. The second has every door that has been at hand */
    int entered_count, door_count;
    bool *was_reached;
    int *queue, *rounds; /* for searches that avoid one door: the last round that came to each place */
    int round;
    gint8 *is_free; /* of each door: 1, -1, or 0 until it is known */
    int reached_count, possible_count;
    GHashTable *tried; /* sets of opened doors, by their hashes */
    gint64 steps_left;
} search;

typedef struct mark {
    int entered_count, door_count;
} mark;

static void enter(search *search, int place)
{
    search->states[place] = ENTERED;
    search->entered[search->entered_count++] = place;
}

/* Floods from the places that were entered since `first`, and gives the keys that it finds. */
static int flood(search *search, int first, bool passes_doors)
{
    const level_graph *graph = search->graph;
    int keys = 0;
    for (int i = first; i < search->entered_count; i++, search->steps_left--) {
        int place = search->entered[i];
        keys += graph->roles[place] == KEY_ROLE;
        search->reached_count += !passes_doors && !search->was_reached[place];
        search->was_reached[place] |= !passes_doors;
        for (int step = graph->first[place]; step < graph->first[place + 1]; step++) {
            int next = graph->next[step];
            if (search->states[next] != UNSEEN)
                continue;
            if (graph->roles[next] != DOOR_ROLE || passes_doors) {
                enter(search, next);
            } else {
                search->states[next] = AT_HAND;
                search->doors[search->door_count++] = next;
            }
        }
    }
    return keys;
}

static void take_back(search *search, mark to)
{
    while (search->entered_count > to.entered_count)
        search->states[search->entered[--search->entered_count]] = UNSEEN;
    while (search->door_count > to.door_count)
        search->states[search->doors[--search->door_count]] = UNSEEN;
}

static bool is_over(const search *search)
{
    return search->reached_count == search->possible_count || search->steps_left < 0;
}

/* The door has just been opened, and what it led to was entered since `first`. A key that another way leads to might
 * be had without paying for this door. */
static bool is_free(search *search, int door, int first)
{
    const level_graph *graph = search->graph;
    if (search->is_free[door])
        return search->is_free[door] > 0;
    int count = 0;
    search->rounds[door] = ++search->round;
    for (; count < search->entered_count && graph->roles[search->entered[count]] == START_ROLE; count++)
        search->rounds[search->queue[count] = search->entered[count]] = search->round;
    for (int i = 0; i < count; i++)
        for (int step = graph->first[search->queue[i]]; step < graph->first[search->queue[i] + 1]; step++)
            if (search->rounds[graph->next[step]] != search->round)
                search->rounds[search->queue[count++] = graph->next[step]] = search->round;
    search->steps_left -= count / 4;
    search->is_free[door] = -1;
    for (int i = first; i < search->entered_count; i++)
        if (graph->roles[search->entered[i]] == KEY_ROLE && search->rounds[search->entered[i]] != search->round)
            search->is_free[door] = 1;
    return search->is_free[door] > 0;
}

static void open_doors(search *search, int keys, guint64 opened, int depth)
{
    mark before = {search->entered_count, search->door_count};
    search->steps_left = depth > DEEPEST ? -1 : search->steps_left - before.door_count;
    for (int pass = 0; pass < 2 && keys > 0; pass++)
        for (int i = before.door_count - 1; i >= 0 && !is_over(search); i--) {
            int door = search->doors[i];
            guint64 with_door = opened ^ rf_mix_bits((guint64)door + 1);
            if (search->states[door] == ENTERED ||
                (pass > 0 && !g_hash_table_add(search->tried, GSIZE_TO_POINTER(with_door))))
                continue;
            search->steps_left -= STEPS_FOR_A_DOOR;
            enter(search, door);
            int found = flood(search, before.entered_count, false);
            /* A door that leads to no key and no other door is only worth the look that it has just had. */
            bool is_sure = found > 0 && is_free(search, door, before.entered_count);
            if (is_sure || (pass > 0 && (found > 0 || search->door_count > before.door_count)))
                open_doors(search, keys - 1 + found, with_door, depth + 1);
            take_back(search, before);
            search->states[door] = AT_HAND;
            if (is_sure)
                return;
        }
}

static int flood_from_starts(search *search, bool passes_doors)
{
    for (int place = 0; place < search->graph->count; place++)
        if (search->graph->roles[place] == START_ROLE)
            enter(search, place);
    return flood(search, 0, passes_doors);
}

static bool has_exit(const search *search, const bool *among)
{
    for (int place = 0; place < search->graph->count; place++)
        if (search->graph->roles[place] == EXIT_ROLE && (among ? among[place] : search->states[place] == ENTERED))
            return true;
    return false;
}

reach level_graph_reach(rf_sample *sample, const level_graph *graph)
{
    arena *scratch = &sample->arena;
    search search = {graph,
                     arena_new0(scratch, uint8_t, graph->count),
                     arena_new(scratch, int, graph->count),
                     arena_new(scratch, int, graph->count),
                     .was_reached = arena_new0(scratch, bool, graph->count),
                     .steps_left = MOST_STEPS + 4 * (gint64)graph->count};
    int keys = flood_from_starts(&search, false);
    if (search.entered_count == 0)
        return (reach){NULL, 0};
    if (keys == 0 || search.door_count == 0)
        return (reach){search.was_reached, has_exit(&search, search.was_reached)};
    take_back(&search, (mark){0});
    flood_from_starts(&search, true);
    search.possible_count = search.entered_count;
    bool is_possible = has_exit(&search, NULL);
    take_back(&search, (mark){0});
    search.queue = arena_new(scratch, int, graph->count);
    search.rounds = arena_new0(scratch, int, graph->count);
    search.is_free = arena_new0(scratch, gint8, graph->count);
    g_autoptr(GHashTable) tried = search.tried = g_hash_table_new(NULL, NULL);
    open_doors(&search, flood_from_starts(&search, false), 0, 0);
    bool reaches_exit = has_exit(&search, search.was_reached);
    if (search.steps_left >= 0 || search.reached_count == search.possible_count)
        return (reach){search.was_reached, reaches_exit};
    sample_remark(sample, "Some levels have too many keys and doors to try every way of playing, so what that would "
                          "tell of them is undefined.");
    return (reach){NULL, reaches_exit || !is_possible ? reaches_exit : NAN};
}
