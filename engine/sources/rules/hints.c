/* What the knowledge base tells the engine of its rules. */
#include "sources/rules/program.h"

enum { MOST_POINTS = 12 };

static void reset_weights(double **weights, int count)
{
    *weights = g_renew(double, *weights, count);
    for (int i = 0; i < count; i++)
        (*weights)[i] = 1;
}

static double weight_of(clingo_symbol points)
{
    return ldexp(1, CLAMP(term_number(points), -MOST_POINTS, MOST_POINTS));
}

/* apart(A,B,Way) and liking(A,B,Way,Points) */
static void read_pairs(program *program, const solver *solver, const char *predicate, uint32_t arity)
{
    const vocabulary *assets = program->bench->assets;
    g_autoptr(GArray) facts = solver_facts(solver, predicate, arity);
    for (guint i = 0; i < facts->len; i++) {
        const clingo_symbol *terms = g_array_index(facts, atom, i).terms;
        int first = vocabulary_find(assets, terms[0]);
        int second = vocabulary_find(assets, terms[1]);
        double *weights = term_is(terms[2], "along", 0) ? program->hints.along : program->hints.across;
        if (first >= 0 && second >= 0)
            weights[first * assets->count + second] *= arity > 3 ? weight_of(terms[3]) : 0;
    }
}

/* barred(Lane,A) and liking(Lane,A,Points) */
static void read_lanes(program *program, const solver *solver, const char *predicate, uint32_t arity)
{
    const vocabulary *assets = program->bench->assets;
    g_autoptr(GArray) facts = solver_facts(solver, predicate, arity);
    for (guint i = 0; i < facts->len; i++) {
        const clingo_symbol *terms = g_array_index(facts, atom, i).terms;
        int lane = term_number(terms[0]) - 1;
        int asset = vocabulary_find(assets, terms[1]);
        if (asset >= 0 && lane >= 0 && lane < program->bench->lanes)
            program->hints.in_lane[lane * assets->count + asset] *= arity > 2 ? weight_of(terms[2]) : 0;
    }
}

static void read_limits(program *program)
{
    hints *hints = &program->hints;
    hints->most_changes = MOST_LANES;
    for (int asset = 0; asset < MOST_ASSETS; asset++)
        hints->most[asset] = MOST_LANES;
    g_autoptr(GArray) counts = solver_facts(program->solver, "most", 2);
    for (guint i = 0; i < counts->len; i++) {
        const clingo_symbol *terms = g_array_index(counts, atom, i).terms;
        int asset = vocabulary_find(program->bench->assets, terms[0]);
        if (asset >= 0 && clingo_symbol_type(terms[1]) == CLINGO_NUMBER)
            hints->most[asset] = MIN(hints->most[asset], term_number(terms[1]));
    }
    g_autoptr(GArray) changes = solver_facts(program->solver, "most_changes", 1);
    for (guint i = 0; i < changes->len; i++)
        hints->most_changes = MIN(hints->most_changes, term_number(g_array_index(changes, atom, i).terms[0]));
}

void program_read_hints(program *program, const solver *preferences)
{
    int assets = program->bench->assets->count;
    reset_weights(&program->hints.along, assets * assets);
    reset_weights(&program->hints.across, assets * assets);
    reset_weights(&program->hints.in_lane, program->bench->lanes * assets);
    read_pairs(program, program->solver, "apart", 3);
    read_pairs(program, preferences, "liking", 4);
    read_lanes(program, program->solver, "barred", 2);
    read_lanes(program, preferences, "liking", 3);
    read_limits(program);
}
