#include "colleague/colleague.h"

#include "base/yield.h"
#include "colleague/method.h"

enum { MOST_INDIVIDUALS = 30, ELITES = 2, TOURNAMENT = 3, MOST_FITNESS_POINTS = 80 };
static const double INNOVATION_SHARE = 0.2, OBJECTIVE_SHARE = 0.7, USER_MAP_SHARE = 0.1;

typedef struct individual {
    cell_set floor;
    double fitness;
} individual;

typedef struct population {
    aim aim;
    int size;
    individual *ranked[MOST_INDIVIDUALS]; /* the fittest first */
    individual *spare[MOST_INDIVIDUALS];  /* where the next generation is made */
    individual individuals[2][MOST_INDIVIDUALS];
    GArray *progress; /* doubles: the best fitness of each generation of this turn */
} population;

struct colleague {
    preferences preferences;
    const method *method;
    rng random;
    constraints constraints;
    int generation, generations;
    population populations[AIMS];
};

colleague *colleague_new(const preferences *preferences)
{
    colleague *created = g_new0(colleague, 1);
    created->preferences = *preferences;
    created->method = preferences->is_classic ? &CLASSIC_METHOD : &STRUCTURED_METHOD;
    created->random = rng_new(preferences->seed, 0);
    for (aim aim = 0; aim < AIMS; aim++) {
        population *each = &created->populations[aim];
        each->aim = aim;
        each->progress = g_array_new(false, false, sizeof(double));
        for (int i = 0; i < MOST_INDIVIDUALS; i++) {
            each->ranked[i] = &each->individuals[0][i];
            each->spare[i] = &each->individuals[1][i];
        }
    }
    return created;
}

/* An insertion sort, because it keeps ties in order and so gives the same maps with any C library. */
static void rank(population *population)
{
    for (int i = 1; i < population->size; i++) {
        individual *moving = population->ranked[i];
        int place = i;
        for (; place > 0 && population->ranked[place - 1]->fitness < moving->fitness; place--)
            population->ranked[place] = population->ranked[place - 1];
        population->ranked[place] = moving;
    }
    if (population->size > 0)
        g_array_append_val(population->progress, population->ranked[0]->fitness);
}

/* `floor` is NULL for a new map. */
static void enlist(colleague *colleague, population *population, int place, const cell_set *floor)
{
    individual *member = population->ranked[place];
    g_assert(member);
    if (floor) {
        member->floor = *floor;
        colleague->method->adopt(&colleague->constraints, &colleague->random, &member->floor);
    } else {
        colleague->method->create(&colleague->constraints, &colleague->random, &member->floor);
    }
    member->fitness = colleague->method->fitness(&colleague->constraints, population->aim, &member->floor);
}

/* The first `count` carry over from the last turn, as far as there were any. The structured method also takes the
 * designer's latest strokes into them, or their ideas would be of a map that no longer exists. */
static void carry_over(colleague *colleague, population *population, int count, const cell_set *strokes)
{
    for (int i = 0; i < count; i++) {
        bool has_earlier = i < population->size;
        if (has_earlier && strokes)
            cell_set_blend(&population->ranked[i]->floor, &colleague->constraints.draft.floor, strokes);
        enlist(colleague, population, i, has_earlier ? &population->ranked[i]->floor : NULL);
    }
}

static void mix_objective_population(colleague *colleague, int size, const cell_set *strokes)
{
    const preferences *preferences = &colleague->preferences;
    population *objective = &colleague->populations[AIM_OBJECTIVE];
    double novel = INNOVATION_SHARE * preferences->innovation;
    double drawn = USER_MAP_SHARE * preferences->user_map;
    double total = novel + drawn + OBJECTIVE_SHARE * preferences->objective;
    int copies = MIN(size, (int)ceil(size * drawn / total - 1e-9));
    int migrants = MIN(size - copies, (int)lround(size * novel / total));
    int own = size - copies - migrants;
    carry_over(colleague, objective, own, strokes);
    for (int i = 0; i < migrants; i++)
        enlist(colleague, objective, own + i, &colleague->populations[AIM_INNOVATION].ranked[i]->floor);
    for (int i = own + migrants; i < size; i++)
        enlist(colleague, objective, i, &colleague->constraints.draft.floor);
    objective->size = size;
}

