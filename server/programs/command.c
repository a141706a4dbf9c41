#include "programs/command.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/names.h"
#include "base/options.h"
#include "base/text.h"
#include "programs/command_line.h"
#include "programs/command_process.h"

#include <string.h>
#include <sys/stat.h>

enum { TRIED_SEEDS = 3, MOST_EXAMPLES = 200, MOST_EXAMPLE_BYTES = 1 << 20, MOST_ANSWER_BYTES = 16 << 20 };
enum { LAST_WORDS_BYTES = 400, MOST_LOG_BYTES = 4096, MOST_FILES = 16 };

/* Other files that a command names may be its own logs or output. */
static const char *const CODE[] = {".py",  ".js",  ".mjs", ".cjs", ".ts", ".lua", ".rb",  ".pl",   ".sh",
                                   ".jar", ".dll", ".exe", ".r",   ".jl", ".gd",  ".awk", ".wasm", NULL};

typedef struct command {
    row_maker maker;
    json_t *settings;
    command_line *line;
    char *folder;
    double timeout;
    GStrv environment;
} command;

/* NULL if there is no such program. */
static char *find_program(const command *command, const char *word)
{
    return strchr(word, '/') ? g_canonicalize_filename(word, command->folder) : g_find_program_in_path(word);
}

char *command_fingerprint(const row_maker *maker)
{
    const command *command = (const struct command *)maker;
    g_autoptr(GString) facts = g_string_new(json_get_text(command->settings, "run", ""));
    for (char **word = command->line->words; *word; word++) {
        bool is_program = word == command->line->words;
        g_autofree char *path =
            is_program ? find_program(command, *word) : g_canonicalize_filename(*word, command->folder);
        struct stat status;
        if (path && (is_program || name_has_any_ending(path, CODE)) && stat(path, &status) == 0)
            g_string_append_printf(facts, "\n%ld %ld.%ld %o", status.st_size, status.st_mtim.tv_sec,
                                   status.st_mtim.tv_nsec, status.st_mode);
    }
    return g_strdup(digest_of_text(facts->str).text);
}

char *command_name(const row_maker *maker)
{
    char **words = ((const command *)maker)->line->words;
    const char *named = *words;
    for (char **word = words + 1; *word && named == *words; word++)
        named = name_has_any_ending(*word, CODE) ? *word : named;
    g_autofree char *base = g_path_get_basename(named);
    return g_strconcat(base, COMMAND_ENDING, NULL);
}

static bool add_file(json_t *files, const char *folder, const char *name, size_t *bytes, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *contents = NULL;
    struct stat status;
    gsize size;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return fail(error, ERROR_INPUT, "wrote no file at {%s}", name);
    if (status.st_size >> 20 >= COMMAND_MOST_MEGABYTES)
        return fail(error, ERROR_TOO_LARGE, "wrote a file of over %d MB", COMMAND_MOST_MEGABYTES);
    if (!g_file_get_contents(path, &contents, &size, error))
        return false;
    *bytes += size;
    return json_array_append_new(
               files, json_pack("{s:o, s:o}", "name", json_text(name), "base64", json_bytes(contents, size))) == 0;
}

/* What it writes beside its file, such as a tileset, comes along. */
static json_t *read_files(const char *folder, const char *name, size_t *bytes, GError **error)
{
    json_auto_t *files = json_array();
    if (!add_file(files, folder, name, bytes, error))
        return NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *other; entries && json_array_size(files) < MOST_FILES && (other = g_dir_read_name(entries));)
        if (!g_str_equal(other, name))
            add_file(files, folder, other, bytes, NULL);
    return json_pack("{s:O}", "files", files);
}

static json_t *read_printed(const GString *output, size_t *bytes)
{
    *bytes += output->len;
    if (g_utf8_validate_len(output->str, output->len, NULL))
        return json_pack("{s:o}", "printed", json_stringn_nocheck(output->str, output->len));
    return json_pack("{s:[{s:s, s:o}]}", "files", "name", "out", "base64", json_bytes(output->str, output->len));
}

