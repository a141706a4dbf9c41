#include "content/grid_playthrough.h"

#include "grid/grid.h"
#include "grid/roles.h"

typedef struct grid_level {
    playthrough playthrough;
    int *cells; /* of each place */
} grid_level;

bool legend_is_playable(const legend *legend)
{
    return legend_has_role(legend, START_ROLE) && legend_has_role(legend, EXIT_ROLE);
}

playthrough *grid_playthrough(rf_sample *sample, const rf_grid *grid)
{
    const legend *legend = grid->legend;
    const uint8_t *tiles = grid_tiles(grid);
    int width = grid->width;
    int cells = (int)grid_cells(grid);
    /* In a game that has no keys, a tile that is only called "door" is a plain one. */
    bool has_locks = legend->has_locked_doors || legend_has_role(legend, KEY_ROLE);
    grid_level *level = arena_new0(&sample->arena, grid_level, 1);
    level->cells = arena_new(&sample->arena, int, cells);
    int *places = arena_new(&sample->arena, int, cells);
    uint8_t *roles = arena_new(&sample->arena, uint8_t, cells);
    int count = 0;
    for (int cell = 0; cell < cells; cell++) {
        const tile_kind *tile = &legend->tiles[tiles[cell]];
        bool is_place = !tile->solid || tile->role != PLAIN_ROLE;
        roles[count] = tile->role == DOOR_ROLE && !has_locks ? PLAIN_ROLE : tile->role;
        level->cells[count] = cell;
        places[cell] = is_place ? count : -1;
        count += is_place;
    }
    int *first = arena_new(&sample->arena, int, count + 1);
    int *next = arena_new(&sample->arena, int, 4 * (size_t)count + 1);
    int steps = 0;
    for (int place = 0; place < count; place++) {
        int cell = level->cells[place];
        int x = cell % width;
        const int neighbours[] = {cell >= width ? places[cell - width] : -1, x > 0 ? places[cell - 1] : -1,
                                  x + 1 < width ? places[cell + 1] : -1,
                                  cell + width < cells ? places[cell + width] : -1};
        first[place] = steps;
        for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
            next[steps] = neighbours[i];
            steps += neighbours[i] >= 0;
        }
    }
    first[count] = steps;
    level->playthrough = (playthrough){sample, {count, first, next, roles}};
    return &level->playthrough;
}

void grid_playthrough_mark(rf_sample *sample, const rf_grid *grid, json_t *picture)
{
    playthrough *played = grid_playthrough(sample, grid);
    const int *cells = ((grid_level *)played)->cells;
    const solution *shortest = playthrough_solution(played);
    json_t *way = json_array();
    for (int i = 0; shortest->places && i <= shortest->steps; i++)
        json_array_append_new(way, json_integer(cells[shortest->places[i]]));
    const bool *is_reached = playthrough_reached(played);
    json_t *runs = json_array();
    for (int first = 0, end = 1; is_reached && first < played->graph.count; first = end++) {
        while (end < played->graph.count && is_reached[end] == is_reached[first] && cells[end] == cells[end - 1] + 1)
            end++;
        if (!is_reached[first]) {
            json_array_append_new(runs, json_integer(cells[first]));
            json_array_append_new(runs, json_integer(end - first));
        }
    }
    json_object_update_new(picture, json_pack("{s:o, s:o}", "solution", way, "unreachable", runs));
}
