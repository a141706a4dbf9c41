/* Platformer levels from chunks, in the manner of Spelunky. A path winds down through a grid of rooms, each stamped
 * from a template with the openings that it needs; random rubble and spikes may then block it. */
#include <rangefinder.h>

/* The chance that the path drops a floor, where it could have gone on sideways. */
static double drop_chance = 0.25;
RF_TUNABLE(drop_chance, 0.05, 0.9);

/* The chance that each ? in a template is rock. */
static double rubble = 0.45;
RF_TUNABLE(rubble, 0, 1);

/* The chance of spikes on each floor cell. */
static double spike_chance = 0.06;
RF_TUNABLE(spike_chance, 0, 0.4);

/* The chance that a room off the path is solid rock. */
static double filled_rooms = 0.3;
RF_TUNABLE(filled_rooms, 0, 1);

enum { ROOMS = 4, ROOM_WIDTH = 10, ROOM_HEIGHT = 8, WIDTH = ROOMS * ROOM_WIDTH, HEIGHT = ROOMS * ROOM_HEIGHT };
enum { JUMP_HEIGHT = 2, JUMP_LENGTH = 2 };
enum { SPIKES = 2, LADDER, ENTRANCE, EXIT };
RF_TILE(RF_WALL, "rock", '#', RF_SOLID, 0x6b4f3a);
RF_TILE(SPIKES, "spikes", '^', RF_OPEN, 0xd64545);
RF_TILE(LADDER, "ladder", 'H', RF_OPEN, 0xd9a441);
RF_TILE(ENTRANCE, "entrance", 'S', RF_OPEN, 0x2e9e5b);
RF_TILE(EXIT, "exit", 'E', RF_OPEN, 0x3b6ee5);

RF_STAGES("rooms", "hazards");

/* Every template is open to the left and right, one cell above its floor. */
static const char *const TEMPLATES[][ROOM_HEIGHT] = {
    {"##########", "#??....??#", "?........?", "...????...", "..........", "..?....?..", "..?....?..", "##########"},
    {"##########", "##??..??##", "..........", ".H######..", ".H.?..?...", ".H.....?..", ".H.....?..", "##########"},
    {"##########", "#?......?#", "#........#", "?........?", "..?.......", "..??...?..", ".???...??.", "##########"},
    {"##########", "###?..?###", "##?....?##", "#?......?#", "..........", "..........", ".?......?.", "##########"},
};

typedef struct room {
    bool on_path, open_above, open_below;
} room;

static void stamp(rf_sample *sample, rf_grid *map, int left, int top, room room)
{
    if (!room.on_path && rf_random(sample) < filled_rooms) {
        rf_grid_fill(map, left, top, ROOM_WIDTH, ROOM_HEIGHT, RF_WALL);
        return;
    }
    const char *const *rows = TEMPLATES[rf_random_int(sample, 0, sizeof TEMPLATES / sizeof *TEMPLATES - 1)];
    bool mirrored = rf_random(sample) < 0.5;
    for (int y = 0; y < ROOM_HEIGHT; y++)
        for (int x = 0; x < ROOM_WIDTH; x++) {
            char cell = rows[y][mirrored ? ROOM_WIDTH - 1 - x : x];
            bool is_rock = cell == '#' || (cell == '?' && rf_random(sample) < rubble);
            rf_grid_set(map, left + x, top + y, cell == 'H' ? LADDER : is_rock);
        }
    if (room.open_above)
        rf_grid_fill(map, left + ROOM_WIDTH / 2 - 1, top, 2, 1, RF_FLOOR);
    if (room.open_below)
        rf_grid_fill(map, left + ROOM_WIDTH / 2 - 1, top + ROOM_HEIGHT - 1, 2, 1, RF_FLOOR);
}

/* Walks from a room in the top line to one in the bottom, and gives that one's column. */
static int lay_path(rf_sample *sample, room rooms[ROOMS][ROOMS], int column)
{
    for (int line = 0; line < ROOMS; line++) {
        int heading = rf_random(sample) < 0.5 ? -1 : 1;
        rooms[line][column] = (room){.on_path = true, .open_above = line > 0};
        while (column + heading >= 0 && column + heading < ROOMS && rf_random(sample) >= drop_chance)
            rooms[line][column += heading].on_path = true;
        rooms[line][column].open_below = line + 1 < ROOMS;
    }
    return column;
}