/* The last whole lines that fit. */
static json_t *explain_failure(const GError *problem, const GString *errors)
{
    g_autofree char *all = g_strchomp(g_utf8_make_valid(errors->str, (gssize)errors->len));
    const char *words = all + strlen(all) - MIN(strlen(all), LAST_WORDS_BYTES);
    words = words > all && strchr(words, '\n') ? strchr(words, '\n') + 1 : words;
    g_autofree char *reason = g_strconcat(problem->message, *words ? ": " : "", words, NULL);
    return json_pack("{s:o, s:b}", "error", json_text(reason), "timed_out", error_kind_of(problem) == ERROR_TIMED_OUT);
}

/* A row that fails is still a row, and `error` says why as well. */
static json_t *make_row(const command *command, const json_t *wanted, double timeout, size_t *bytes, GError **error)
{
    const char *out_name = command->line->out_name;
    g_autoptr(GError) problem = NULL;
    g_autofree char *out_folder = out_name ? g_dir_make_tmp("rangefinder-XXXXXX", &problem) : NULL;
    g_autofree char *out_path = out_folder ? g_canonicalize_filename(out_name, out_folder) : NULL;
    g_auto(GStrv) words = command_line_expand(command->line, wanted, out_path ?: "");
    g_autoptr(GString) output = g_string_new("");
    g_autoptr(GString) errors = g_string_new("");
    command_order run = {words, command->environment, command->folder, timeout, &command->maker, output, errors};
    json_t *row = NULL;
    if (!problem && command_process_run(&run, &problem))
        row = out_name ? read_files(out_folder, out_name, bytes, &problem) : read_printed(output, bytes);
    if (out_folder)
        folder_remove(out_folder);
    row = row ?: explain_failure(problem, errors);
    g_string_prepend_len(errors, output->str, out_name ? (gssize)MIN(output->len, MOST_LOG_BYTES) : 0);
    if (errors->len > 0)
        json_object_set_new(row, "output", json_text(errors->str));
    if (problem)
        g_propagate_error(error, g_steal_pointer(&problem));
    return row;
}

static json_t *work_on(row_maker *maker, const json_t *work, GError **error)
{
    const json_t *wanted = json_object_get(work, "rows");
    json_auto_t *rows = json_array();
    gint64 began = g_get_monotonic_time();
    double seconds = 0;
    for (size_t i = 0, bytes = 0;
         i < json_array_size(wanted) && seconds <= json_get_number(work, "shift", 0) && bytes < MOST_ANSWER_BYTES;
         i++) {
        g_autoptr(GError) problem = NULL;
        json_array_append_new(rows, make_row((command *)maker, json_array_get(wanted, i),
                                             json_get_number(work, "timeout", 0), &bytes, &problem));
        if (problem && error_kind_of(problem) == ERROR_CANCELLED)
            return fail_null(error, ERROR_CANCELLED, "Cancelled.");
        double before = seconds;
        seconds = (double)(g_get_monotonic_time() - began) / G_TIME_SPAN_SECOND;
        json_object_set_new(json_array_get(rows, i), "seconds", json_real(seconds - before));
    }
    g_autofree char *fingerprint = command_fingerprint(maker);
    return json_pack("{s:O, s:O, s:f, s:s}", "ticket", json_object_get(work, "ticket"), "rows", rows, "seconds",
                     seconds, "fingerprint", fingerprint);
}

/* Only a worker opens the output, so this is a guess at whether it has fields that more samples would show. */
static bool may_be_object(const json_t *row)
{
    const json_t *file = json_array_get(json_object_get(row, "files"), 0);
    return strstr(json_get_text(row, "printed", ""), "\":") ||
           name_has_ending(json_get_text(file, "name", ""), ".json");
}

