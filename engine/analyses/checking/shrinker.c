#include "analyses/checking/shrinker.h"

#include "analyses/checking/pictures.h"
#include "analyses/checking/proposals.h"
#include "base/text.h"

enum { FEWEST_SEEDS = 3, MOST_SEEDS = 48, MOST_SAMPLES = 4000, FEWEST_SAMPLES = 150, MOST_SIZES = 24, MOST_NAMED = 6 };

/* A hang costs a whole time-out each time that it is found again. */
enum { WAITING_SECONDS = 10 };

shrinker shrinker_new(const checker *checker, const requirement *requirement)
{
    return (shrinker){checker, requirement, CLAMP(checker->made / 2, FEWEST_SAMPLES, MOST_SAMPLES)};
}

static const parameter *parameter_at(const shrinker *shrinker, size_t position)
{
    return &shrinker->checker->source->about->parameters[position];
}

static bool try_seeds(shrinker *shrinker, trial *tried, size_t first, size_t end)
{
    const checker *checker = shrinker->checker;
    g_autoptr(batch) rows = batch_like(checker->model);
    for (size_t i = first; i < end; i++)
        batch_add_row(rows, i == 0 ? tried->seed : seed_of_number((gint64)i), tried->settings.values);
    g_autoptr(table) made =
        sampler_measure(checker->study->sampler, checker->source, rows, TABLE_WORKING, &shrinker->error);
    g_autofree bool *breaks = made ? requirement_breaks(shrinker->requirement, made) : NULL;
    double timeouts_afforded = WAITING_SECONDS / json_get_number(checker->study->options, "timeout", 1);
    size_t cost = rows->rows + (made && table_has_timeouts(made) ? (size_t)(MOST_SAMPLES / timeouts_afforded) : 0);
    shrinker->samples_left -= made ? MIN(cost, shrinker->samples_left) : shrinker->samples_left;
    for (size_t row = 0; made && row < made->rows; row++)
        if (breaks[row]) {
            tried->seed = batch_seed(rows, row);
            return true;
        }
    return false;
}

/* Other settings make another level of a seed, so the fault is looked for among some other seeds as well. */
static bool still_breaks(shrinker *shrinker, trial *tried)
{
    size_t seeds = CLAMP(shrinker->checker->made / 100, FEWEST_SEEDS, MOST_SEEDS);
    for (size_t first = 0, end = 1; first < seeds && shrinker->samples_left > 0;
         first = end, end = shrinker->requirement->timed_out ? end + 1 : MIN(8 * end, seeds))
        if (try_seeds(shrinker, tried, first, end))
            return true;
    return false;
}

size_t shrinker_count_breaks(shrinker *shrinker, const settings *chosen, size_t seeds)
{
    const checker *checker = shrinker->checker;
    g_autoptr(batch) rows = batch_like(checker->model);
    for (size_t i = 0; i < seeds; i++)
        batch_add_row(rows, seed_of_number((gint64)(MOST_SEEDS + i)), chosen->values);
    g_autoptr(table) made = shrinker->error ? NULL
                                            : sampler_measure(checker->study->sampler, checker->source, rows,
                                                              TABLE_WORKING, &shrinker->error);
    g_autofree bool *breaks = made ? requirement_breaks(shrinker->requirement, made) : NULL;
    size_t count = 0;
    for (size_t row = 0; made && row < made->rows; row++)
        count += breaks[row];
    return count;
}

static bool try_value(shrinker *shrinker, trial *broken, size_t position, double value)
{
    trial changed = *broken;
    changed.settings.values[position] = value;
    if (!still_breaks(shrinker, &changed))
        return false;
    *broken = changed;
    return true;
}

static bool differs(const shrinker *shrinker, const trial *broken, size_t position)
{
    return broken->settings.values[position] != shrinker->checker->base.values[position];
}

/* Delta debugging: all at once if that works, and otherwise each half. */
static void put_back(shrinker *shrinker, trial *broken, size_t first, size_t end)
{
    size_t count = 0;
    g_autofree trial *changed = g_memdup2(broken, sizeof *broken);
    for (size_t i = first; i < end; i++) {
        count += differs(shrinker, broken, i);
        changed->settings.values[i] = shrinker->checker->base.values[i];
    }
    if (count > 0 && still_breaks(shrinker, changed)) {
        *broken = *changed;
    } else if (count > 1) {
        put_back(shrinker, broken, first, (first + end) / 2);
        put_back(shrinker, broken, (first + end) / 2, end);
    }
}

static double coarse(const parameter *own, double value)
{
    double unit = own->type == PARAMETER_REAL ? pow(10, floor(log10((own->max - own->min) / 50))) : 1;
    return setting_nearest(own, rint(value / unit) * unit);
}

/* Bisects toward a value at which it is known not to break. */
static void move_toward(shrinker *shrinker, trial *broken, size_t position, double safe)
{
    const parameter *own = parameter_at(shrinker, position);
    while (own->type == PARAMETER_INT || own->type == PARAMETER_REAL) {
        double now = broken->settings.values[position];
        double middle = coarse(own, (now + safe) / 2);
        if (middle <= fmin(now, safe) || middle >= fmax(now, safe) || shrinker->samples_left == 0)
            return;
        safe = try_value(shrinker, broken, position, middle) ? safe : middle;
    }
}

static void move_to_end(shrinker *shrinker, trial *broken, size_t position, double end)
{
    if (broken->settings.values[position] != end && !try_value(shrinker, broken, position, end))
        move_toward(shrinker, broken, position, end);
}