static rf_grid *mines(rf_sample *sample)
{
    rf_grid *map = rf_grid_new(sample, WIDTH, HEIGHT);
    room rooms[ROOMS][ROOMS] = {0};
    int first = rf_random_int(sample, 0, ROOMS - 1);
    int last = lay_path(sample, rooms, first);
    for (int place = 0; place < ROOMS * ROOMS; place++)
        stamp(sample, map, place % ROOMS * ROOM_WIDTH, place / ROOMS * ROOM_HEIGHT,
              rooms[place / ROOMS][place % ROOMS]);
    rf_grid_set(map, first * ROOM_WIDTH, ROOM_HEIGHT - 2, ENTRANCE);
    rf_grid_set(map, (last + 1) * ROOM_WIDTH - 1, HEIGHT - 2, EXIT);
    rf_stage(sample, "rooms", map);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (rf_grid_get(map, x, y) == RF_FLOOR && rf_grid_is_solid(map, x, y + 1) &&
                rf_random(sample) < spike_chance)
                rf_grid_set(map, x, y, SPIKES);
    rf_stage(sample, "hazards", map);
    return map;
}
RF_GENERATOR(mines);

typedef struct explorer {
    const rf_grid *map;
    bool stood[HEIGHT][WIDTH];
    int places;
    bool found_exit;
} explorer;

static bool can_stand(const rf_grid *map, int x, int y)
{
    return rf_grid_is_solid(map, x, y + 1) || rf_grid_get(map, x, y) == LADDER;
}

/* The player comes to this cell and falls. From where they land, they can jump up and then sideways, or climb down. */
static void explore(explorer *player, int x, int y)
{
    const rf_grid *map = player->map;
    if (rf_grid_is_solid(map, x, y))
        return;
    while (!can_stand(map, x, y))
        y++;
    if (player->stood[y][x] || rf_grid_get(map, x, y) == SPIKES)
        return;
    player->stood[y][x] = true;
    player->places++;
    player->found_exit |= rf_grid_get(map, x, y) == EXIT;
    explore(player, x, y + 1);
    for (int up = 0; up <= JUMP_HEIGHT && !rf_grid_is_solid(map, x, y - up); up++)
        for (int heading = -1; heading <= 1; heading += 2)
            for (int across = 0; across <= JUMP_LENGTH && !rf_grid_is_solid(map, x + heading * across, y - up);
                 across++)
                explore(player, x + heading * across, y - up);
}

static explorer explore_from_entrance(const rf_grid *map)
{
    explorer player = {.map = map};
    for (int x = 0; x < WIDTH; x += ROOM_WIDTH)
        if (rf_grid_get(map, x, ROOM_HEIGHT - 2) == ENTRANCE)
            explore(&player, x, ROOM_HEIGHT - 2);
    return player;
}

static double reachable_share(const rf_grid *map)
{
    int places = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            places += !rf_grid_is_solid(map, x, y) && can_stand(map, x, y);
    return (double)explore_from_entrance(map).places / places;
}
RF_BOUNDED_METRIC(reachable_share, 0, 1, "The share of places to stand that the player can reach.");

static double travel(const rf_grid *map)
{
    rf_point ends[2] = {{0, ROOM_HEIGHT - 2}, {0, HEIGHT - 2}};
    for (int end = 0; end < 2; end++)
        while (rf_grid_get(map, ends[end].x, ends[end].y) != ENTRANCE + end)
            ends[end].x++;
    int length;
    return rf_grid_path(map, ends[0], ends[1], &length) ? length : NAN;
}
RF_BOUNDED_METRIC(travel, 0, NAN, "The cells from the entrance to the exit for something that can fly.");

static double solvable(const rf_grid *map)
{
    return explore_from_entrance(map).found_exit;
}
RF_BOUNDED_METRIC(solvable, 0, 1, "1 if the exit can be reached by walking, climbing, falling and jumping two cells.");
