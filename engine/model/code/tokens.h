/* C, C++ or Lua cut into tokens. That is enough to find what a file names and declares, with no compiler. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum token_kind { TOKEN_NONE, TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL } token_kind;

typedef struct token {
    token_kind kind;
    const char *text;  /* a string's is without its quotes, and with its escapes as written */
    size_t start, end; /* in the code */
    int line;
} token;

/* A token's neighbours may be looked at this far in either direction: beyond the ends they are TOKEN_NONE. */
enum { TOKEN_MARGIN = 8 };

typedef struct tokens {
    char *code;
    const token *list; /* all but the preprocessor's lines */
    int count;
    const token *directives; /* those lines without their #, each followed by a TOKEN_NONE */
    int directive_count;
    GArray *arrays[2];
    GStringChunk *texts;
} tokens;

tokens *tokens_of_c(GBytes *code);
tokens *tokens_of_lua(GBytes *code);

void tokens_free(tokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tokens, tokens_free)

/* A string is never a word or a symbol, whatever it holds. */
static inline bool token_is(const token *token, const char *text)
{
    return token->kind != TOKEN_STRING && g_str_equal(token->text, text);
}

/* `texts` has spaces between them. */
bool token_is_any(const token *token, const char *texts);

bool tokens_have_any(const tokens *tokens, const char *texts);

/* The bracket that closes this one, or the first TOKEN_NONE. */
const token *token_closing(const token *opening);

/* The token after a number, with its sign, or after `true` or `false`. NULL if no such literal starts here. */
const token *token_after_literal(const token *first);
