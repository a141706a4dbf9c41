#include "analyses/command_text.h"

#include "base/text.h"

void command_text_add_word(GString *text, const char *word)
{
    g_autofree char *quoted =
        g_regex_match_simple("^[\\w.,:=@/+-]+$", word, 0, 0) ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(text, "%s%s", g_str_has_suffix(text->str, " ") ? "" : " ", quoted);
}

void command_text_add_option(GString *text, const char *name, const char *key, const json_t *value)
{
    g_autofree char *flag = g_strdelimit(g_strconcat("--", name, NULL), "_", '-');
    g_autofree char *spelled = json_is_string(value) ? g_strdup(json_string_value(value))
                               : json_is_real(value) ? g_strdup(number_text(json_real_value(value)).text)
                                                     : json_to_text(value);
    g_autofree char *word = g_strconcat(key ?: "", key ? "=" : "", spelled, NULL);
    command_text_add_word(text, flag);
    command_text_add_word(text, word);
}

json_t *command_text(const study *study, const study_source *source, const batch *single, const json_t *set)
{
    g_autoptr(GString) text = g_string_new(GENERATE_COMMAND);
    command_text_add_word(text, source->name);
    typed_seed seed = batch_seed(single, 0);
    json_auto_t *options = json_pack("{s:o}", "seed", seed_to_json(&seed));
    for (const option *each = READING_OPTIONS; each->name; each++)
        json_copy_member(options, study->options, each->name);
    if (json_get_number(study->options, "timeout", USUAL_TIMEOUT_SECONDS) != USUAL_TIMEOUT_SECONDS)
        json_copy_member(options, study->options, "timeout");
    g_autoptr(GString) metrics = g_string_new("");
    bool are_all_default = true;
    for (guint i = 0; i < single->metrics->len; i++) {
        g_string_append_printf(metrics, "%s%s", i > 0 ? "," : "", batch_metric(single, i)->name);
        are_all_default &= batch_metric(single, i)->is_default;
    }
    if (!are_all_default)
        json_object_set_new(options, "metrics", json_string(metrics->str));
    const char *name;
    json_t *value;
    json_object_foreach(options, name, value)
        command_text_add_option(text, name, NULL, value);
    json_object_foreach((json_t *)set, name, value)
        command_text_add_option(text, "set", name, value);
    return json_string(text->str);
}
