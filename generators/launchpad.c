/* Platformer levels built on rhythms, in the style of Smith and Whitehead's Launchpad.
 *
 * A level is a row of rhythm groups with a rest between them. A rhythm gives beats; each beat is a jump or a wait, and
 * gets a component that the player is done with before the next beat. Physics sets every size, so every level can be
 * finished. Lengths are in tiles, times in seconds, and y grows upward. */
#include <rangefinder.h>

enum { ANY };
enum { REGULAR = 1, SWING, RANDOM };

static int rhythm_type = ANY;
RF_CHOICE(rhythm_type, "any", "regular", "swing", "random");

static int rhythm_density = ANY;
RF_CHOICE(rhythm_density, "any", "low", "medium", "high");

static int rhythm_length = ANY;
RF_CHOICE(rhythm_length, "any", "5s", "10s", "15s", "20s");

/* The chance that a beat is a wait, and not a jump. */
static double wait_chance = 0.2;
RF_TUNABLE(wait_chance, 0.0, 1.0);

/* Each use of a component makes it this much likelier for the rest of its group. */
static double repetition = 0.3;
RF_TUNABLE(repetition, 0.0, 2.0);

/* The chance that the run up to a beat is on a slope. */
static double slope_chance = 0.15;
RF_TUNABLE(slope_chance, 0.0, 1.0);

/* The paper's Figure 10: the components that are not favoured keep a very low weight. */
enum { NONE, ENEMIES, FLAT_GAPS, NO_GAPS, SPRINGS_AND_FALLS, GAPS_UP_AND_DOWN };
static int favour = NONE;
RF_CHOICE(favour, "none", "enemies", "flat_gaps", "no_gaps", "springs_and_falls", "gaps_up_and_down");

static double weight_flat_gap = 0.5, weight_enemy = 0.5, weight_up = 0.5, weight_up_gap = 0.5, weight_down = 0.5;
static double weight_down_gap = 0.5, weight_spring = 0.5, weight_fall = 0.5;
static double weight_stomper = 0.5, weight_moving_platform = 0.5;
RF_TUNABLE(weight_flat_gap, 0.0, 1.0);
RF_TUNABLE(weight_enemy, 0.0, 1.0);
RF_TUNABLE(weight_up, 0.0, 1.0);
RF_TUNABLE(weight_up_gap, 0.0, 1.0);
RF_TUNABLE(weight_down, 0.0, 1.0);
RF_TUNABLE(weight_down_gap, 0.0, 1.0);
RF_TUNABLE(weight_spring, 0.0, 1.0);
RF_TUNABLE(weight_fall, 0.0, 1.0);
RF_TUNABLE(weight_stomper, 0.0, 1.0);
RF_TUNABLE(weight_moving_platform, 0.0, 1.0);

/* The control line starts at height 0, and has these heights at the end of each quarter of the level. */
static double line_1 = 0, line_2 = 0, line_3 = 0, line_4 = 0;
RF_HELD(line_1, -40.0, 40.0);
RF_HELD(line_2, -40.0, 40.0);
RF_HELD(line_3, -40.0, 40.0);
RF_HELD(line_4, -40.0, 40.0);

/* The critics keep the best of this many levels. */
static int candidates = 1;
RF_HELD(candidates, 1, 1000);

/* 1 heeds only the line critic, and 0 only the component critic. */
static double critic_weighting = 0.5;
RF_HELD(critic_weighting, 0.0, 1.0);

static int duration = 40;
RF_HELD(duration, 5, 200);

/* ---- Physics and components ---- */

enum { HOLDS = 3, LINE_SEGMENTS = 4, LONGEST_RHYTHM = 20, MOST_BEATS_A_SECOND = 4 };

static const double GRAVITY = 32, RUN_SPEED = 6, SPRING_SPEED = 28;
static const double JUMP_SPEEDS[HOLDS] = {8, 11, 14};
static const double SPRING_RISE = 6, FALL_DROP = 8, SLOPE = 0.3;
static const double STOMPER_WAIT = 0.6, RIDE_TIME = 1.2, RECOVERY = 0.1, SHORTEST_SLOPE_TIME = 0.4;
static const double EDGE = 0.3, REST_LENGTH = 3, RIDE_LENGTH = 7, MOVER_LENGTH = 2;
static const double BEAT_SECONDS[] = {1.8, 1.2, 0.8};
static const double UNFAVOURED = 0.02;