static json_t *make_examples(const command *command, GError **error)
{
    json_auto_t *examples = json_array();
    gint64 deadline = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
    size_t bytes = 0;
    for (int seed = 1; seed <= (json_array_size(examples) ? MOST_EXAMPLES : TRIED_SEEDS); seed++) {
        g_autoptr(GError) problem = NULL;
        json_auto_t *wanted = json_pack("{s:i}", "seed", seed);
        json_auto_t *row = make_row(command, wanted, command->timeout, &bytes, &problem);
        if (problem && error_kind_of(problem) == ERROR_NOT_FOUND) {
            g_autofree char *beside = g_build_filename(command->folder, *command->line->words, NULL);
            bool is_beside = !strchr(*command->line->words, '/') && g_file_test(beside, G_FILE_TEST_EXISTS);
            return fail_null(error, ERROR_INPUT, "The command %s.%s", problem->message,
                             is_beside ? " For the one in this folder, put ./ in front." : "");
        }
        json_object_del(row, "output");
        if (!problem)
            json_array_append(examples, row);
        bool has_enough = !may_be_object(json_array_get(examples, 0)) || bytes > MOST_EXAMPLE_BYTES ||
                          g_get_monotonic_time() > deadline;
        if (json_array_size(examples) > 0 && has_enough)
            break;
    }
    return json_incref(examples);
}

static json_t *introduce(row_maker *maker, GError **error)
{
    const command *command = (struct command *)maker;
    g_autofree char *fingerprint = command_fingerprint(maker);
    json_t *examples = make_examples(command, error);
    if (!examples)
        return NULL;
    json_t *notes =
        command->line->has_seed
            ? json_array()
            : json_pack("[s]", "The command has no {seed}, so a row's seed does not give its sample again.");
    return json_pack("{s:s, s:{s:O, s:O*, s:O*, s:o, s:o, s:b}}", "fingerprint", fingerprint, "description",
                     "parameters", command->line->parameters, "tiles", json_object_get(command->settings, "tiles"),
                     "requirements", json_object_get(command->settings, "require"), "examples", examples, "notes",
                     notes, "writes_file", command->line->out_name != NULL);
}

static row_maker *another(const row_maker *maker)
{
    const command *first = (const command *)maker;
    return command_new(first->settings, first->folder, first->timeout, NULL);
}

static void free_command(row_maker *maker)
{
    command *command = (struct command *)maker;
    json_decref(command->settings);
    command_line_free(command->line);
    g_free(command->folder);
    g_strfreev(command->environment);
    g_free(command);
}

row_maker *command_new(const json_t *settings, const char *folder, double timeout, GError **error)
{
    static const row_maker_methods METHODS = {introduce, work_on, another, free_command};
    command_line *line = command_line_parse(json_get_text(settings, "run", ""), error);
    if (!line)
        return NULL;
    command *made = g_new(command, 1);
    *made = (command){{&METHODS}, json_deep_copy(settings),
                      line,       g_canonicalize_filename(folder, NULL),
                      timeout,    g_environ_unsetenv(g_get_environ(), "RANGEFINDER_TOKEN")};
    made->environment = g_environ_setenv(made->environment, "PWD", made->folder, true);
    return &made->maker;
}

row_maker *command_from_file(const char *path, double timeout, GError **error)
{
    static const option SETTINGS[] = {
        {"run", OPTION_TEXT, "It is the command, as in {\"run\": \"./gen --seed {seed}\"}.", .required = true},
        {"tiles", OPTION_LIST},
        {"require", OPTION_TEXTS},
        {NULL}};
    char *contents;
    gsize size;
    if (!g_file_get_contents(path, &contents, &size, error))
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    g_autofree char *text = text_decode(bytes, error);
    json_auto_t *given =
        text ? json_parse(text, strlen(text), "it is like {\"run\": \"./gen --seed {seed}\"}, but this", error) : NULL;
    json_auto_t *settings = given ? options_check((const option *const[]){SETTINGS, NULL}, given, error) : NULL;
    g_autofree char *folder = g_path_get_dirname(path);
    row_maker *made = settings ? command_new(settings, folder, timeout, error) : NULL;
    if (!made && error) {
        g_prefix_error(error, "%s: ", path);
        (*error)->code = ERROR_INPUT;
    }
    return made;
}