static double size_at(shrinker *shrinker, size_t position, double value)
{
    const checker *checker = shrinker->checker;
    settings chosen = checker->base;
    chosen.values[position] = value;
    g_autoptr(batch) single = batch_like(checker->model);
    batch_add_row(single, seed_of_number(1), chosen.values);
    json_auto_t *sample =
        shrinker->error ? NULL : sampler_fetch(checker->study->sampler, checker->source, single, 0, &shrinker->error);
    return picture_size(json_object_get(sample, "picture"));
}

/* A size is a whole number that makes the content smaller when it is lowered. */
static bool is_size(shrinker *shrinker, size_t position)
{
    const parameter *own = parameter_at(shrinker, position);
    double usual = shrinker->checker->base.values[position];
    double lower = floor((own->min + usual) / 2);
    double higher = lower < usual ? usual : ceil((usual + own->max) / 2);
    return own->type == PARAMETER_INT && position < MOST_SIZES && !shrinker->requirement->timed_out &&
           size_at(shrinker, position, lower) < 0.95 * size_at(shrinker, position, higher);
}

void shrinker_shrink(shrinker *shrinker, trial *broken)
{
    size_t count = shrinker->checker->source->about->parameter_count;
    put_back(shrinker, broken, 0, count);
    /* One that is moved further may make up for another, so that fewer are needed. */
    g_autofree trial *extreme = g_memdup2(broken, sizeof *broken);
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        const parameter *own = parameter_at(shrinker, i);
        before += differs(shrinker, broken, i);
        if (differs(shrinker, broken, i) && before <= MOST_NAMED && own->type != PARAMETER_CHOICE &&
            own->type != PARAMETER_BOOL)
            move_to_end(shrinker, extreme, i,
                        broken->settings.values[i] < shrinker->checker->base.values[i] ? own->min : own->max);
    }
    if (before > 1)
        put_back(shrinker, extreme, 0, count);
    for (size_t i = 0; i < count; i++)
        before -= differs(shrinker, extreme, i);
    if (before > 0)
        *broken = *extreme;
    for (size_t i = 0; i < count; i++)
        if (differs(shrinker, broken, i) && is_size(shrinker, i))
            move_to_end(shrinker, broken, i, parameter_at(shrinker, i)->min);
    for (size_t i = 0; i < count; i++)
        if (differs(shrinker, broken, i) && !is_size(shrinker, i))
            move_to_end(shrinker, broken, i, shrinker->checker->base.values[i]);
}

bool shrinker_make_small(shrinker *shrinker, trial *broken)
{
    bool has_shrunk = false;
    for (size_t i = 0; i < shrinker->checker->source->about->parameter_count; i++) {
        double before = broken->settings.values[i];
        if (before > parameter_at(shrinker, i)->min && is_size(shrinker, i))
            move_to_end(shrinker, broken, i, parameter_at(shrinker, i)->min);
        has_shrunk |= broken->settings.values[i] < before;
    }
    return has_shrunk;
}

static void describe_choices(shrinker *shrinker, const trial *broken, size_t position, GString *text)
{
    const parameter *own = parameter_at(shrinker, position);
    const char *separator = "";
    for (int choice = 0; choice <= own->max; choice++) {
        trial moved = *broken;
        if (choice != broken->settings.values[position] &&
            (choice == shrinker->checker->base.values[position] || !try_value(shrinker, &moved, position, choice)))
            continue;
        g_string_append_printf(text, "%s%s", separator,
                               own->choices ? json_string_value(json_array_get(own->choices, (size_t)choice))
                               : choice     ? "on"
                                            : "off");
        separator = " or ";
    }
}

static void describe_extent(shrinker *shrinker, const trial *broken, size_t position, GString *text)
{
    const parameter *own = parameter_at(shrinker, position);
    double usual = shrinker->checker->base.values[position];
    double ends[] = {own->min, own->max};
    for (int side = 0; side < 2; side++) {
        trial moved = *broken;
        if ((broken->settings.values[position] > usual) == (side == 0))
            move_toward(shrinker, &moved, position, usual);
        else
            move_to_end(shrinker, &moved, position, ends[side]);
        ends[side] = moved.settings.values[position];
    }
    if (ends[0] == ends[1])
        g_string_append_printf(text, "%s%s", own->type == PARAMETER_REAL ? "about " : "", number_text(ends[0]).text);
    else if (ends[0] == own->min || ends[1] == own->max)
        g_string_append_printf(text, "at %s %s", ends[0] == own->min ? "most" : "least",
                               number_text(ends[ends[0] == own->min]).text);
    else
        g_string_append_printf(text, "from %s to %s", number_text(ends[0]).text, number_text(ends[1]).text);
}

char *shrinker_describe_region(shrinker *shrinker, const trial *broken)
{
    GString *text = g_string_new("");
    size_t named = 0;
    for (size_t i = 0; i < shrinker->checker->source->about->parameter_count; i++) {
        const parameter *own = parameter_at(shrinker, i);
        if (!differs(shrinker, broken, i) || named++ >= MOST_NAMED)
            continue;
        g_string_append_printf(text, "%s%s is ", text->len ? " and " : "", own->name);
        (own->type == PARAMETER_CHOICE || own->type == PARAMETER_BOOL ? describe_choices
                                                                      : describe_extent)(shrinker, broken, i, text);
    }
    if (named > MOST_NAMED)
        g_string_append_printf(text, " and %zu more differ", named - MOST_NAMED);
    return g_string_free(text, false);
}
