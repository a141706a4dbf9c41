/* rangefinder KIND SOURCE... */
#include "analyses/range_summary.h"
#include "base/error.h"
#include "base/names.h"
#include "cli/arguments.h"
#include "cli/check_files.h"
#include "cli/commands.h"
#include "cli/design_file.h"
#include "cli/heat_map.h"
#include "cli/invocation.h"
#include "cli/own_program.h"
#include "cli/seed_file.h"
#include "cli/terminal.h"

volatile sig_atomic_t interrupted;

static const option COMMAND_OPTIONS[] = {
    OWN_PROGRAM_OPTIONS,
    {"json", OPTION_FLAG, "Print the result as one JSON object."},
    {"csv", OPTION_TEXT, "Write every row to this file; - is standard output."},
    {"out", OPTION_TEXT, "Write the file that the analysis makes, if it makes one, here."},
    {"cases", OPTION_TEXT, "For check: a file whose cases are run first, and to which new ones are added."},
    {"junit", OPTION_TEXT, "For check: write the result here too, as JUnit's XML."},
    {"log", OPTION_CHOICE, "For era, rera and illuminate: make these axes of the plot logarithmic.",
     .choices = (const char *const[]){"x", "y", "xy", NULL}},
    {"tails", OPTION_FLAG, "For era, rera and illuminate: plot every row, even if a long tail squeezes the rest."},
    {"workers", OPTION_INTEGER, "How many samples to make at once. Default: one a core.", NULL, 1, MOST_WORKERS},
    {"data", OPTION_TEXT, "Store the run in this folder, and reuse the rows that are there."},
    {"server", OPTION_TEXT, "Run on the server at this address, with the token in RANGEFINDER_TOKEN."},
    {"detach", OPTION_FLAG, "With --server: print the job's id and leave it running."},
    {"accept", OPTION_FLAG, "For discover, with --data or --server: keep what is found as the source's parameters."},
    {"name", OPTION_TEXT, "What to call the stored run.", .max = 200},
    {NULL},
};

static void note_interruption(int signal_number)
{
    interrupted = true;
}

