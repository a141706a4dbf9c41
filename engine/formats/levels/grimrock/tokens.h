/* Lua's tokens, as far as reading data needs them. Nothing is ever run. Strings and comments are passed over whole,
 * since a script's source holds text that looks like the dungeon's own statements. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL } token_kind;

typedef struct token {
    token_kind kind;
    const char *start, *end;
    int line;
} token;

/* An array of tokens that ends with TOKEN_END. Every bracket in it is matched. */
GArray *tokens_read(GBytes *bytes, GError **error);

bool token_is(const token *token, const char *text);
bool token_opens(const token *token);
bool token_closes(const token *token);

/* The token after this one, or after its closing bracket if it opens one. */
const token *token_past(const token *at);

/* The opening bracket in `name{...}` or `name({...})`. The token after `name` must open a bracket. */
const token *token_table_argument(const token *name);

/* The first token of the value of `key = value` in the table that `brace` opens; or else its closing bracket. */
const token *token_field(const token *brace, const char *key);

/* A string's contents as UTF-8, for g_free. */
char *token_text(const token *token);

/* False unless it is a whole number of at most nine digits. */
bool token_integer(const token *token, int *value);