/* Linearity is in units of this height, and the critics are weighed in units of the paper's marks for a good level. */
static const double LINEARITY_HEIGHT = 16, GOOD_LINE_DISTANCE = 5, GOOD_COMPONENT_DISTANCE = 40;

/* The jumps come first, and then the waits. */
enum component { FLAT_GAP, ENEMY, UP, UP_GAP, DOWN, DOWN_GAP, SPRING, FALL, STOMPER, MOVER, COMPONENTS };
typedef enum component component;
#define FIRST_WAIT STOMPER

static const struct {
    double *weight;
    double harshness; /* its score for leniency */
    int favoured_by;
} ABOUT[COMPONENTS] = {
    [FLAT_GAP] = {&weight_flat_gap, 1, FLAT_GAPS},
    [ENEMY] = {&weight_enemy, 1, ENEMIES},
    [UP] = {&weight_up, -1, NO_GAPS},
    [UP_GAP] = {&weight_up_gap, 1, GAPS_UP_AND_DOWN},
    [DOWN] = {&weight_down, -1, NO_GAPS},
    [DOWN_GAP] = {&weight_down_gap, 1, GAPS_UP_AND_DOWN},
    [SPRING] = {&weight_spring, 0.5, SPRINGS_AND_FALLS},
    [FALL] = {&weight_fall, 1, SPRINGS_AND_FALLS},
    [STOMPER] = {&weight_stomper, 0.5, NONE},
    [MOVER] = {&weight_moving_platform, -0.5, NONE},
};

typedef struct action {
    double speed, rise, seconds;
} action;

static action action_for(component kind, int hold)
{
    if (kind >= FIRST_WAIT)
        return (action){.seconds = kind == STOMPER ? STOMPER_WAIT : RIDE_TIME};
    double speed = kind == SPRING ? SPRING_SPEED : JUMP_SPEEDS[hold];
    double peak = speed * speed / (2 * GRAVITY);
    double rises[COMPONENTS] = {[UP] = 0.75 * peak,        [UP_GAP] = 0.75 * peak, [DOWN] = -0.75 * peak,
                                [DOWN_GAP] = -0.75 * peak, [SPRING] = SPRING_RISE, [FALL] = -FALL_DROP};
    return (action){speed, rises[kind], (speed + sqrt(speed * speed - 2 * GRAVITY * rises[kind])) / GRAVITY};
}

/* ---- Building ---- */

typedef enum surface { GROUND, REST, MOVING } surface;

typedef struct platform {
    double left, right, left_y, right_y;
    surface kind;
} platform;

typedef struct obstacle {
    double x, y;
    component kind;
} obstacle;

typedef struct level {
    platform *platforms;
    obstacle *obstacles;
    int platform_count, obstacle_count;
    int counts[COMPONENTS];
    double length;
} level;

typedef struct builder {
    rf_sample *sample;
    level *level;
    double x, y;       /* the player */
    double floor_left; /* where the platform underfoot began */
    double weights[COMPONENTS];
    action actions[COMPONENTS][HOLDS];
} builder;

static double style_weight(component kind)
{
    return *ABOUT[kind].weight * (favour == NONE || favour == ABOUT[kind].favoured_by ? 1 : UNFAVOURED);
}

static double style_wait_chance(void)
{
    return wait_chance * (favour == NONE ? 1 : UNFAVOURED);
}

/* Ends the platform underfoot, and moves to one that begins at `next_left`. */
static void end_platform(builder *builder, surface kind, double right, double slope_rise, double next_left)
{
    level *level = builder->level;
    if (right > builder->floor_left)
        level->platforms[level->platform_count++] =
            (platform){builder->floor_left, right, builder->y, builder->y + slope_rise, kind};
    builder->floor_left = next_left;
    builder->y += slope_rise;
}

static void add_obstacle(builder *builder, component kind, double x)
{
    builder->level->obstacles[builder->level->obstacle_count++] = (obstacle){x, builder->y, kind};
}

