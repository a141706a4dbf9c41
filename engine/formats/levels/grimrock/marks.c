/* What a level's objects, water and elevation mean for anyone who would redraw its tiles. */
#include "formats/levels/grimrock/dungeon.h"

static const rf_point FACINGS[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};

typedef struct marker {
    const dungeon_level *level;
    const tile_class *classes;
    uint8_t *marks;
    GRegex *doors, *wall_items, *ways_in, *ways_on;
} marker;

static rf_point beside(rf_point cell, int facing)
{
    return (rf_point){cell.x + FACINGS[facing & 3].x, cell.y + FACINGS[facing & 3].y};
}

static int index_of(const dungeon_level *level, rf_point cell)
{
    bool is_inside = cell.x >= 0 && cell.x < level->width && cell.y >= 0 && cell.y < level->height;
    return is_inside ? cell.y * level->width + cell.x : -1;
}

static void mark(const marker *marker, rf_point cell, level_marks marks)
{
    int index = index_of(marker->level, cell);
    if (index >= 0)
        marker->marks[index] |= marks;
}

static void lock_with_neighbours(const marker *marker, rf_point cell)
{
    mark(marker, cell, MARK_LOCKED);
    for (int facing = 0; facing < 4; facing++)
        mark(marker, beside(cell, facing), MARK_LOCKED);
}

/* A door stands on the edge that its cell faces, and a wall item hangs on the wall there. */
static void mark_object(const marker *marker, const dungeon_object *object)
{
    rf_point faced = beside(object->cell, object->facing);
    bool is_way_in = g_regex_match(marker->ways_in, object->name, 0, NULL);
    bool is_way_on = g_regex_match(marker->ways_on, object->name, 0, NULL);
    mark(marker, object->cell, MARK_LOCKED | (is_way_in ? MARK_WAY_IN : 0) | (is_way_on ? MARK_WAY_ON : 0));
    if (g_str_equal(object->name, "starting_location"))
        mark(marker, object->cell, MARK_START);
    if (is_way_in || is_way_on)
        lock_with_neighbours(marker, object->cell);
    bool is_door = g_regex_match(marker->doors, object->name, 0, NULL);
    if (is_door || g_regex_match(marker->wall_items, object->name, 0, NULL))
        mark(marker, faced, MARK_LOCKED);
    for (int turn = 1; is_door && turn <= 3; turn += 2) {
        mark(marker, beside(object->cell, object->facing + turn), MARK_LOCKED);
        mark(marker, beside(faced, object->facing + turn), MARK_LOCKED);
    }
}

static void mark_ground(const marker *marker, rf_point cell)
{
    const dungeon_level *level = marker->level;
    int index = index_of(level, cell);
    tile_class class = marker->classes[layer_value(level->tiles, index) - 1];
    if (class == TILE_WATER)
        lock_with_neighbours(marker, cell);
    if (class == TILE_WATER || class == TILE_UNKNOWN)
        mark(marker, cell, MARK_LOCKED | MARK_UNUSUAL);
    if (class == TILE_VOID)
        mark(marker, cell, MARK_VOID | MARK_UNUSUAL);
    for (int facing = 0; level->elevations && facing < 4; facing++) {
        int other = index_of(level, beside(cell, facing));
        if (other >= 0 && layer_value(level->elevations, other) != layer_value(level->elevations, index))
            mark(marker, cell, MARK_LOCKED);
    }
}

uint8_t *dungeon_marks(const dungeon *dungeon, int number, const tile_class *classes)
{
    g_autoptr(GRegex) doors = g_regex_new("(?<!trap)door|gate|portcullis|grating", 0, 0, NULL);
    g_autoptr(GRegex) wall_items =
        g_regex_new("wall|lever|button|(^|_)lock(_|$)|alcove|holder|sconce|socket|receptor|head(_|$)|lantern|ladder|"
                    "fountain|support|spawner",
                    0, 0, NULL);
    g_autoptr(GRegex) ways_in = g_regex_new("stairs_up$|^forest_exit", 0, 0, NULL);
    g_autoptr(GRegex) ways_on = g_regex_new("stairs_down$|^exit$", 0, 0, NULL);
    const dungeon_level *level = &g_array_index(dungeon->levels, dungeon_level, number - 1);
    marker marker = {level,   classes, g_malloc0((gsize)level->width * (gsize)level->height), doors, wall_items,
                     ways_in, ways_on};
    for (guint i = 0; i < level->objects->len; i++)
        mark_object(&marker, &g_array_index(level->objects, dungeon_object, i));
    for (int index = 0; index < level->width * level->height; index++)
        mark_ground(&marker, (rf_point){index % level->width, index / level->width});
    for (guint i = 0; i < dungeon->arrivals->len; i++)
        if (g_array_index(dungeon->arrivals, dungeon_arrival, i).level == number)
            mark(&marker, g_array_index(dungeon->arrivals, dungeon_arrival, i).cell, MARK_LOCKED);
    return marker.marks;
}
