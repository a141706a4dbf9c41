#include "execution/repeatability.h"

#include "base/text.h"
#include "sources/carried_state.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMED_VARIABLES = 6, MOST_FIRST_ROWS = 16, ENOUGH_FIRST_ROWS = 4 };

/* The experiment on carried state makes each of its rows twice. */
enum { FEWEST_EXAMINED_ROWS = 3, MOST_EXAMINED_ROWS = 8, EXAMINING_MARGIN = 10 };
static const double EXAMINING_SECONDS = 0.02;
static const double LEAST_EXAMINING_TIMEOUT = 0.25;

/* Takes the sentence. */
static void set_once(char *_Atomic *place, char *sentence)
{
    if (!atomic_compare_exchange_strong(place, &(char *){NULL}, sentence))
        g_free(sentence);
}

/* NULL if there are none. */
static char *list_variables(const json_t *names)
{
    g_autoptr(GString) list = g_string_new("");
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && g_hash_table_add(listed, (char *)name) && g_hash_table_size(listed) <= MOST_NAMED_VARIABLES)
            g_string_append_printf(list, "%s\"%.*s\"", list->len ? ", " : "", MAX_NAME_BYTES, name);
    }
    if (g_hash_table_size(listed) > MOST_NAMED_VARIABLES)
        g_string_append_printf(list, " and %u more", g_hash_table_size(listed) - MOST_NAMED_VARIABLES);
    return list->len ? g_utf8_make_valid(list->str, -1) : NULL;
}

static bool pictures_differ(const row_note *one, const row_note *other)
{
    if (!one || !other || !one->picture || !other->picture)
        return false;
    /* What a sample printed, such as the time that it took, is no part of it. */
    json_auto_t *first = json_copy(one->picture);
    json_auto_t *second = json_copy(other->picture);
    json_object_del(first, "output");
    json_object_del(second, "output");
    return !json_equal(first, second);
}

static char *describe_value(double value, double other)
{
    if (isnan(value))
        return g_strdup("undefined");
    return fabs(value - other) < 1e-3 * fabs(value) ? g_strdup(number_text(value).text)
                                                    : g_strdup_printf("%.4g", value);
}

static char *describe_difference(const table *one, size_t one_row, const table *other, size_t other_row)
{
    const row_note *one_note = table_note(one, one_row);
    const row_note *other_note = table_note(other, other_row);
    if ((one_note && one_note->timed_out) || (other_note && other_note->timed_out))
        return NULL;
    if ((one_note && one_note->failure) != (other_note && other_note->failure))
        return g_strdup("it failed one time and not the other");
    for (guint i = 0; i < one->batch->metrics->len; i++) {
        double first = table_metric(one, i)[one_row];
        double second = table_metric(other, i)[other_row];
        if (first == second || batch_metric(one->batch, i)->is_volatile || (isnan(first) && isnan(second)))
            continue;
        g_autofree char *first_text = describe_value(first, second);
        g_autofree char *second_text = describe_value(second, first);
        return g_strdup_printf("%s was %s and then %s", batch_metric(one->batch, i)->name, first_text, second_text);
    }
    return pictures_differ(one_note, other_note) ? g_strdup("the content differed") : NULL;
}

void repeatability_compare(loaded_source *source, table *first, size_t first_row, const table *again, size_t again_row)
{
    g_autofree char *difference = describe_difference(first, first_row, again, again_row);
    if (!difference)
        return;
    g_autofree char *written = list_variables(json_object_get(source->about->json, "written"));
    const char *variables = written ? written : source->carried_variables;
    g_autofree char *suspects = variables ? g_strdup_printf(": its samples change %s", variables) : g_strdup("");
    set_once(&source->unrepeatable,
             g_strdup_printf("This generator is not repeatable: seed %s was made twice, and %s. So its figures may "
                             "depend on the order of the samples, and a seed will not give its level again. Look for "
                             "randomness that does not come from the sample's seed, or for state that is kept between "
                             "samples%s.",
                             seed_text(batch_seed(first->batch, first->first_row + first_row)).spelling, difference,
                             suspects));
    atomic_compare_exchange_strong(&source->state_policy, &(state_policy){STATE_KEPT_FOR_SPEED}, STATE_RESTORED);
}

