#include "sources/rules/specification.h"

#include "base/assets.h"
#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "model/rule_text.h"
#include "sources/rules/helpers.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_LENGTH = 40, USUAL_LANES = 12 };

static int count_lines(const char *start, const char *end)
{
    int lines = 0;
    for (; start < end; start++)
        lines += *start == '\n';
    return lines;
}

static const char *refusal_of(const char *at)
{
    if (g_str_has_prefix(at, "#script"))
        return "#script is not allowed: a specification holds only rules";
    if (g_str_has_prefix(at, "#include"))
        return "#include is not allowed: put the .lp files in one folder, and give that";
    if (g_str_has_prefix(at, "#program") && !g_regex_match_simple("^#program\\s+base\\b", at, 0, 0))
        return "the rules after #program would never be read: leave it out, and name strips by X in tile(X,Y)";
    if (g_str_has_prefix(at, "#minimi") || g_str_has_prefix(at, "#maximi") || g_str_has_prefix(at, ":~"))
        return "optimising would make every strip the same: use preference(Asset,Points) in its place";
    return NULL;
}

/* Blanks the comments, so that the solver reads exactly what was checked. `ends` gets where each statement ends. */
static bool scan(char *text, const char *name, GPtrArray *ends, GError **error)
{
    for (char *at = text, *next; *at; at = next) {
        next = at + rule_text_token_length(at);
        const char *refusal = refusal_of(at);
        if (next == at)
            refusal = *at == '"' ? "this string is not closed, or has a \\ that is not doubled"
                                 : "this comment is not closed";
        if (refusal)
            return fail(error, ERROR_INPUT, "%s:%d: %s.", name, 1 + count_lines(text, at), refusal);
        if (rule_text_ends_statement(at))
            g_ptr_array_add(ends, next);
        for (bool is_comment = *at == '%'; is_comment && at < next; at++)
            *at = *at == '\n' ? '\n' : ' ';
    }
    return true;
}

static bool is_fact(const char *text, const char *fact)
{
    for (; *text; text++)
        if (!g_ascii_isspace(*text) && *text != *fact++)
            return *text == '.' && !fact[-1] && !text[1];
    return false;
}

const statement *specification_find(const specification *rules, const char *fact)
{
    for (guint i = 0; i < rules->statements->len; i++)
        if (is_fact(g_array_index(rules->statements, statement, i).text, fact))
            return &g_array_index(rules->statements, statement, i);
    return NULL;
}

static double number_in(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? g_ascii_strtod(digits, NULL) : 0;
}