static void run(builder *builder, double seconds)
{
    double end = builder->x + seconds * RUN_SPEED;
    if (seconds >= SHORTEST_SLOPE_TIME && rf_random(builder->sample) < slope_chance) {
        double rise = (rf_random(builder->sample) < 0.5 ? SLOPE : -SLOPE) * (end - builder->x - 2 * EDGE);
        end_platform(builder, GROUND, builder->x + EDGE, 0, builder->x + EDGE);
        end_platform(builder, GROUND, end - EDGE, rise, end - EDGE);
    }
    builder->x = end;
}

static void jump(builder *builder, component kind, action action)
{
    double takeoff = builder->x;
    builder->x += action.seconds * RUN_SPEED;
    if (kind == ENEMY) {
        add_obstacle(builder, ENEMY, (takeoff + builder->x) / 2);
        return;
    }
    if (kind == SPRING)
        add_obstacle(builder, SPRING, takeoff);
    bool has_gap = kind == SPRING || kind == FALL ? rf_random(builder->sample) < 0.5 : kind != UP && kind != DOWN;
    /* A step up stands under the top of the arc, where it is sure to be cleared. */
    double edge = takeoff + (!has_gap && action.rise > 0 ? action.speed / GRAVITY * RUN_SPEED : EDGE);
    end_platform(builder, GROUND, edge, 0, has_gap ? builder->x - EDGE : edge);
    builder->y += action.rise;
}

static void wait_for(builder *builder, component kind)
{
    if (kind == STOMPER) {
        add_obstacle(builder, STOMPER, builder->x + 1);
        builder->x += 2;
        return;
    }
    end_platform(builder, GROUND, builder->x, 0, builder->x);
    builder->x += RIDE_LENGTH;
    end_platform(builder, MOVING, builder->x, 0, builder->x);
}

/* One of the components from `first` up to `end` that fit in the time, or COMPONENTS if none does. */
static component choose(builder *builder, component first, component end, double seconds)
{
    double sums[COMPONENTS];
    double total = 0;
    for (component kind = first; kind < end; kind++)
        sums[kind] = total += builder->actions[kind][0].seconds <= seconds ? builder->weights[kind] : 0;
    double drawn = rf_random(builder->sample) * total;
    component chosen = first;
    for (component kind = first; kind < end; kind++)
        chosen += sums[kind] <= drawn;
    return chosen < end ? chosen : COMPONENTS;
}

static void play_beat(builder *builder, double seconds)
{
    double usable = seconds - RECOVERY;
    bool waits = rf_random(builder->sample) < style_wait_chance();
    component kind = waits ? choose(builder, FIRST_WAIT, COMPONENTS, usable) : COMPONENTS;
    if (kind == COMPONENTS && wait_chance < 1)
        kind = choose(builder, FLAT_GAP, FIRST_WAIT, usable);
    if (kind == COMPONENTS) {
        run(builder, seconds);
        return;
    }
    int holds = 1;
    while (holds < HOLDS && builder->actions[kind][holds].seconds <= usable)
        holds++;
    action action = builder->actions[kind][rf_random_int(builder->sample, 0, holds - 1)];
    if (kind < FIRST_WAIT)
        jump(builder, kind, action);
    else
        wait_for(builder, kind);
    run(builder, seconds - action.seconds);
    builder->level->counts[kind]++;
    builder->weights[kind] *= 1 + repetition;
}

static int chosen_or_random(builder *builder, int choice, int count)
{
    return choice == ANY ? rf_random_int(builder->sample, 1, count) : choice;
}

/* How long a beat is, beside a regular one. */
static double stretch_of(builder *builder, int type, int beat)
{
    if (type == SWING)
        return beat % 2 ? 4.0 / 3 : 2.0 / 3;
    return type == RANDOM ? 0.4 + 1.2 * rf_random(builder->sample) : 1;
}

/* Gives its length in seconds. */
static int play_group(builder *builder)
{
    int type = chosen_or_random(builder, rhythm_type, 3);
    double spacing = BEAT_SECONDS[chosen_or_random(builder, rhythm_density, 3) - 1];
    int length = 5 * chosen_or_random(builder, rhythm_length, 4);
    for (component kind = 0; kind < COMPONENTS; kind++)
        builder->weights[kind] = style_weight(kind);
    double time = 0;
    for (int beat = 0; time < length; beat++) {
        double seconds = spacing * stretch_of(builder, type, beat);
        play_beat(builder, seconds);
        time += seconds;
    }
    return length;
}

