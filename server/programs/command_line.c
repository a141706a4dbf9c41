#include "programs/command_line.h"

#include "base/error.h"
#include "base/seed.h"
#include "base/text.h"
#include "model/exposure.h"

#include <string.h>

enum { ESCAPED = 1, NAME, DECLARATION };

static const GRegex *placeholders(void)
{
    static GRegex *pattern;
    if (g_once_init_enter(&pattern))
        g_once_init_leave(&pattern, g_regex_new("\\{(\\{[A-Za-z_][^{}]*\\})\\}|(?<!\\$)\\{([A-Za-z_][\\w.-]*)([=:](?:[^"
                                                "{}\\s;]*|[^{}|]*(?:\\|[^{}|]+)+))?\\}",
                                                G_REGEX_OPTIMIZE, 0, NULL));
    return pattern;
}

static bool is_out(const char *name)
{
    return g_str_equal(name, "out") || g_str_has_prefix(name, "out.");
}

static json_t *parse_choices(const char *name, const char *text)
{
    g_auto(GStrv) names = g_strsplit(text, "|", -1);
    json_t *choices = json_array();
    for (char **each = names; *each; each++)
        json_array_append_new(choices, json_string(*each));
    return json_pack("{s:s, s:s, s:s, s:o}", "name", name, "type", "choice", "default", *names, "choices", choices);
}

static json_t *parse_declaration(const char *name, const char *text, GError **error)
{
    if (*text == '=' && strchr(text, '|'))
        return parse_choices(name, text + 1);
    g_auto(GStrv) parts = g_regex_split_simple("^=([^:]+):(.+?)\\.\\.(.+)$", text, 0, 0);
    double initial;
    double low;
    double high;
    if (g_strv_length(parts) < 4 || !text_to_number(parts[1], &initial) || !text_to_number(parts[2], &low) ||
        !text_to_number(parts[3], &high))
        return fail_null(error, ERROR_INPUT,
                         "{%s%s} is not a placeholder. A number is like {%s=8:3..20}, with its default first, and a "
                         "choice like {%s=calm|wild}.",
                         name, text, name, name);
    if (!(low <= initial && initial <= high))
        return fail_null(error, ERROR_INPUT,
                         "In {%s%s}, the default must lie between the bounds, with the lower first.", name, text);
    bool is_whole = g_regex_match_simple("^=[-+]?\\d+:[-+]?\\d+\\.\\.[-+]?\\d+$", text, 0, 0);
    return json_pack("{s:s, s:s, s:o, s:o, s:o}", "name", name, "type", is_whole ? "int" : "float", "default",
                     json_measure(initial), "min", json_measure(low), "max", json_measure(high));
}

static bool declare(command_line *line, const char *name, const char *declaration, GError **error)
{
    if (g_str_equal(name, "seed") || is_out(name))
        return fail(error, ERROR_INPUT, "{%s} is filled in by Rangefinder, and takes no default or bounds.", name);
    json_auto_t *parameter = parse_declaration(name, declaration, error);
    int earlier = exposure_find(line->parameters, name);
    if (parameter && earlier < 0)
        json_array_append(line->parameters, parameter);
    return parameter &&
           (earlier < 0 || json_equal(parameter, json_array_get(line->parameters, (size_t)earlier)) ||
            fail(error, ERROR_INPUT, "\"%s\" is declared in two ways. To use it again, write just {%s}.", name, name));
}

static bool use(command_line *line, const char *name, GError **error)
{
    line->has_seed |= g_str_equal(name, "seed");
    if (is_out(name) && line->out_name && !g_str_equal(line->out_name, name))
        return fail(error, ERROR_INPUT, "A command writes one file, so it cannot have both {%s} and {%s}.",
                    line->out_name, name);
    if (is_out(name) && !line->out_name)
        line->out_name = g_strdup(name);
    return g_str_equal(name, "seed") || is_out(name) || exposure_find(line->parameters, name) >= 0 ||
           fail(error, ERROR_INPUT,
                "The placeholder {%s} is unknown. There are {seed}, {out}, and parameters such as {%s=8:3..20} or "
                "{%s=calm|wild}. For the text {%s} itself, double the braces.",
                name, name, name, name);
}

