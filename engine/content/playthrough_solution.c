/* A* over waypoints, which are the keys, the doors and the exit. A state is the waypoint that the player is at, with
 * the set of those visited. The estimate is the distance to the exit if no door were locked. */
#include "content/playthrough.h"

#include <string.h>

enum { MOST_WAYPOINTS = 64, MOST_STATES = 200000, FAR = G_MAXINT / 4 };

/* The starts together are one more waypoint, as are the exits. */
enum { START = MOST_WAYPOINTS, EXIT, ALL_WAYPOINTS };

typedef struct waypoints {
    const level_graph *graph;
    int count, places[MOST_WAYPOINTS];
    guint64 keys;
    bool are_too_many;
    int distances[ALL_WAYPOINTS][ALL_WAYPOINTS]; /* that pass no other waypoint; 0 where there is no such way */
    int estimates[ALL_WAYPOINTS];

    /* Of the last breadth-first search. */
    int *queue, *steps, *parents; /* `steps` is one more than the distance, and 0 for a place that was not visited */
    int visited;
    int ends[ALL_WAYPOINTS];
} waypoints;

static int waypoint_at(waypoints *map, int place)
{
    if (map->graph->roles[place] == EXIT_ROLE)
        return EXIT;
    for (int i = 0; i < map->count; i++)
        if (map->places[i] == place)
            return i;
    map->are_too_many |= map->count == MOST_WAYPOINTS;
    if (map->are_too_many)
        return START;
    map->keys |= (guint64)(map->graph->roles[place] == KEY_ROLE) << map->count;
    map->places[map->count] = place;
    return map->count++;
}

static void visit(waypoints *map, int place, int parent)
{
    map->steps[place] = parent < 0 ? 1 : map->steps[parent] + 1;
    map->parents[place] = parent;
    map->queue[map->visited++] = place;
}

static void search_from(waypoints *map, int from, bool has_doors)
{
    const level_graph *graph = map->graph;
    while (map->visited > 0)
        map->steps[map->queue[--map->visited]] = 0;
    memset(map->distances[from], 0, sizeof map->distances[from]);
    for (int place = 0; from == START && place < graph->count; place++)
        if (graph->roles[place] == START_ROLE)
            visit(map, place, -1);
    if (from != START)
        visit(map, map->places[from], -1);
    for (int i = 0; i < map->visited; i++) {
        int place = map->queue[i];
        level_role role = graph->roles[place];
        bool is_waypoint = map->parents[place] >= 0 && (role == EXIT_ROLE || (has_doors && role >= KEY_ROLE));
        int found = is_waypoint ? waypoint_at(map, place) : START;
        if (is_waypoint && map->distances[from][found] == 0) {
            map->distances[from][found] = map->steps[place] - 1;
            map->ends[found] = place;
        }
        /* Nothing further off than an exit can be on a shortest way. */
        if (found == EXIT)
            return;
        for (int step = graph->first[place]; !is_waypoint && step < graph->first[place + 1]; step++)
            if (map->steps[graph->next[step]] == 0)
                visit(map, graph->next[step], place);
    }
}

/* Bellman and Ford's method. */
static void estimate(waypoints *map)
{
    for (int from = 0; from < map->count; from++)
        map->estimates[from] = map->distances[from][EXIT] ?: FAR;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int from = 0; from < map->count; from++)
            for (int to = 0; to < map->count; to++)
                if (map->distances[from][to] && map->distances[from][to] + map->estimates[to] < map->estimates[from]) {
                    map->estimates[from] = map->distances[from][to] + map->estimates[to];
                    has_changed = true;
                }
    }
}

typedef struct state {
    guint64 visited;
    int at, steps, bound;
    const struct state *parent;
} state;

static guint hash_state(const void *data)
{
    const state *state = data;
    return (guint)rf_mix_bits(state->visited * ALL_WAYPOINTS + (guint64)state->at);
}