void invocation_catch_interruptions(void)
{
    struct sigaction once = {.sa_handler = note_interruption, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
}

static void print_remarks(const invocation *invocation, FILE *stream)
{
    const json_t *remarks = json_object_get(invocation->job, "remarks");
    for (size_t i = 0; i < json_array_size(remarks); i++) {
        g_autofree char *line = g_strconcat(i == 0 && stream == stdout ? "\n" : "",
                                            "Note: ", json_string_value(json_array_get(remarks, i)), "\n", NULL);
        terminal_print(stream, line);
    }
}

static bool shapes_plot(const invocation *invocation)
{
    return json_object_get(invocation->command_options, "log") || json_get_flag(invocation->command_options, "tails");
}

static void print_result(const invocation *invocation, const json_t *result)
{
    if (json_get_flag(invocation->command_options, "json")) {
        json_dumpf(result, stdout, JSON_INDENT(2));
        printf("\n");
    } else if (invocation->wants_plot) {
        g_autoptr(GString) text = g_string_new("");
        invocation->analysis->print(result, text);
        heat_map_show(invocation->plot, json_get_integer(result, "samples", 0));
        terminal_print(stdout, text->str);
        /* What makes a file prints that file, which someone may redirect. */
        bool prints_file = (invocation->analysis->makes_file && !g_str_equal(invocation->analysis->name, "find")) ||
                           json_object_get(result, "table_format");
        print_remarks(invocation, prints_file ? stderr : stdout);
    }
}

/* The file is taken out of the result, where it would only be in a reader's way. */
static bool write_made_file(const invocation *invocation, json_t *result, GError **error)
{
    const char *path = json_get_text(invocation->command_options, "out", NULL);
    json_auto_t *made = json_incref(json_object_get(result, "file"));
    json_object_del(result, "file");
    if (!path && g_str_equal(invocation->analysis->name, "export"))
        g_printerr("Note: Nothing was written. Name the zip with --out.\n");
    if (!path)
        return true;
    if (!json_object_get(made, "base64"))
        return fail(error, ERROR_INPUT, "%s", json_get_text(made, "error", "No file was made."));
    gsize size;
    g_autofree guchar *bytes = g_base64_decode(json_get_text(made, "base64", ""), &size);
    g_autoptr(output_file) file = output_file_open(path, error);
    return file && output_file_write(file, bytes, size, error) && output_file_finish(file, error);
}

static error_kind failure_kind(const json_t *job)
{
    g_autoptr(GPtrArray) kinds = names_from_list(ERROR_KIND_NAMES);
    return (error_kind)MAX(names_find(json_get_text(job, "error_kind", ""), kinds), ERROR_INPUT);
}

static bool report(const invocation *invocation, GError **error)
{
    const char *state = json_get_text(invocation->job, "state", "");
    bool is_done = g_str_equal(state, "done");
    if (!is_done || !invocation->wants_plot)
        print_remarks(invocation, stderr);
    if (json_get_flag(invocation->command_options, "detach"))
        return printf("%s\n", json_get_text(invocation->job, "id", "")) > 0;
    if (g_str_equal(state, "paused"))
        return fail(error, ERROR_INPUT, "The job is paused. %s",
                    json_get_text(invocation->job, "error", "Resume it to go on."));
    if (g_str_equal(state, "cancelled"))
        return fail(error, ERROR_CANCELLED, "Cancelled.");
    /* Rows that failed are worth having, for their reasons, but not in place of an earlier file. */
    bool keeps_csv = invocation->csv && invocation->csv->has_contents &&
                     (is_done || !g_file_test(invocation->csv->path, G_FILE_TEST_EXISTS));
    if (keeps_csv && !output_file_finish(invocation->csv, error))
        return false;
    if (!is_done)
        return fail(error, failure_kind(invocation->job), "%s",
                    json_get_text(invocation->job, "error", "The job failed."));
    if (invocation->csv && !keeps_csv)
        return fail(error, ERROR_USAGE, "%s makes no table, so there is nothing for --csv.",
                    invocation->analysis->name);
    json_t *result = json_object_get(invocation->job, "result");
    if (invocation->analysis->makes_file && !write_made_file(invocation, result, error))
        return false;
    if (!check_files_write(invocation, result, error))
        return false;
    print_result(invocation, result);
    return invocation->plot || !shapes_plot(invocation) ||
           fail(error, ERROR_USAGE,
                "--log and --tails need a plot, which era, rera and illuminate draw of two metrics.");
}

static bool refuse_unused_options(const json_t *options, GError **error)
{
    bool is_remote = json_object_get(options, "server") != NULL;
    if (is_remote && (json_object_get(options, "workers") || json_object_get(options, "data")))
        return fail(error, ERROR_USAGE, "--workers and --data do not go with --server, which has its own.");
    return is_remote || !json_object_get(options, "name") || json_object_get(options, "data") ||
           fail(error, ERROR_USAGE, "--name is for a run that is stored, with --data or --server.");
}

const char *invocation_bounds_to_accept(const invocation *invocation)
{
    const char *found = json_get_text(json_object_get(invocation->job, "result"), "expose", NULL);
    return json_get_flag(invocation->command_options, "accept") ? found : NULL;
}

bool invocation_run(invocation *invocation, GError **error)
{
    const char *csv_path = json_get_text(invocation->command_options, "csv", NULL);
    bool csv_is_the_output = g_strcmp0(csv_path, "-") == 0;
    bool wants_json = json_get_flag(invocation->command_options, "json");
    if (csv_is_the_output && wants_json)
        return fail(error, ERROR_USAGE, "--json and --csv - both want standard output. Give --csv a file.");
    if (json_object_get(invocation->command_options, "out") && !invocation->analysis->makes_file)
        return fail(error, ERROR_USAGE, "%s makes no file, so there is nothing for --out.", invocation->analysis->name);
    if (!refuse_unused_options(invocation->command_options, error) || !check_files_read(invocation, error))
        return false;
    if (json_object_get(invocation->command_options, "out") && g_str_equal(invocation->analysis->name, "find"))
        json_object_set_new(invocation->options, "export", json_true());
    g_autoptr(output_file) csv = csv_path ? output_file_open(csv_path, error) : NULL;
    if (csv_path && !csv)
        return false;
    invocation->csv = csv;
    invocation->wants_plot = !wants_json && !csv_is_the_output;
    if (shapes_plot(invocation) && invocation->analysis && invocation->analysis->print != range_summary_print &&
        !g_str_equal(invocation->analysis->name, "illuminate"))
        return fail(error, ERROR_USAGE, "%s draws no plot, so there is nothing for --log or --tails.",
                    invocation->analysis->name);
    if (shapes_plot(invocation) && !invocation->wants_plot)
        return fail(error, ERROR_USAGE, "--log and --tails change the plot, and --json and --csv - draw none.");
    invocation_catch_interruptions();

    bool is_remote = json_object_get(invocation->command_options, "server") != NULL;
    if (json_get_flag(invocation->command_options, "detach") && (!is_remote || csv))
        return fail(error, ERROR_USAGE, "--detach needs --server. Fetch the CSV later, with: rangefinder job fetch");
    bool can_accept = g_str_equal(invocation->analysis ? invocation->analysis->name : "", "discover") &&
                      !json_get_flag(invocation->command_options, "detach") &&
                      (is_remote || json_object_get(invocation->command_options, "data"));
    if (json_get_flag(invocation->command_options, "accept") && !can_accept)
        return fail(error, ERROR_USAGE, "--accept goes with discover, and needs --data or --server to keep bounds in.");
    bool succeeded =
        (is_remote ? invocation_run_on_server : invocation_run_here)(invocation, error) && report(invocation, error);
    /* A result can be whole, and printed, and still fail a check that was asked for. */
    const char *failed_check = json_get_text(json_object_get(invocation->job, "result"), "failed_check", NULL);
    succeeded = succeeded && (!failed_check || fail(error, ERROR_INPUT, "%s", failed_check));
    json_decref(invocation->job);
    json_decref(invocation->plot);
    return succeeded;
}

bool command_analyse(const analysis *analysis, char **words, GError **error)
{
    const option *lists[ANALYSIS_OPTION_LISTS];
    analysis_option_lists(analysis, COMMAND_OPTIONS, lists);
    g_auto(arguments) typed = {0};
    if (!arguments_read(&typed, words, lists, error))
        return false;
    if (typed.wants_help) {
        g_autofree char *usage =
            g_strdup_printf("%s SOURCE%s [OPTION]...", analysis->name, analysis->max_sources > 1 ? "..." : "");
        g_autofree char *summary = g_strjoin("\n", analysis->summary, analysis->reading, NULL);
        arguments_print_help(usage, summary, lists);
        return true;
    }
    own_program_add_commands(typed.words, typed.given);
    if (typed.words->len == 0)
        return fail(error, ERROR_USAGE,
                    "%s needs a source: a bundled generator such as cave, a file, a folder or --command.",
                    analysis->name);
    json_auto_t *command_options = arguments_take(&typed, COMMAND_OPTIONS, error);
    analysis_option_lists(analysis, NULL, lists);
    json_auto_t *options =
        command_options && seed_file_expand(typed.given, error) && design_file_expand(typed.given, error)
            ? options_check(lists, typed.given, error)
            : NULL;
    return options && invocation_run(&(invocation){analysis, options, command_options, typed.words}, error);
}
