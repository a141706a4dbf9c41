#include "sources/rules/solver.h"

#include "base/error.h"

enum { MOST_MESSAGES = 10 };

static void keep_message(int code, const char *message, void *context)
{
    solver *solver = context;
    g_autofree char *located = specification_locate(solver->rules, message);
    g_string_append_printf(solver->messages, "%s%s", solver->messages->len ? "\n" : "", g_strchomp(located));
}

static bool ground(solver *solver, const double *settings, const char *scaffold)
{
    const specification *rules = solver->rules;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(arguments, g_strdup("--models=0"));
    g_ptr_array_add(arguments, g_strdup("--project=project"));
    for (guint i = 0; i < rules->parameters->len; i++)
        g_ptr_array_add(arguments, g_strdup_printf("--const=%s=%.0f",
                                                   g_array_index(rules->parameters, parameter, i).name, settings[i]));
    bool is_well = clingo_control_new((const char *const *)arguments->pdata, arguments->len, keep_message, solver,
                                      MOST_MESSAGES, &solver->control);
    for (guint i = 0; is_well && i < rules->file_texts->len; i++)
        is_well =
            clingo_control_add(solver->control, "base", NULL, 0, g_array_index(rules->file_texts, rules_file, i).text);
    return is_well && clingo_control_add(solver->control, "base", NULL, 0, "#defined _in_sight/1.") &&
           clingo_control_add(solver->control, "base", NULL, 0, scaffold) &&
           clingo_control_ground(solver->control, &(clingo_part){"base"}, 1, NULL, NULL);
}

solver *solver_new(const specification *rules, const double *settings, const char *scaffold, GError **error)
{
    g_autoptr(solver) created = g_new0(solver, 1);
    *created = (solver){.rules = rules, .messages = g_string_new("")};
    if (!ground(created, settings, scaffold)) {
        if (clingo_error_code() == CLINGO_OUT_OF_MEMORY)
            return fail_null(
                error, ERROR_TOO_LARGE,
                "Grounding the rules ran out of memory. Look for a rule that counts without end, or a vast range.");
        return fail_null(error, ERROR_INPUT, "%s",
                         created->messages->len ? created->messages->str : clingo_error_message());
    }
    g_autoptr(GArray) ways = solver_atoms(created, "build", 1);
    for (guint i = 0; !rules->is_upward && i < ways->len; i++)
        if (term_is(g_array_index(ways, atom, i).terms[0], "upward", 0))
            return fail_null(error, ERROR_INPUT, "In the rules, build(upward) must be a plain fact.");
    g_autoptr(GArray) mistakes = solver_facts(created, "mistake", 1);
    if (mistakes->len == 0)
        return g_steal_pointer(&created);
    g_autofree char *words = term_words(g_array_index(mistakes, atom, 0).terms[0]);
    return fail_null(error, ERROR_INPUT, "In the rules, %s.", words);
}

void solver_free(solver *solver)
{
    if (solver->control)
        clingo_control_free(solver->control);
    g_string_free(solver->messages, true);
    g_free(solver);
}

static GArray *list_atoms(const solver *solver, const char *name, uint32_t arity, bool only_facts)
{
    GArray *found = g_array_new(false, false, sizeof(atom));
    const clingo_atoms *atoms;
    uint64_t signature;
    uint64_t place;
    clingo_control_symbolic_atoms(solver->control, &atoms);
    clingo_signature_create(name, arity, true, &signature);
    clingo_symbolic_atoms_begin(atoms, &signature, &place);
    for (bool is_valid; clingo_symbolic_atoms_is_valid(atoms, place, &is_valid) && is_valid;
         clingo_symbolic_atoms_next(atoms, place, &place)) {
        atom each;
        clingo_symbol symbol;
        size_t count;
        clingo_symbolic_atoms_symbol(atoms, place, &symbol);
        clingo_symbol_arguments(symbol, &each.terms, &count);
        clingo_symbolic_atoms_literal(atoms, place, &each.literal);
        clingo_symbolic_atoms_is_fact(atoms, place, &each.is_fact);
        if (each.is_fact || (!only_facts && each.literal != 0))
            g_array_append_val(found, each);
    }
    return found;
}

GArray *solver_atoms(const solver *solver, const char *name, uint32_t arity)
{
    return list_atoms(solver, name, arity, false);
}

GArray *solver_facts(const solver *solver, const char *name, uint32_t arity)
{
    return list_atoms(solver, name, arity, true);
}

typedef struct search {
    answer_visitor *visit;
    void *context;
    bool has_answer;
} search;

static bool listen(unsigned event, void *model, void *context, bool *go_on)
{
    search *search = context;
    if (event == CLINGO_EVENT_MODEL) {
        search->has_answer = true;
        *go_on = search->visit && search->visit(model, search->context);
    }
    return true;
}

bool solver_solve(solver *solver, const GArray *assumptions, answer_visitor *visit, void *context)
{
    search search = {visit, context};
    clingo_search *handle;
    unsigned result;
    /* Only a lack of memory fails here, and that ends a worker wherever it happens. */
    if (!clingo_control_solve(solver->control, 0, (const clingo_literal *)(void *)assumptions->data, assumptions->len,
                              listen, &search, &handle) ||
        !clingo_solve_handle_get(handle, &result) || !clingo_solve_handle_close(handle))
        g_error("The solver stopped: %s", clingo_error_message());
    return search.has_answer;
}

char *term_text(clingo_symbol term)
{
    size_t size;
    clingo_symbol_to_string_size(term, &size);
    char *text = g_malloc(size);
    clingo_symbol_to_string(term, text, size);
    return text;
}

char *term_words(clingo_symbol term)
{
    const char *text;
    if (clingo_symbol_type(term) == CLINGO_STRING && clingo_symbol_string(term, &text))
        return g_strdup(text);
    if (clingo_symbol_type(term) != CLINGO_FUNCTION || !clingo_symbol_name(term, &text) || *text)
        return term_text(term);
    const clingo_symbol *parts;
    size_t count;
    clingo_symbol_arguments(term, &parts, &count);
    g_auto(GStrv) words = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        words[i] = term_words(parts[i]);
    return g_strjoinv(" ", words);
}

int term_number(clingo_symbol term)
{
    int number;
    return clingo_symbol_type(term) == CLINGO_NUMBER && clingo_symbol_number(term, &number) ? number : 0;
}

bool term_is(clingo_symbol term, const char *name, size_t arity)
{
    const char *own_name;
    const clingo_symbol *arguments;
    size_t count;
    return clingo_symbol_type(term) == CLINGO_FUNCTION && clingo_symbol_name(term, &own_name) &&
           g_str_equal(own_name, name) && clingo_symbol_arguments(term, &arguments, &count) && count == arity;
}

clingo_symbol term_argument(clingo_symbol term, size_t position)
{
    const clingo_symbol *arguments;
    size_t count;
    clingo_symbol_arguments(term, &arguments, &count);
    return arguments[position];
}
