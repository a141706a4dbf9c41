#include "sources/rules/ground_program.h"

#include "base/error.h"

#include <string.h>

static const char OPEN_HISTORY[] = "{ contains_asset(T,A) : asset(A) } :- earlier(X), place(X,_,T)."
                                   "{ carry(X,S) : state(S) } :- earlier(X), current(X+1)."
                                   "#project contains_asset(T,A) : new(T). #project carry(X,S) : current(X), state(S).";

void strip_slot_write_facts(const strip_sampler *sampler, const strip_slot *slot, GString *text)
{
    g_string_append_printf(text, "current(%d).", slot->number);
    if (strip_slot_history(sampler, slot) > 0)
        g_string_append_printf(text, " earlier(%d..%d).", slot->number - strip_slot_history(sampler, slot),
                               slot->number - 1);
    if (slot->sees_the_end)
        g_string_append_printf(text, " last(%d).",
                               scope_is_whole(sampler->rules->scope) ? sampler->length : slot->number);
}

static bool find_tiles(ground_program *program, int number, GError **error)
{
    const strip_sampler *sampler = program->sampler;
    g_autoptr(GArray) atoms = solver_atoms(program->solver, "contains_asset", 2);
    for (guint i = 0; i < atoms->len; i++) {
        const atom *each = &g_array_index(atoms, atom, i);
        if (!term_is(each->terms[0], "tile", 2))
            continue;
        int strip = term_number(term_argument(each->terms[0], sampler->rules->is_upward)) - (number - program->history);
        int lane = term_number(term_argument(each->terms[0], !sampler->rules->is_upward)) - 1;
        int asset = vocabulary_find(sampler->assets, each->terms[1]);
        if (asset < 0) {
            g_autofree char *name = term_text(each->terms[1]);
            return fail(error, ERROR_INPUT, "%s is placed, but is not an asset at the default settings.", name);
        }
        if (strip >= 0 && strip <= program->history && lane >= 0 && lane < sampler->lanes)
            program->tiles[(strip * sampler->lanes + lane) * sampler->assets->count + asset] = each->literal;
    }
    return true;
}

static void find_carried(ground_program *program, int number)
{
    const vocabulary *states = &program->sampler->states;
    g_autoptr(GArray) atoms = solver_atoms(program->solver, "carry", 2);
    for (guint i = 0; i < atoms->len; i++) {
        const atom *each = &g_array_index(atoms, atom, i);
        int side = term_number(each->terms[0]) - (number - 1);
        int state = vocabulary_find(states, each->terms[1]);
        if (state >= 0 && (side == 0 || side == 1))
            program->carried[side * states->count + state] = each->literal;
    }
}

ground_program *ground_program_new(const strip_sampler *sampler, const strip_slot *slot, GError **error)
{
    g_autoptr(GString) scaffold = g_string_new(OPEN_HISTORY);
    strip_slot_write_facts(sampler, slot, scaffold);
    strip_sampler_write_sight(sampler, slot->number - sampler->rules->scope.memory, slot->number, slot->sees_the_end,
                              scaffold);
    solver *grounded = solver_new(sampler->rules, sampler->settings.values, scaffold->str, error);
    if (!grounded)
        return NULL;
    int assets = sampler->assets->count;
    int history = strip_slot_history(sampler, slot);
    ground_program *created = g_new(ground_program, 1);
    *created = (ground_program){
        .sampler = sampler,
        .solver = grounded,
        .history = history,
        .tiles = g_new0(clingo_literal, (gsize)((history + 1) * sampler->lanes * assets)),
        .carried = g_new0(clingo_literal, 2 * (gsize)sampler->states.count),
        .assumptions = g_array_new(false, false, sizeof(clingo_literal)),
    };
    find_carried(created, slot->number);
    ground_program_read_hints(created, grounded);
    if (!find_tiles(created, slot->number, error))
        g_clear_pointer(&created, ground_program_free);
    return created;
}

void ground_program_free(ground_program *program)
{
    solver_free(program->solver);
    g_free(program->tiles);
    g_free(program->carried);
    g_free(program->hints.along);
    g_free(program->hints.across);
    g_free(program->hints.in_lane);
    g_array_unref(program->assumptions);
    g_free(program);
}

