/* What the knowledge base tells the engine of its rules. */
#include "sources/rules/ground_program.h"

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
static void read_pairs(ground_program *program, const solver *solver, const char *predicate, uint32_t arity)
{
    const vocabulary *assets = program->sampler->assets;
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
static void read_lanes(ground_program *program, const solver *solver, const char *predicate, uint32_t arity)
{
    const vocabulary *assets = program->sampler->assets;
    g_autoptr(GArray) facts = solver_facts(solver, predicate, arity);
    for (guint i = 0; i < facts->len; i++) {
        const clingo_symbol *terms = g_array_index(facts, atom, i).terms;
        int lane = term_number(terms[0]) - 1;
        int asset = vocabulary_find(assets, terms[1]);
        if (asset >= 0 && lane >= 0 && lane < program->sampler->lanes)
            program->hints.in_lane[lane * assets->count + asset] *= arity > 2 ? weight_of(terms[2]) : 0;
    }
}

/* most(A,N) and most_changes(N), or the same with least. `sign` is 1 where a greater N is the tighter. */
static void read_limits(const ground_program *program, const char *predicate, int sign, int *limits)
{
    for (int count_kind = 0; count_kind < COUNT_KINDS; count_kind++)
        limits[count_kind] = sign > 0 ? 0 : program->sampler->lanes;
    g_autofree char *of_changes = g_strconcat(predicate, "_changes", NULL);
    for (uint32_t arity = program->history > 0 ? 1 : 2; arity <= 2; arity++) {
        g_autoptr(GArray) facts = solver_facts(program->solver, arity == 1 ? of_changes : predicate, arity);
        for (guint i = 0; i < facts->len; i++) {
            const clingo_symbol *terms = g_array_index(facts, atom, i).terms;
            int count_kind = arity == 1 ? COUNT_OF_CHANGES : vocabulary_find(program->sampler->assets, terms[0]);
            int limit = CLAMP(term_number(terms[arity - 1]), -1, MOST_LANES + 1);
            if (count_kind >= 0 && clingo_symbol_type(terms[arity - 1]) == CLINGO_NUMBER &&
                sign * limit > sign * limits[count_kind])
                limits[count_kind] = limit;
        }
    }
}

void ground_program_read_hints(ground_program *program, const solver *preferences)
{
    int assets = program->sampler->assets->count;
    reset_weights(&program->hints.along, assets * assets);
    reset_weights(&program->hints.across, assets * assets);
    reset_weights(&program->hints.in_lane, program->sampler->lanes * assets);
    read_pairs(program, program->solver, "apart", 3);
    read_pairs(program, preferences, "liking", 4);
    read_lanes(program, program->solver, "barred", 2);
    read_lanes(program, preferences, "liking", 3);
    read_limits(program, "least", 1, program->hints.least);
    read_limits(program, "most", -1, program->hints.most);
}