static void rest(builder *builder)
{
    double start = builder->x + EDGE;
    end_platform(builder, GROUND, start, 0, start);
    end_platform(builder, REST, start + REST_LENGTH, 0, start + REST_LENGTH);
    builder->x = start + REST_LENGTH + 2 * EDGE;
}

static void build(builder *builder, level *level)
{
    *level = (struct level){level->platforms, level->obstacles};
    builder->level = level;
    builder->x = -EDGE;
    builder->y = builder->floor_left = 0;
    rest(builder);
    for (int time = 0; time < duration;) {
        time += play_group(builder);
        rest(builder);
    }
    level->length = builder->floor_left;
}

/* ---- Critics and metrics ---- */

static double middle_x(const platform *platform)
{
    return (platform->left + platform->right) / 2;
}

static double middle_y(const platform *platform)
{
    return (platform->left_y + platform->right_y) / 2;
}

static double control_line_at(double share)
{
    double heights[] = {0, line_1, line_2, line_3, line_4, line_4};
    int segment = (int)(share * LINE_SEGMENTS);
    return heights[segment] + (heights[segment + 1] - heights[segment]) * (share * LINE_SEGMENTS - segment);
}

static double linearity(const level *level)
{
    double count = level->platform_count, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (const platform *each = level->platforms; each < level->platforms + level->platform_count; each++) {
        sum_x += middle_x(each);
        sum_y += middle_y(each);
        sum_xx += middle_x(each) * middle_x(each);
        sum_xy += middle_x(each) * middle_y(each);
    }
    double slope = (count * sum_xy - sum_x * sum_y) / (count * sum_xx - sum_x * sum_x);
    double intercept = (sum_y - slope * sum_x) / count;
    double distance = 0;
    for (const platform *each = level->platforms; each < level->platforms + level->platform_count; each++)
        distance += fabs(middle_y(each) - intercept - slope * middle_x(each));
    return fmin(distance / count / LINEARITY_HEIGHT, 1);
}
RF_BOUNDED_METRIC(linearity, 0, NAN,
                  "The mean distance of the platforms' middles from their fitted line, over 16 tiles. 0 is a straight "
                  "level, and 1 a very uneven one.");

static double component_count(const level *level)
{
    int count = 0;
    for (component kind = 0; kind < COMPONENTS; kind++)
        count += level->counts[kind];
    return count;
}

static double leniency(const level *level)
{
    double score = 0;
    for (component kind = 0; kind < COMPONENTS; kind++)
        score += level->counts[kind] * ABOUT[kind].harshness;
    return score / component_count(level);
}
RF_BOUNDED_METRIC(leniency, -1, 1,
                  "The mean score of the components: 1 for gaps, enemies and falls, 0.5 for springs and stompers, -0.5 "
                  "for moving platforms and -1 for jumps with no gap. As in the paper, higher is less lenient.");

static double line_distance(const level *level)
{
    double distance = 0;
    for (const platform *each = level->platforms; each < level->platforms + level->platform_count; each++)
        distance += fabs(middle_y(each) - control_line_at(middle_x(each) / level->length));
    return distance / level->platform_count;
}
RF_METRIC(line_distance,
          "The line critic: the mean distance of the platforms' middles from the control line, in tiles.");

static double component_distance(const level *level)
{
    double totals[2] = {0};
    for (component kind = 0; kind < COMPONENTS; kind++)
        totals[kind >= FIRST_WAIT] += style_weight(kind);
    double waits = totals[1] > 0 ? style_wait_chance() : 0;
    if (totals[0] == 0)
        waits = 1;
    double count = component_count(level), chi_square = 0;
    for (component kind = 0; kind < COMPONENTS; kind++) {
        double expected =
            count * (kind >= FIRST_WAIT ? waits : 1 - waits) * style_weight(kind) / totals[kind >= FIRST_WAIT];
        if (expected > 0)
            chi_square += (level->counts[kind] - expected) * (level->counts[kind] - expected) / expected;
    }
    return chi_square;
}
RF_METRIC(component_distance, "The component critic: the chi-square of the components' counts against their weights.");

/* A beat adds at most four platforms, and the last group may run over the duration. */
static level *new_level(rf_sample *sample)
{
    size_t beats = (size_t)(duration + LONGEST_RHYTHM) * MOST_BEATS_A_SECOND;
    level *made = rf_alloc(sample, sizeof *made);
    made->platforms = rf_alloc(sample, 4 * beats * sizeof *made->platforms);
    made->obstacles = rf_alloc(sample, beats * sizeof *made->obstacles);
    return made;
}

