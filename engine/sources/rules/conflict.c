/* Why there is no level. The start of a level is solved all at once, with each rule switched by an assumption, and is
 * lengthened until it has no answer. */
#include "sources/rules/strip_sampler.h"

#include <string.h>

/* Past these, a conflict with no rule to spare is given without proof that it is the smallest. */
enum { MOST_STEPS = 20000, MOST_REMEDIES = 100 };

typedef struct inquiry {
    solver *solver;
    GArray *switches; /* of atom: active(Rule) */
    GArray *assumptions;
    GPtrArray *remedies; /* arrays of the positions of rules without which there is a level */
    int steps;
} inquiry;

static void set_switch(inquiry *inquiry, guint position, bool on)
{
    clingo_literal literal = g_array_index(inquiry->switches, atom, position).literal;
    g_array_index(inquiry->assumptions, clingo_literal, position) = on ? literal : -literal;
}

static bool has_level(const inquiry *inquiry)
{
    return solver_solve(inquiry->solver, inquiry->assumptions, NULL, NULL);
}

static int by_rule(const void *one, const void *other)
{
    g_autofree char *one_text = term_text(((const atom *)one)->terms[0]);
    g_autofree char *other_text = term_text(((const atom *)other)->terms[0]);
    return strcmp(one_text, other_text);
}