static void assume(ground_program *program, clingo_literal literal, bool holds)
{
    clingo_literal assumed = holds ? literal : -literal;
    if (literal != 0)
        g_array_append_val(program->assumptions, assumed);
}

void ground_program_assume_history(ground_program *program, const strip_slot *slot)
{
    const strip_sampler *sampler = program->sampler;
    g_array_set_size(program->assumptions, 0);
    const clingo_literal *literal = program->tiles;
    for (int back = program->history; back > 0; back--)
        for (int lane = 0; lane < sampler->lanes; lane++)
            for (int asset = 0; asset < sampler->assets->count; asset++)
                assume(program, *literal++, (slot->strip - (size_t)back * sampler->strip_bytes)[lane] == asset);
    for (int state = 0; program->history > 0 && state < sampler->states.count; state++)
        assume(program, program->carried[state], strip_carries(sampler, slot->strip - sampler->strip_bytes, state));
}

static const clingo_literal *lane_literals(const ground_program *program, int lane)
{
    return &program->tiles[(size_t)(program->history * program->sampler->lanes + lane) *
                           (size_t)program->sampler->assets->count];
}

bool ground_program_assume_tiles(ground_program *program, const strip_slot *slot, int lane, int count)
{
    ground_program_assume_history(program, slot);
    for (int each = lane; each < lane + count; each++) {
        clingo_literal literal = lane_literals(program, each)[slot->strip[each]];
        if (literal == 0)
            return false;
        assume(program, literal, true);
    }
    return true;
}

bool ground_program_has_answer(ground_program *program)
{
    program->solves++;
    return solver_solve(program->solver, program->assumptions, NULL, NULL);
}

typedef struct answer_reader {
    const ground_program *program;
    GArray *strips;
    guint most;
} answer_reader;

static bool keep_answer(const clingo_model *answer, void *context)
{
    answer_reader *reader = context;
    const strip_sampler *sampler = reader->program->sampler;
    g_array_set_size(reader->strips, reader->strips->len + 1);
    uint8_t *strip = (uint8_t *)reader->strips->data + (reader->strips->len - 1) * sampler->strip_bytes;
    for (int lane = 0; lane < sampler->lanes; lane++) {
        /* One answer is mostly like the last, so that one's asset is tried first. */
        const clingo_literal *literals = lane_literals(reader->program, lane);
        int asset = reader->strips->len > 1 ? (strip - sampler->strip_bytes)[lane] : 0;
        for (int tried = 1; tried < sampler->assets->count && !answer_holds(answer, literals[asset]); tried++)
            asset = (asset + 1) % sampler->assets->count;
        strip[lane] = (uint8_t)asset;
    }
    for (int state = 0; state < sampler->states.count; state++)
        if (answer_holds(answer, reader->program->carried[sampler->states.count + state]))
            strip_set_carried(sampler, strip, state);
    return reader->strips->len <= reader->most;
}

static int by_bytes(const void *one, const void *other, void *sampler)
{
    return memcmp(one, other, ((const strip_sampler *)sampler)->strip_bytes);
}

GArray *ground_program_answers(ground_program *program, guint most)
{
    g_autoptr(GArray) strips = g_array_new(false, true, (guint)program->sampler->strip_bytes);
    program->solves++;
    solver_solve(program->solver, program->assumptions, keep_answer, &(answer_reader){program, strips, most});
    if (strips->len > most)
        return NULL;
    g_array_sort_with_data(strips, by_bytes, (void *)program->sampler);
    return g_steal_pointer(&strips);
}

double ground_program_weigh_tile(const ground_program *program, const strip_slot *slot, int lane, int asset)
{
    int assets = program->sampler->assets->count;
    int before = program->history > 0 ? (slot->strip - program->sampler->strip_bytes)[lane] : UNKNOWN_ASSET;
    double weight = program->hints.most[asset] > 0 ? program->hints.in_lane[lane * assets + asset] : 0;
    return before == UNKNOWN_ASSET ? weight : weight * program->hints.along[before * assets + asset];
}

size_t pick_weighted(const double *weights, size_t count, rng *random)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    double left = rng_unit(random) * total;
    size_t picked = 0;
    for (size_t i = 0; i < count && left >= 0; i++) {
        picked = weights[i] > 0 ? i : picked;
        left -= weights[i];
    }
    return picked;
}