/* `line` is the statement as it was written, with the comment that follows it. */
static bool read_constant(specification *rules, const statement *said, const char *line, GError **error)
{
    g_autoptr(GRegex) form = g_regex_new("^#const\\s+(\\w+)\\s*=\\s*(-?\\d+)\\s*\\.(\\s*%+\\s*tunable\\W*?(-?\\d+)\\s*"
                                         "(?:\\.\\.|to|,|\\s)\\s*(-?\\d+)(?![.,]?\\d))?",
                                         G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool is_number = g_regex_match(form, line, 0, &match);
    bool is_tunable = is_number && g_match_info_get_match_count(match) > 3;
    if (!is_tunable && g_regex_match_simple("^[^.]*\\.\\s*%+\\s*tunable", line, G_REGEX_CASELESS, 0))
        return fail(error, ERROR_INPUT,
                    "%s:%d: a tunable is a whole number with its bounds, as in: #const coins = 2. "
                    "%% tunable 0..5",
                    said->file, said->line);
    if (!is_number)
        return !g_regex_match_simple("^#const\\s+(width|height)\\b", line, 0, 0) ||
               fail(error, ERROR_INPUT, "%s:%d: a side is a plain number, as in: #const width = 40.", said->file,
                    said->line);
    parameter read = {.name = g_match_info_fetch(match, 1), .type = PARAMETER_INT, .initial = number_in(match, 2)};
    guint position = 0;
    while (position <= PARAMETER_HEIGHT &&
           !g_str_equal(read.name, g_array_index(rules->parameters, parameter, position).name))
        position++;
    if (is_tunable) {
        read.min = number_in(match, 4);
        read.max = number_in(match, 5);
    }
    if (position > PARAMETER_HEIGHT && is_tunable)
        g_array_insert_val(rules->parameters, rules->declared++, read);
    else if (position > PARAMETER_HEIGHT)
        g_array_append_val(rules->parameters, read);
    else if (is_tunable)
        g_array_index(rules->parameters, parameter, position) = read;
    else
        g_array_index(rules->parameters, parameter, position).initial = read.initial;
    return true;
}

/* A rule about a misspelt asset would never apply, so the knowledge base is told of each asset that one names. */
static void name_assets(const char *statement, GString *guarded)
{
    g_autoptr(GRegex) use = g_regex_new(
        "\\bcontains_asset\\s*\\((?:[^(),]++|(\\((?:[^()]++|(?1))*+\\)))*+,\\s*([a-z]\\w*)\\s*\\)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(use, statement, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *asset = g_match_info_fetch(match, 2);
        g_string_append_printf(guarded, " named(%s).", asset);
    }
}

/* Most statements are facts about a pair of assets, and a specification may have thousands, so they are spared the
 * patterns. */
static bool is_pairing(const char *text)
{
    return (g_str_has_prefix(text, "compatible(") || g_str_has_prefix(text, "preference(")) && !strpbrk(text, ":;|");
}

static bool add_statement(specification *rules, statement said, const char *as_written, GString *guarded,
                          GError **error)
{
    if (is_pairing(said.text)) {
        g_string_append(guarded, said.text);
        g_array_append_val(rules->statements, said);
        return true;
    }
    g_autoptr(GString) guard = g_string_new("");
    g_autofree char *text = helpers_set_apart(said.text, rules->clashes);
    scope_take_in(&rules->scope, text, rules->is_upward, guard);
    if (g_str_has_prefix(said.text, ":-") && !is_fact(said.text, ":-"))
        g_string_append_printf(guarded, ":- active(statement(%u)); %s%s rule(statement(%u),()).",
                               rules->statements->len, guard->str, text + 2, rules->statements->len);
    else
        g_string_append(guarded, text);
    if (*text != '#')
        name_assets(text, guarded);
    g_array_append_val(rules->statements, said);
    if (!g_str_has_prefix(said.text, "#const"))
        return true;
    g_autofree char *line = g_strndup(as_written, strlen(said.text) + strcspn(as_written + strlen(said.text), "\n"));
    return read_constant(rules, &said, line, error);
}

typedef struct scanned {
    const char *name;
    char *written, *text;
    GPtrArray *ends;
} scanned;

/* A knowledge base, from its first line on, is passed on as it is. */
static bool add_file(specification *rules, const scanned *file, int *lines_before, GError **error)
{
    g_autoptr(GString) guarded = g_string_new("");
    for (int i = 0; i < *lines_before; i++)
        g_string_append_c(guarded, '\n');
    const char *at = file->text;
    int line = 1;
    for (guint i = 0; i < file->ends->len; i++) {
        const char *start = at + strspn(at, " \t\n");
        const char *end = file->ends->pdata[i];
        statement said = {file->name, line + count_lines(at, start), g_strndup(start, (size_t)(end - start))};
        g_string_append_len(guarded, at, start - at);
        if (!add_statement(rules, said, file->written + (start - file->text), guarded, error))
            return false;
        line += count_lines(at, end);
        at = end;
        if (is_fact(said.text, RULE_TEXT_OWN_KNOWLEDGE))
            break;
    }
    g_string_append(guarded, at);
    rules_file added = {file->name, *lines_before, g_strdup(g_strchomp(guarded->str))};
    g_array_append_val(rules->file_texts, added);
    *lines_before += 2 + count_lines(file->text, strchr(file->text, '\0'));
    return true;
}

static bool scan_file(GArray *files, const char *name, GBytes *bytes, GError **error)
{
    if (g_bytes_get_size(bytes) > RULE_TEXT_MOST_BYTES)
        return fail(error, ERROR_TOO_LARGE, "%s is over 1 MB, the limit for a file of rules.", name);
    scanned file = {name, text_decode(bytes, error), .ends = g_ptr_array_new()};
    file.text = g_strdup(file.written);
    g_array_append_val(files, file);
    if (!file.text)
        g_prefix_error(error, "%s cannot be read: ", name);
    return file.text && scan(file.text, name, file.ends, error);
}

static void find_clashes(const scanned *file, GPtrArray *clashes)
{
    const char *start = file->text;
    for (guint i = 0; i < file->ends->len; start = file->ends->pdata[i++]) {
        g_autofree char *text = g_strndup(start, (size_t)((const char *)file->ends->pdata[i] - start));
        if (is_fact(text, RULE_TEXT_OWN_KNOWLEDGE))
            return;
        if (!is_pairing(g_strchug(text)))
            helpers_find_clashes(text, clashes);
    }
}

static void add_sides(specification *rules)
{
    parameter along = {.type = PARAMETER_INT, .min = 1, .max = MOST_STRIPS, .initial = USUAL_LENGTH, .held = true};
    parameter across = {.type = PARAMETER_INT, .min = 1, .max = MOST_LANES, .initial = USUAL_LANES, .held = true};
    parameter sides[] = {rules->is_upward ? across : along, rules->is_upward ? along : across};
    sides[PARAMETER_WIDTH].name = "width";
    sides[PARAMETER_HEIGHT].name = "height";
    g_array_append_vals(rules->parameters, sides, G_N_ELEMENTS(sides));
    rules->declared = G_N_ELEMENTS(sides);
}

static bool is_only_a_preference(const specification *rules, const char *constant)
{
    g_autofree char *pattern = g_strdup_printf("\\b(%s|preference|liking)\\b", constant);
    g_autoptr(GRegex) mention = g_regex_new(pattern, 0, 0, NULL);
    for (guint i = 0; i < rules->statements->len; i++) {
        const char *text = g_array_index(rules->statements, statement, i).text;
        const char *said = g_str_has_prefix(text, "#const") && strchr(text, '=') ? strchr(text, '=') : text;
        if (!g_str_has_prefix(said, "preference(") && g_regex_match(mention, said, 0, NULL))
            return false;
    }
    return true;
}

bool specification_read(specification *read, const bundle *files, GError **error)
{
    *read = (specification){g_array_new(false, false, sizeof(rules_file)), g_array_new(false, false, sizeof(statement)),
                            g_array_new(false, false, sizeof(parameter)), .clashes = g_ptr_array_new(),
                            .scope = {.memory = 1}};
    g_autoptr(GArray) texts = g_array_new(false, false, sizeof(scanned));
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        if (!name_has_ending(file->name, ".lp"))
            continue;
        if (!scan_file(texts, file->name, file->bytes, error))
            return false;
        find_clashes(&g_array_index(texts, scanned, texts->len - 1), read->clashes);
        read->is_upward |= g_regex_match_simple("(^|\\.)\\s*build\\s*\\(\\s*upward\\s*\\)\\s*\\.",
                                                g_array_index(texts, scanned, texts->len - 1).text, 0, 0);
    }
    add_sides(read);
    int lines = 0;
    for (guint i = 0; i < texts->len; i++)
        if (!add_file(read, &g_array_index(texts, scanned, i), &lines, error))
            return false;
    /* Constants past the limit keep the values that they were written with. */
    g_array_set_size(read->parameters, MAX(read->declared, MIN(read->parameters->len, MAX_LISTED_PARAMETERS)));
    if (specification_find(read, RULE_TEXT_OWN_KNOWLEDGE))
        return true;
    for (guint i = PARAMETER_HEIGHT + 1; i < MIN(read->parameters->len, MAX_LISTED_PARAMETERS); i++)
        if (is_only_a_preference(read, g_array_index(read->parameters, parameter, i).name))
            read->preference_only |= (guint64)1 << i;
    g_autoptr(GBytes) knowledge = asset_bytes(asset_find("data/knowledge.lp"));
    return scan_file(texts, "knowledge.lp", knowledge, error) &&
           add_file(read, &g_array_index(texts, scanned, texts->len - 1), &lines, error);
}

#define GUARD "(?:active\\(statement\\(\\d+\\)\\)|not not _in_sight[^;.]*|\\[#inc_base\\]|\\b0=0\\b)"

static gboolean write_place(const GMatchInfo *match, GString *text, void *context)
{
    const GArray *file_texts = ((const specification *)context)->file_texts;
    int line = (int)number_in(match, 1);
    const rules_file *within = &g_array_index(file_texts, rules_file, file_texts->len - 1);
    while (within->lines_before >= line && within->lines_before > 0)
        within--;
    if (line > 0)
        g_string_append_printf(text, "%s:%d:", within->name, line - within->lines_before);
    return false;
}

char *specification_locate(const specification *rules, const char *message)
{
    /* The guards are not the designer's words, and are left out. */
    g_autoptr(GRegex) place = g_regex_new("<block>:(\\d+):[\\d:-]*:|;" GUARD "|" GUARD ";?", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    return g_regex_replace_eval(place, valid, -1, 0, 0, write_place, (void *)rules, NULL);
}