static void inquiry_clear(inquiry *inquiry)
{
    g_clear_pointer(&inquiry->solver, solver_free);
    g_clear_pointer(&inquiry->switches, g_array_unref);
    g_clear_pointer(&inquiry->assumptions, g_array_unref);
    g_clear_pointer(&inquiry->remedies, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(inquiry, inquiry_clear)

static bool inquiry_begin(inquiry *inquiry, const strip_sampler *sampler, int strips, GError **error)
{
    g_autoptr(GString) scaffold = g_string_new("");
    g_string_printf(scaffold, "current(1..%d). last(%d). doubted. { active(R) } :- rule(R,_), not waive(R).", strips,
                    sampler->length);
    scope scope = sampler->rules->scope;
    strip_sampler_write_sight(sampler, 1 - scope.memory, strips, strips == sampler->length || scope_is_whole(scope),
                              scaffold);
    inquiry->solver = solver_new(sampler->rules, sampler->settings.values, scaffold->str, error);
    if (!inquiry->solver)
        return false;
    inquiry->remedies = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    inquiry->switches = solver_atoms(inquiry->solver, "active", 1);
    g_array_sort(inquiry->switches, by_rule);
    inquiry->assumptions = g_array_new(false, true, sizeof(clingo_literal));
    g_array_set_size(inquiry->assumptions, inquiry->switches->len);
    for (guint i = 0; i < inquiry->switches->len; i++)
        set_switch(inquiry, i, true);
    return true;
}

static bool is_on(const inquiry *inquiry, guint position)
{
    return g_array_index(inquiry->assumptions, clingo_literal, position) > 0;
}

/* Turns on all the rules that still leave a level, and gives the rest. Every conflict holds one of those. */
static const GArray *find_remedy(inquiry *inquiry)
{
    GArray *remedy = g_array_new(false, false, sizeof(guint));
    GArray *before = g_array_copy(inquiry->assumptions);
    for (guint i = 0; i < inquiry->switches->len; i++) {
        if (is_on(inquiry, i))
            continue;
        set_switch(inquiry, i, true);
        if (has_level(inquiry))
            continue;
        set_switch(inquiry, i, false);
        g_array_append_val(remedy, i);
    }
    g_array_unref(inquiry->assumptions);
    inquiry->assumptions = before;
    g_ptr_array_add(inquiry->remedies, remedy);
    return remedy;
}

static const GArray *untouched_remedy(const inquiry *inquiry)
{
    for (guint i = 0; i < inquiry->remedies->len; i++) {
        const GArray *remedy = inquiry->remedies->pdata[i];
        guint off = 0;
        while (off < remedy->len && !is_on(inquiry, g_array_index(remedy, guint, off)))
            off++;
        if (off == remedy->len)
            return remedy;
    }
    return NULL;
}

/* Looks for up to `more` further rules that conflict with those that are on. It leaves them on. */
static bool find_subset(inquiry *inquiry, int more)
{
    const GArray *remedy = untouched_remedy(inquiry);
    if (!remedy && !has_level(inquiry))
        return true;
    if (more == 0 || ++inquiry->steps > MOST_STEPS || inquiry->remedies->len > MOST_REMEDIES)
        return false;
    remedy = remedy ? remedy : find_remedy(inquiry);
    for (guint i = 0; i < remedy->len; i++) {
        set_switch(inquiry, g_array_index(remedy, guint, i), true);
        if (find_subset(inquiry, more - 1))
            return true;
        set_switch(inquiry, g_array_index(remedy, guint, i), false);
    }
    return false;
}

/* Dropping one rule at a time leaves a set with none to spare. Some other set may be smaller still. */
static void shrink(inquiry *inquiry)
{
    int size = 0;
    for (guint i = 0; i < inquiry->switches->len; i++) {
        set_switch(inquiry, i, false);
        bool is_needed = has_level(inquiry);
        set_switch(inquiry, i, is_needed);
        size += is_needed;
    }
    g_autoptr(GArray) irreducible = g_array_copy(inquiry->assumptions);
    for (guint i = 0; i < inquiry->switches->len; i++)
        set_switch(inquiry, i, false);
    for (int smaller = 1; smaller < size; smaller++)
        if (find_subset(inquiry, smaller))
            return;
    g_array_unref(inquiry->assumptions);
    inquiry->assumptions = g_steal_pointer(&irreducible);
}

static json_t *describe_rule(const solver *solver, clingo_symbol rule)
{
    const GArray *statements = solver->rules->statements;
    g_autofree char *name = term_text(rule);
    g_autofree char *words = NULL;
    const statement *said = specification_find(solver->rules, name);
    if (term_is(rule, "statement", 1) && (guint)term_number(term_argument(rule, 0)) < statements->len) {
        said = &g_array_index(statements, statement, term_number(term_argument(rule, 0)));
        words = g_strdelimit(g_strdup(said->text), "\n", ' ');
    }
    g_autoptr(GArray) rules = solver_atoms(solver, "rule", 2);
    for (guint i = 0; !words && i < rules->len; i++) {
        g_autofree char *text = term_words(g_array_index(rules, atom, i).terms[1]);
        if (g_array_index(rules, atom, i).terms[0] == rule)
            words = g_strdup_printf("%s  [%s]", text, name);
    }
    json_t *described = json_pack("{s:o, s:o}", "rule", json_text(name), "words", json_text(words ? words : name));
    if (said)
        json_object_update_new(described, json_pack("{s:o, s:i}", "file", json_text(said->file), "line", said->line));
    return described;
}

static json_t *describe_conflict(const inquiry *inquiry, int strips)
{
    json_t *rules = json_array();
    g_autoptr(GString) lines = g_string_new("");
    for (guint i = 0; i < inquiry->switches->len; i++) {
        if (!is_on(inquiry, i))
            continue;
        json_t *rule = describe_rule(inquiry->solver, g_array_index(inquiry->switches, atom, i).terms[0]);
        json_array_append_new(rules, rule);
        g_string_append(lines, "\n  ");
        if (json_object_get(rule, "line"))
            g_string_append_printf(lines, "%s:%d: ", json_get_text(rule, "file", ""),
                                   (int)json_get_integer(rule, "line", 0));
        g_string_append(lines, json_get_text(rule, "words", ""));
    }
    size_t count = json_array_size(rules);
    const char *reason = count > 1 ? "These rules conflict:" : "This rule cannot be met:";
    if (count == 0)
        reason = "Even with no constraint, the rules that derive or choose atoms contradict each other.";
    return json_pack("{s:i, s:o, s:o}", "strips", strips, "rules", rules, "message",
                     json_sprintf("No level is possible. %s%s", reason, lines->str));
}

const json_t *strip_sampler_conflict(strip_sampler *sampler, GError **error)
{
    for (int strips = 1; !sampler->conflict; strips = MIN(2 * strips, sampler->length)) {
        g_auto(inquiry) asked = {0};
        if (!inquiry_begin(&asked, sampler, strips, error))
            return NULL;
        if (!has_level(&asked)) {
            shrink(&asked);
            sampler->conflict = describe_conflict(&asked, strips);
        } else if (strips == sampler->length) {
            sampler->conflict = json_null();
        }
    }
    return sampler->conflict;
}