static void choose_state_policy(loaded_source *source, const json_t *found)
{
    set_once(&source->carried_variables, list_variables(json_object_get(found, "variables")));
    const char *variables = source->carried_variables ? source->carried_variables : "its variables";
    if (json_get_flag(found, "is_chance")) {
        source->state_policy = STATE_KEPT_FOR_CHANCE;
        set_once(&source->unrepeatable,
                 g_strdup_printf("This generator is not repeatable: its variety comes not from the seed, but from what "
                                 "one sample leaves for the next in %s. Seed that from the sample's random numbers.",
                                 variables));
    } else if (json_get_flag(found, "matters")) {
        set_once(
            &source->state_remark,
            g_strdup_printf("What one sample leaves in %s would change the next, so each was made from the initial "
                            "values, as in a new process. A game that makes several in a row will differ.",
                            variables));
    } else if (json_get_flag(found, "is_costly")) {
        source->state_policy = source->carried_variables ? STATE_KEPT_FOR_SPEED : STATE_CHECKED;
    }
}

static void examine_state(loaded_source *source, const task *done)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&source->state_lock);
    if (source->is_state_examined)
        return;
    double cost = MAX(done->seconds / (double)done->table->rows, 1e-9);
    int rows = (int)CLAMP(EXAMINING_SECONDS / cost, FEWEST_EXAMINED_ROWS, MOST_EXAMINED_ROWS);
    json_auto_t *arguments = fetch_arguments(done->table->batch, done->table->first_row + done->changing_row);
    json_object_set_new(arguments, "rows", json_integer(rows));
    double timeout = LEAST_EXAMINING_TIMEOUT +
                     MIN(EXAMINING_MARGIN * cost, done->requester.timeout) * 2 * (rows + CARRIED_STATE_ROWS);
    g_autoptr(GError) error = NULL;
    json_auto_t *found = loaded_source_call(source, &(source_request){"carried_state", arguments, .timeout = timeout},
                                            &done->requester, &error);
    /* A generator that cannot run twice in one process is the last whose state should be kept. */
    source->is_state_examined = found || !task_is_unwanted(done);
    if (found)
        choose_state_policy(source, found);
}

bool repeatability_judge_state(loaded_source *source, const task *done)
{
    if (done->has_changed_state && done->state_policy == STATE_CHECKED) {
        source->state_policy = STATE_RESTORED;
        set_once(&source->state_remark,
                 g_strdup("A few samples change this generator's variables, so all of those are put back before each "
                          "sample, which is slow. Make what a sample changes local to it."));
        return false;
    }
    if (done->has_changed_state)
        examine_state(source, done);
    return source->state_policy != STATE_KEPT_FOR_CHANCE || done->state_policy == STATE_KEPT_FOR_CHANCE;
}

bool repeatability_can_compare(const task *done)
{
    for (guint i = 0; i < done->table->notes->len; i++) {
        const row_note *note = &g_array_index(done->table->notes, row_note, i);
        if (note->timed_out || (note->failure && note->row < done->pictures))
            return false;
    }
    return true;
}

void repeatability_offer_first_rows(loaded_source *source, const table *rows)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&source->first_rows_lock);
    size_t kept = source->first_rows ? source->first_rows->rows : 0;
    if (kept >= ENOUGH_FIRST_ROWS || rows->rows <= kept)
        return;
    g_clear_pointer(&source->first_rows, table_free);
    source->first_rows = table_slice(rows, rows->first_row, MIN(rows->rows, MOST_FIRST_ROWS));
}

table *repeatability_first_rows(loaded_source *source, size_t most)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&source->first_rows_lock);
    const table *kept = source->first_rows;
    return kept ? table_slice(kept, kept->first_row, MIN(kept->rows, most)) : NULL;
}