static double criticism(const level *level)
{
    return critic_weighting * line_distance(level) / GOOD_LINE_DISTANCE +
           (1 - critic_weighting) * component_distance(level) / GOOD_COMPONENT_DISTANCE;
}

static level *launchpad(rf_sample *sample)
{
    builder builder = {sample};
    for (component kind = 0; kind < COMPONENTS; kind++)
        for (int hold = 0; hold < HOLDS; hold++)
            builder.actions[kind][hold] = action_for(kind, hold);
    level *best = new_level(sample);
    build(&builder, best);
    level *spare = candidates > 1 ? new_level(sample) : NULL;
    for (int tried = 1; tried < candidates; tried++) {
        build(&builder, spare);
        if (criticism(spare) < criticism(best)) {
            level *beaten = best;
            best = spare;
            spare = beaten;
        }
    }
    return best;
}
RF_GENERATOR(launchpad);

/* ---- The picture, in the paper's colours ---- */

enum { SKY = 0xfbfaf7, GREY = 0x4a4e5a, EARTH = 0xb9b2a3, GREEN = 0x3fa45b, BRIGHT_GREEN = 0x12c24a };
enum { RED = 0xd7372f, BLUE = 0x3d7fd1, PINK = 0xf28fc0 };

static const double MARGIN = 2, HEADROOM = 8, LEAST_HEIGHT = 40, THICKNESS = 1, SMALL = 0.7, STOMPER_SIDE = 2;

static void draw_platform(rf_picture *picture, const platform *each, double top, double bottom)
{
    double left = each->left + MARGIN, right = each->right + MARGIN;
    double left_y = top - each->left_y, right_y = top - each->right_y;
    if (each->kind == MOVING) {
        rf_draw_line(picture, left, left_y + THICKNESS / 2, right, left_y + THICKNESS / 2, THICKNESS / 5, BLUE);
        rf_draw_rectangle(picture, left, left_y, MOVER_LENGTH, THICKNESS, BLUE);
    } else {
        /* The earth beneath shows a level's shape, and its gaps, even where a platform is thinner than a pixel. */
        double earth[] = {left, left_y, right, right_y, right, bottom, left, bottom};
        double surface[] = {left, left_y, right, right_y, right, right_y + THICKNESS, left, left_y + THICKNESS};
        rf_draw_polygon(picture, earth, 4, EARTH);
        rf_draw_polygon(picture, surface, 4, each->kind == REST ? GREEN : GREY);
    }
}

static rf_picture *draw(rf_sample *sample, const level *level)
{
    double low = fmin(fmin(line_1, line_2), fmin(line_3, line_4));
    double high = fmax(fmax(line_1, line_2), fmax(line_3, line_4));
    for (int i = 0; i < level->platform_count; i++) {
        low = fmin(low, level->platforms[i].left_y);
        high = fmax(high, level->platforms[i].left_y);
    }
    double height = fmax(high - low + 2 * HEADROOM, LEAST_HEIGHT);
    double top = (high + low + height) / 2;
    rf_picture *picture = rf_picture_new(sample, level->length + 2 * MARGIN, height, SKY);
    for (int i = 0; i < LINE_SEGMENTS; i++) {
        double from = (double)i / LINE_SEGMENTS, to = (i + 1.0) / LINE_SEGMENTS;
        rf_draw_line(picture, MARGIN + from * level->length, top - control_line_at(from), MARGIN + to * level->length,
                     top - control_line_at(to), THICKNESS / 2, PINK);
    }
    for (int i = 0; i < level->platform_count; i++)
        draw_platform(picture, &level->platforms[i], top, height);
    for (const obstacle *each = level->obstacles; each < level->obstacles + level->obstacle_count; each++) {
        double side = each->kind == STOMPER ? STOMPER_SIDE : SMALL;
        double lift = each->kind == STOMPER ? 2 * STOMPER_SIDE : 0;
        rf_draw_rectangle(picture, MARGIN + each->x - side / 2, top - each->y - side - lift, side, side,
                          each->kind == SPRING ? BRIGHT_GREEN : RED);
    }
    return picture;
}
RF_VISUALISER(draw);