static gboolean states_are_equal(const void *one, const void *other)
{
    return ((const state *)one)->visited == ((const state *)other)->visited &&
           ((const state *)one)->at == ((const state *)other)->at;
}

static int compare_states(const void *one, const void *other, void *unused)
{
    const state *first = one;
    const state *second = other;
    return first->bound != second->bound ? first->bound - second->bound : second->steps - first->steps;
}

static bool may_enter(const waypoints *map, const state *from, int to)
{
    return to == EXIT || (from->visited | map->keys) >> to & 1 ||
           __builtin_popcountll(from->visited & map->keys) > __builtin_popcountll(from->visited & ~map->keys);
}

static const state *search_states(waypoints *map, arena *scratch)
{
    g_autoptr(GSequence) open = g_sequence_new(NULL);
    g_autoptr(GHashTable) best = g_hash_table_new(hash_state, states_are_equal);
    state *first = arena_new0(scratch, state, 1);
    first->at = START;
    g_sequence_append(open, first);
    for (int made = 0; !g_sequence_is_empty(open) && !map->are_too_many; map->are_too_many = made > MOST_STATES) {
        const state *from = g_sequence_get(g_sequence_get_begin_iter(open));
        g_sequence_remove(g_sequence_get_begin_iter(open));
        if (from->at == EXIT)
            return from;
        for (int i = 0; i <= map->count; i++) {
            int to = i < map->count ? i : EXIT;
            int steps = from->steps + map->distances[from->at][to];
            if (steps == from->steps || map->estimates[to] >= FAR || !may_enter(map, from, to))
                continue;
            state next = {to == EXIT ? 0 : from->visited | (guint64)1 << to, to, steps, steps + map->estimates[to],
                          from};
            const state *known = g_hash_table_lookup(best, &next);
            if (known && known->steps <= steps)
                continue;
            state *kept = memcpy(arena_new(scratch, state, 1), &next, sizeof next);
            g_hash_table_add(best, kept);
            g_sequence_insert_sorted(open, kept, compare_states, NULL);
            made++;
        }
    }
    return NULL;
}

/* Writes the places from the last search's start to a waypoint, backwards from `end`. */
static void trace(const waypoints *map, int waypoint, int *end)
{
    for (int place = map->ends[waypoint]; place >= 0; place = map->parents[place])
        *end-- = place;
}

static bool passes_a_door(const waypoints *map)
{
    for (int place = map->ends[EXIT]; place >= 0; place = map->parents[place])
        if (map->graph->roles[place] == DOOR_ROLE)
            return true;
    return false;
}

solution level_graph_solve(rf_sample *sample, const level_graph *graph)
{
    arena *scratch = &sample->arena;
    waypoints *map = arena_new0(scratch, waypoints, 1);
    map->graph = graph;
    map->queue = arena_new(scratch, int, graph->count);
    map->steps = arena_new0(scratch, int, graph->count);
    map->parents = arena_new(scratch, int, graph->count);
    search_from(map, START, false);
    int direct = map->distances[START][EXIT];
    if (direct == 0)
        return (solution){0};
    if (!passes_a_door(map)) {
        int *places = arena_new(scratch, int, direct + 1);
        trace(map, EXIT, places + direct);
        return (solution){1, direct, places};
    }
    search_from(map, START, true);
    for (int from = 0; from < map->count && !map->are_too_many; from++)
        search_from(map, from, true);
    estimate(map);
    const state *last = search_states(map, scratch);
    if (!last && map->are_too_many)
        sample_remark(
            sample, "Some levels have too many keys and doors to find their shortest way, so its length is undefined.");
    if (!last)
        return (solution){map->are_too_many ? NAN : 0};
    int *places = arena_new(scratch, int, last->steps + 1);
    for (const state *each = last; each->parent; each = each->parent) {
        search_from(map, each->parent->at, true);
        trace(map, each->at, places + each->steps);
    }
    return (solution){1, last->steps, places};
}
