/* The syntax of a specification, as far as it is read without the solver. */
#pragma once

#include "base/json.h"

/* The fact after which a specification has its own knowledge base. */
static const char RULE_TEXT_OWN_KNOWLEDGE[] = "knowledge_base";

enum { RULE_TEXT_MOST_BYTES = 1 << 20 };

/* The length of the string, comment, ".." or single byte that starts here. It is 0 for a string or comment that the
 * solver would not accept. */
size_t rule_text_token_length(const char *at);

static inline bool rule_text_ends_statement(const char *token)
{
    return token[0] == '.' && token[1] != '.';
}

/* The whole text as [{kind, text, facts}], for an editor. A statement has the plain facts that it states, each as a
 * name and its arguments; a constant is ["#const", name, value]. The "rest" is a knowledge base, or whatever is not
 * finished. */
json_t *rule_text_outline(const char *text);