/* Declarations are read in a first pass, so that a parameter may be used before its own. */
static bool read_word(command_line *line, const char *word, bool reads_declarations, GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(placeholders(), word, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, NAME);
        g_autofree char *declaration = g_match_info_fetch(match, DECLARATION);
        bool declares = declaration && *declaration;
        if (name && *name && declares == reads_declarations &&
            !(declares ? declare(line, name, declaration, error) : use(line, name, error)))
            return false;
    }
    return !g_regex_match_simple("(?<!\\$)\\{(seed|out|\\w+=[^{}\\s]*)$", word, 0, 0) ||
           fail(error, ERROR_INPUT, "The placeholder in \"%s\" is not closed. If it holds a space, put it in quotes.",
                word);
}

static bool refuse_shell_syntax(const char *text, GError **error)
{
    g_autoptr(GRegex) quoted = g_regex_new("\\\\.|'[^']*'|\"(?:\\\\.|[^\"])*\"", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(quoted, text, -1, 0, "_", 0, NULL);
    return !g_regex_match_simple("\\s(\\|\\|?|&&|;|<)\\s|\\s\\d?>>?(\\s|[&/{])|^\\s*\\w+=", bare, 0, 0) ||
           fail(error, ERROR_INPUT,
                "No shell runs the command, so it cannot have |, >, && or NAME=VALUE. Put those in a script, or write: "
                "sh -c 'YOUR LINE' with \"$1\" in it, and then: - {seed}");
}

command_line *command_line_parse(const char *text, GError **error)
{
    g_autoptr(command_line) line = g_new0(command_line, 1);
    g_autoptr(GError) problem = NULL;
    line->parameters = json_array();
    if (!g_shell_parse_argv(text, NULL, &line->words, &problem))
        return fail_null(error, ERROR_INPUT, "The command cannot be split into words: %s", problem->message);
    if (!refuse_shell_syntax(text, error))
        return NULL;
    for (int pass = 0; pass < 2; pass++)
        for (char **word = line->words; *word; word++)
            if (!read_word(line, *word, pass == 0, error))
                return NULL;
    return g_steal_pointer(&line);
}

typedef struct filling {
    const command_line *line;
    const json_t *row;
    const char *out_path;
} filling;

/* A connected command's work comes from a server, so only what its user declared is passed on. */
static gboolean fill_in(const GMatchInfo *match, GString *word, void *context)
{
    const filling *filling = context;
    g_autofree char *escaped = g_match_info_fetch(match, ESCAPED);
    g_autofree char *name = g_match_info_fetch(match, NAME);
    if (*escaped || is_out(name)) {
        g_string_append(word, *escaped ? escaped : filling->out_path);
        return false;
    }
    if (g_str_equal(name, "seed")) {
        g_string_append(word, seed_text(seed_get(filling->row, "seed")).spelling);
        return false;
    }
    const json_t *parameter =
        json_array_get(filling->line->parameters, (size_t)exposure_find(filling->line->parameters, name));
    const json_t *choices = json_object_get(parameter, "choices");
    const json_t *given = json_object_get(json_object_get(filling->row, "settings"), name);
    const json_t *value = json_is_number(given) && !choices ? given : json_object_get(parameter, "default");
    for (size_t i = 0; i < json_array_size(choices); i++)
        value = json_equal(json_array_get(choices, i), given) ? given : value;
    if (json_is_integer(value))
        g_string_append_printf(word, "%lld", json_integer_value(value));
    else
        g_string_append(word, json_string_value(value) ?: number_text(json_number_value(value)).text);
    return false;
}

GStrv command_line_expand(const command_line *line, const json_t *row, const char *out_path)
{
    GStrv words = g_new0(char *, g_strv_length(line->words) + 1);
    for (size_t i = 0; line->words[i]; i++)
        words[i] = strchr(line->words[i], '{') ? g_regex_replace_eval(placeholders(), line->words[i], -1, 0, 0, fill_in,
                                                                      &(filling){line, row, out_path}, NULL)
                                               : g_strdup(line->words[i]);
    return words;
}

void command_line_free(command_line *line)
{
    g_strfreev(line->words);
    json_decref(line->parameters);
    g_free(line->out_name);
    g_free(line);
}
