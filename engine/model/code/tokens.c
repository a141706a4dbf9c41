#include "model/code/tokens.h"

#include <string.h>

enum { CODE, DIRECTIVES };

static const char *after(const char *text, const char *closing)
{
    const char *found = strstr(text, closing);
    return found ? found + strlen(closing) : text + strlen(text);
}

/* Lua's [[text]] and [==[text]==]. NULL if none starts here. */
static const char *after_long_bracket(const char *at)
{
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    g_autofree char *closing = g_strdelimit(g_strndup(at, level + 2), "[", ']');
    return after(at, closing);
}

static const char *after_blank(const char *at, bool is_lua)
{
    if (g_ascii_isspace(*at) || (guchar)*at >= 0x80)
        return at + 1;
    if (*at == '\\')
        return at + 1 + strspn(at + 1, "\r") + (at[1 + strspn(at + 1, "\r")] == '\n');
    if (at[0] == (is_lua ? '-' : '/') && at[1] == at[0])
        return (is_lua ? after_long_bracket(at + 2) : NULL) ?: at + strcspn(at, "\n");
    return !is_lua && at[0] == '/' && at[1] == '*' ? after(at + 2, "*/") : NULL;
}

static const char *after_quoted(const char *at)
{
    const char *end = at + 1;
    while (*end && *end != *at && *end != '\n')
        end += *end == '\\' && end[1] ? 2 : 1;
    return end + (*end == *at);
}

static const char *after_raw_string(const char *at)
{
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)MIN(strcspn(at + 2, "("), 16), at + 2);
    return after(at + 2, closing);
}

static const char *after_number(const char *at, bool is_lua)
{
    const char *exponents = g_ascii_tolower(at[1]) == 'x' ? "pP" : "eE";
    for (at++; g_ascii_isalnum(*at) || *at == '.' || (*at == '\'' && !is_lua) ||
               ((*at == '-' || *at == '+') && strchr(exponents, at[-1]));)
        at++;
    return at;
}

static const char *after_token(const char *at, bool is_lua, token_kind *kind)
{
    *kind = TOKEN_STRING;
    if (*at == '"' || *at == '\'')
        return after_quoted(at);
    if (!is_lua && at[0] == 'R' && at[1] == '"')
        return after_raw_string(at);
    const char *end = is_lua ? after_long_bracket(at) : NULL;
    if (end)
        return end;
    *kind = TOKEN_NUMBER;
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1])))
        return after_number(at, is_lua);
    for (end = at; g_ascii_isalnum(*end) || *end == '_';)
        end++;
    *kind = end > at ? TOKEN_WORD : TOKEN_SYMBOL;
    if (end > at)
        return end;
    bool is_pair = (at[1] == '=' && strchr(is_lua ? "=~<>" : "=!<>+-*/%&|^", *at)) ||
                   (at[1] == *at && strchr(":+-&|.#", *at)) || (*at == '-' && at[1] == '>');
    return at + 1 + is_pair;
}

static void add_margin(GArray *list, int count)
{
    for (int i = 0; i < count; i++)
        g_array_append_vals(list, &(token){TOKEN_NONE, ""}, 1);
}

static void cut(tokens *made, bool is_lua)
{
    int line = 1;
    int part = CODE;
    for (const char *at = made->code, *end; *at; at = end) {
        token next = {.start = (size_t)(at - made->code), .line = line};
        end = after_blank(at, is_lua) ?: after_token(at, is_lua, &next.kind);
        for (const char *inside = at; inside < end; inside++)
            line += *inside == '\n';
        if (part == DIRECTIVES && *at == '\n') {
            add_margin(made->arrays[part], 1);
            part = CODE;
        } else if (part == CODE && !is_lua && *at == '#') {
            part = DIRECTIVES;
        } else if (next.kind != TOKEN_NONE) {
            int quotes = next.kind == TOKEN_STRING && end - at > 1;
            next.text = g_string_chunk_insert_len(made->texts, at + quotes, end - quotes - (at + quotes));
            next.end = (size_t)(end - made->code);
            g_array_append_val(made->arrays[part], next);
        }
    }
}

static tokens *tokens_of(GBytes *code, bool is_lua)
{
    gsize size;
    const char *bytes = g_bytes_get_data(code, &size);
    tokens *made = g_new(tokens, 1);
    *made = (tokens){g_strndup(size ? bytes : "", size), .texts = g_string_chunk_new(4096)};
    for (int part = CODE; part <= DIRECTIVES; part++)
        add_margin(made->arrays[part] = g_array_new(false, false, sizeof(token)), TOKEN_MARGIN);
    cut(made, is_lua);
    made->count = (int)made->arrays[CODE]->len - TOKEN_MARGIN;
    made->directive_count = (int)made->arrays[DIRECTIVES]->len - TOKEN_MARGIN;
    for (int part = CODE; part <= DIRECTIVES; part++)
        add_margin(made->arrays[part], TOKEN_MARGIN);
    made->list = &g_array_index(made->arrays[CODE], token, TOKEN_MARGIN);
    made->directives = &g_array_index(made->arrays[DIRECTIVES], token, TOKEN_MARGIN);
    return made;
}

tokens *tokens_of_c(GBytes *code)
{
    return tokens_of(code, false);
}

tokens *tokens_of_lua(GBytes *code)
{
    return tokens_of(code, true);
}

void tokens_free(tokens *tokens)
{
    g_array_unref(tokens->arrays[CODE]);
    g_array_unref(tokens->arrays[DIRECTIVES]);
    g_string_chunk_free(tokens->texts);
    g_free(tokens->code);
    g_free(tokens);
}

bool token_is_any(const token *token, const char *texts)
{
    if (token->kind == TOKEN_STRING || token->kind == TOKEN_NONE)
        return false;
    size_t length = strlen(token->text);
    for (const char *at = texts; (at = strstr(at, token->text)); at++)
        if ((at == texts || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

bool tokens_have_any(const tokens *tokens, const char *texts)
{
    for (int i = 0; i < tokens->count; i++)
        if (token_is_any(&tokens->list[i], texts))
            return true;
    return false;
}

const token *token_closing(const token *opening)
{
    const token *at = opening;
    for (int depth = 0; at->kind != TOKEN_NONE; at++) {
        if (at->kind == TOKEN_SYMBOL)
            depth += (strchr("([{", *at->text) != NULL) - (strchr(")]}", *at->text) != NULL);
        if (depth <= 0)
            break;
    }
    return at;
}

const token *token_after_literal(const token *first)
{
    const token *digits = first + token_is(first, "-");
    return digits->kind == TOKEN_NUMBER || token_is_any(first, "true false") ? digits + 1 : NULL;
}