void colleague_begin(colleague *colleague, const draft *draft, const cell_set *area)
{
    cell_set earlier = colleague->constraints.draft.floor;
    constraints_prepare(&colleague->constraints, draft, area, &colleague->preferences);
    cell_set strokes = colleague->constraints.draft.floor;
    for (int y = 0; y < strokes.height; y++)
        strokes.rows[y] ^= earlier.rows[y];
    int size = colleague->method->population(&colleague->constraints);
    population *innovation = &colleague->populations[AIM_INNOVATION];
    for (aim aim = 0; aim < AIMS; aim++)
        g_array_set_size(colleague->populations[aim].progress, 0);
    if (colleague->preferences.innovation > 0) {
        carry_over(colleague, innovation, size, NULL);
        innovation->size = size;
        rank(innovation);
    }
    bool follows_strokes = colleague->preferences.user_map > 0 && !colleague->preferences.is_classic;
    mix_objective_population(colleague, size, follows_strokes ? &strokes : NULL);
    rank(&colleague->populations[AIM_OBJECTIVE]);
    colleague->generation = 0;
    colleague->generations = colleague->method->generations(&colleague->constraints);
}

static const individual *spin_roulette(const population *population, rng *random)
{
    double lowest = MIN(population->ranked[population->size - 1]->fitness, 0);
    double total = 0;
    for (int i = 0; i < population->size; i++)
        total += population->ranked[i]->fitness - lowest;
    double left = rng_unit(random) * total;
    int chosen = 0;
    while (chosen < population->size - 1 && (left -= population->ranked[chosen]->fitness - lowest) > 0)
        chosen++;
    return population->ranked[chosen];
}

static const individual *choose_parent(colleague *colleague, const population *population)
{
    if (colleague->method->selects_by_roulette)
        return spin_roulette(population, &colleague->random);
    int best = population->size;
    for (int i = 0; i < TOURNAMENT; i++) {
        int place = rng_between(&colleague->random, 0, population->size - 1);
        best = MIN(best, place);
    }
    return population->ranked[best];
}

static void evolve(colleague *colleague, population *population)
{
    for (int i = 0; i < population->size; i++) {
        individual *child = population->spare[i];
        const individual *parent = i < ELITES ? population->ranked[i] : choose_parent(colleague, population);
        *child = *parent;
        if (i < ELITES)
            continue;
        const individual *mate = choose_parent(colleague, population);
        colleague->method->breed(&colleague->constraints, population->aim, &mate->floor, &colleague->random,
                                 &child->floor);
        if (!cell_set_equal(&child->floor, &parent->floor))
            child->fitness = colleague->method->fitness(&colleague->constraints, population->aim, &child->floor);
    }
    for (int i = 0; i < population->size; i++) {
        individual *parent = population->ranked[i];
        population->ranked[i] = population->spare[i];
        population->spare[i] = parent;
    }
    rank(population);
}

bool colleague_step(colleague *colleague)
{
    if (colleague->generation == colleague->generations)
        return false;
    for (aim aim = 0; aim < AIMS; aim++)
        evolve(colleague, &colleague->populations[aim]);
    colleague->generation++;
    yield(NULL);
    return true;
}

static json_t *progress_to_json(const GArray *progress)
{
    json_t *points = json_array();
    guint count = MIN(progress->len, MOST_FITNESS_POINTS);
    for (guint i = 0; i < count; i++) {
        guint generation = i * (progress->len - 1) / MAX(count - 1, 1);
        json_array_append_new(points, json_measure(round(g_array_index(progress, double, generation) * 1e4) / 1e4));
    }
    return points;
}

json_t *colleague_suggestion(const colleague *colleague)
{
    const population *objective = &colleague->populations[AIM_OBJECTIVE];
    const cell_set *best = &objective->ranked[0]->floor;
    json_t *suggestion = features_report(best, &colleague->constraints.draft);
    double changed =
        (double)cell_set_count_differences(best, &colleague->constraints.draft.floor) / (best->width * best->height);
    json_object_update_new(suggestion,
                           json_pack("{s:f, s:i, s:i, s:{s:o, s:o}}", "changed", changed, "generation",
                                     colleague->generation, "generations", colleague->generations, "fitness",
                                     "objective", progress_to_json(objective->progress), "innovation",
                                     progress_to_json(colleague->populations[AIM_INNOVATION].progress)));
    return suggestion;
}

void colleague_free(colleague *colleague)
{
    for (aim aim = 0; aim < AIMS; aim++)
        g_array_unref(colleague->populations[aim].progress);
    g_free(colleague);
}
