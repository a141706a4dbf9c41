#include "formats/levels/grimrock/tokens.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

typedef struct scanner {
    const char *at, *end;
    int line;
} scanner;

static char peek(const scanner *scanner, size_t ahead)
{
    return ahead < (size_t)(scanner->end - scanner->at) ? scanner->at[ahead] : '\0';
}

/* The bytes are written back as they are, so their line ends cannot be made alike first. */
static bool is_line_end(const scanner *scanner)
{
    return peek(scanner, 0) == '\n' || (peek(scanner, 0) == '\r' && peek(scanner, 1) != '\n');
}

static void advance(scanner *scanner, size_t count)
{
    for (; count > 0 && scanner->at < scanner->end; count--, scanner->at++)
        scanner->line += is_line_end(scanner);
}

/* The length of [[ or [==[ here, or of its closing form, or 0. */
static size_t long_bracket(const scanner *scanner, char bracket)
{
    size_t length = 1;
    while (peek(scanner, 0) == bracket && peek(scanner, length) == '=')
        length++;
    return peek(scanner, 0) == bracket && peek(scanner, length) == bracket ? length + 1 : 0;
}

static bool skip_long_text(scanner *scanner)
{
    size_t length = long_bracket(scanner, '[');
    for (advance(scanner, length); scanner->at < scanner->end; advance(scanner, 1))
        if (long_bracket(scanner, ']') == length) {
            advance(scanner, length);
            return true;
        }
    return false;
}

static bool skip_quoted_text(scanner *scanner)
{
    char quote = peek(scanner, 0);
    for (advance(scanner, 1); scanner->at < scanner->end && !is_line_end(scanner); advance(scanner, 1)) {
        if (peek(scanner, 0) == quote) {
            advance(scanner, 1);
            return true;
        }
        if (peek(scanner, 0) == '\\')
            advance(scanner, peek(scanner, 1) == '\r' && peek(scanner, 2) == '\n' ? 2 : 1);
    }
    return false;
}

static bool skip_blanks(scanner *scanner, GError **error)
{
    while (g_ascii_isspace(peek(scanner, 0)) || (peek(scanner, 0) == '-' && peek(scanner, 1) == '-')) {
        int line = scanner->line;
        bool is_comment = peek(scanner, 0) == '-';
        advance(scanner, is_comment ? 2 : 1);
        if (is_comment && long_bracket(scanner, '[')) {
            if (!skip_long_text(scanner))
                return fail(error, ERROR_INPUT, "the comment that begins on line %d never ends", line);
            continue;
        }
        while (is_comment && scanner->at < scanner->end && !is_line_end(scanner))
            advance(scanner, 1);
    }
    return true;
}

static bool scan(scanner *scanner, token *next, GError **error)
{
    if (!skip_blanks(scanner, error))
        return false;
    char first = peek(scanner, 0);
    *next = (token){scanner->at == scanner->end ? TOKEN_END : TOKEN_SYMBOL, scanner->at, NULL, scanner->line};
    if (first == '"' || first == '\'' || long_bracket(scanner, '[')) {
        next->kind = TOKEN_STRING;
        if (!(first == '[' ? skip_long_text(scanner) : skip_quoted_text(scanner)))
            return fail(error, ERROR_INPUT, "the text that begins on line %d has no closing quote", next->line);
    } else if (g_ascii_isalnum(first) || first == '_' || (first == '-' && g_ascii_isdigit(peek(scanner, 1)))) {
        next->kind = g_ascii_isalpha(first) || first == '_' ? TOKEN_NAME : TOKEN_NUMBER;
        do
            advance(scanner, 1);
        while (g_ascii_isalnum(peek(scanner, 0)) || peek(scanner, 0) == '_' ||
               (next->kind == TOKEN_NUMBER && peek(scanner, 0) == '.'));
    } else {
        advance(scanner, 1);
    }
    next->end = scanner->at;
    return true;
}

bool token_opens(const token *token)
{
    return token->kind == TOKEN_SYMBOL && (*token->start == '(' || *token->start == '{' || *token->start == '[');
}

bool token_closes(const token *token)
{
    return token->kind == TOKEN_SYMBOL && (*token->start == ')' || *token->start == '}' || *token->start == ']');
}

static bool match_bracket(GArray *open, const token *next, GError **error)
{
    const token *last = open->len > 0 ? &g_array_index(open, token, open->len - 1) : NULL;
    if (token_opens(next))
        g_array_append_val(open, *next);
    if (next->kind == TOKEN_END && last)
        return fail(error, ERROR_INPUT, "the %c on line %d is never closed", *last->start, last->line);
    if (!token_closes(next))
        return true;
    if (!last)
        return fail(error, ERROR_INPUT, "the %c on line %d closes nothing", *next->start, next->line);
    if (strchr("(){}[]", *last->start)[1] != *next->start)
        return fail(error, ERROR_INPUT, "the %c on line %d does not close the %c on line %d", *next->start, next->line,
                    *last->start, last->line);
    g_array_set_size(open, open->len - 1);
    return true;
}

GArray *tokens_read(GBytes *bytes, GError **error)
{
    gsize size = g_bytes_get_size(bytes);
    const char *text = size > 0 ? g_bytes_get_data(bytes, NULL) : "";
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(token));
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(token));
    scanner scanner = {text, text + size, 1};
    token next;
    do {
        if (!scan(&scanner, &next, error) || !match_bracket(open, &next, error))
            return NULL;
        g_array_append_val(tokens, next);
    } while (next.kind != TOKEN_END);
    return g_steal_pointer(&tokens);
}

const token *token_past(const token *at)
{
    int depth = 0;
    do {
        depth += token_opens(at) - token_closes(at);
        at++;
    } while (depth > 0);
    return at;
}

const token *token_field(const token *brace, const char *key)
{
    for (const token *at = brace + 1; !token_closes(at); at = token_past(at))
        if (token_is(at, key) && token_is(at + 1, "="))
            return at + 2;
    return token_past(brace) - 1;
}

const token *token_table_argument(const token *name)
{
    return name + (token_is(name + 1, "(") && token_is(name + 2, "{") ? 2 : 1);
}

bool token_is(const token *token, const char *text)
{
    size_t length = (size_t)(token->end - token->start);
    return length == strlen(text) && memcmp(token->start, text, length) == 0;
}

char *token_text(const token *token)
{
    scanner inside = {token->start, token->end, 0};
    size_t quote = MAX(long_bracket(&inside, '['), 1);
    GString *bytes = g_string_new("");
    for (const char *at = token->start + quote; at < token->end - quote; at++) {
        at += quote == 1 && *at == '\\';
        g_string_append_c(bytes, *at);
    }
    g_autoptr(GBytes) raw = g_string_free_to_bytes(bytes);
    char *text = text_decode(raw, NULL);
    return text ? text : g_utf8_make_valid(g_bytes_get_data(raw, NULL), (gssize)g_bytes_get_size(raw));
}

bool token_integer(const token *token, int *value)
{
    enum { MOST_DIGITS = 9 };
    if (token->kind != TOKEN_NUMBER || token->end - token->start > MOST_DIGITS)
        return false;
    bool is_negative = *token->start == '-';
    *value = 0;
    for (const char *digit = token->start + is_negative; digit < token->end; digit++) {
        if (!g_ascii_isdigit(*digit))
            return false;
        *value = *value * 10 + (*digit - '0');
    }
    *value *= is_negative ? -1 : 1;
    return true;
}
