#include "sources/rules/specification.h"

#include <string.h>

enum { MOST_NOTED = 5 };

static bool is_plain_fact(const char *text)
{
    return g_ascii_islower(*text) && !strstr(text, ":-");
}

/* The knowledge base declares what it reads. */
static bool is_read(const specification *rules, const char *name)
{
    g_autofree char *declaration = g_strdup_printf("#defined %s/", name);
    bool found = g_str_equal(name, "knowledge_base");
    for (guint i = 0; !found && i < rules->file_texts->len; i++) {
        const char *text = g_array_index(rules->file_texts, rules_file, i).text;
        const char *knowledge = strstr(text, "knowledge_base.");
        found = knowledge && strstr(knowledge, declaration);
    }
    for (guint i = 0; !found && i < rules->statements->len; i++) {
        const char *text = g_array_index(rules->statements, statement, i).text;
        found = !is_plain_fact(text) && strstr(text, name);
    }
    return found;
}

void specification_note_unread(const specification *rules, json_t *description)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0, noted = 0; i < rules->statements->len && noted < MOST_NOTED; i++) {
        const statement *said = &g_array_index(rules->statements, statement, i);
        if (!is_plain_fact(said->text))
            continue;
        char *name = g_strndup(said->text, strcspn(said->text, "(. \t\n"));
        if (g_hash_table_add(seen, name) && !is_read(rules, name)) {
            description_add_note(description, "%s:%d: no rule reads \"%s\", so it has no effect. Is it misspelt?",
                                 said->file, said->line, name);
            noted++;
        }
    }
}
