#include "workers/compiler.h"

#include "base/assets.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/memory_file.h"
#include "model/exposure.h"
#include "workers/c_constants.h"
#include "workers/spawn.h"

#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { SECONDS_FOR_C = 30, SECONDS_FOR_CPP = 120, MESSAGE_BYTES = 6000, MOST_READ_BYTES = 1 << 20, MOST_TRIALS = 24 };

/* The C++ library is linked in, so that its state, memory, files and clocks are the generator's own. */
static const char FOR_CPP[] =
    "-fno-gnu-unique -l:libstdc++.a -shared-libgcc -Wl,--exclude-libs,ALL,--gc-sections "
    "-Wl,--wrap=abort,--wrap=__cxa_thread_atexit,--wrap=_ZNSt8ios_base15sync_with_stdioEb "
    "-Wl,--wrap=_ZNSt13random_device9_M_getvalEv,--wrap=_ZNSt6chrono3_V212system_clock3nowEv "
    "-Wl,--wrap=_ZNSt6chrono3_V212steady_clock3nowEv,--wrap=__cxa_atexit "
    "-Wl,--wrap=_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE";

/* Code that has a build of its own is not held to more than that asks of it, which is seldom an optimised one. */
static const char FOR_PROJECTS[] = "-w -fcommon -fwrapv -fno-strict-aliasing -fno-aggressive-loop-optimizations";

static const char FOR_PROGRAMS[] =
    "-Wl,--wrap=exit,--wrap=_exit,--wrap=_Exit,--wrap=getenv,--wrap=write,--wrap=__cxa_atexit";

/* What the generator never reaches is dropped, and with it the game's need of a library. */
static const char FOR_PARTS_OF_GAMES[] = "-fvisibility=hidden -ffunction-sections -Wl,--gc-sections";

static const char FOR_TRIALS[] = "-fsyntax-only -w -fmax-errors=0 -fno-diagnostics-show-caret";

typedef struct build {
    const bundle *files;
    const c_project *project;
    const char *folder;
    GArray *constants; /* NULL unless some are to be variables */
    GString *messages; /* of the last run of the compiler */
    bool is_old_cpp;
} build;

/* The build compiles the bundled generators with the same command, which saves doing it at every start. */
static GBytes *precompiled(const bundle *files)
{
    if (files->files->len != 1 || json_get_flag(files->options, "checks_arrays") || exposure_needs_constants(files))
        return NULL;
    const bundle_file *file = bundle_file_at(files, 0);
    g_autofree char *source_name = g_strconcat("generators/", file->name, NULL);
    g_autofree char *library_name = g_strconcat("programs/", file->name, ".so", NULL);
    if (!asset_find(source_name) || !asset_find(library_name))
        return NULL;
    g_autoptr(GBytes) bundled = asset_bytes(asset_find(source_name));
    return g_bytes_equal(bundled, file->bytes) ? asset_bytes(asset_find(library_name)) : NULL;
}

static bool write_file(const char *folder, const char *name, GBytes *bytes, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    g_autofree char *inside = g_strconcat(folder, "/", NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_str_has_prefix(path, inside))
        return fail(error, ERROR_INPUT, "The file name \"%s\" leads outside the generator's folder.", name);
    g_mkdir_with_parents(parent, 0700);
    /* GLib would write over an older file without cutting it short. */
    unlink(path);
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_file_set_contents_full(path, size ? data : "", (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool write_files(const char *folder, const bundle *files, GError **error)
{
    for (guint i = 0; i < files->files->len; i++)
        if (!write_file(folder, bundle_file_at(files, i)->name, bundle_file_at(files, i)->bytes, error))
            return false;
    return true;
}

static bool write_own_headers(const char *folder, GError **error)
{
    for (const asset *each = ASSETS; each->name; each++) {
        g_autoptr(GBytes) header = asset_bytes(each);
        if (asset_name_in(each, "include/") && !write_file(folder, asset_name_in(each, "include/"), header, error))
            return false;
    }
    return true;
}

static void add_words(GStrvBuilder *command, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_strv_builder_addv(command, (const char **)words);
}

static GStrv command_for(const build *build, bool is_trial)
{
    const c_project *project = build->project;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, build->folder);
    add_words(command, GENERATOR_COMMAND " -isystem . -o " COMPILED_LIBRARY_NAME);
    for (guint i = 0; i < project->include_folders->len; i++)
        g_strv_builder_add_many(command, "-idirafter", project->include_folders->pdata[i], NULL);
    if (json_get_flag(build->files->options, "checks_arrays"))
        add_words(command, "-fsanitize=bounds -fsanitize-undefined-trap-on-error");
    if (build->constants)
        add_words(command, "-include " C_CONSTANTS_HEADER);
    for (guint i = 0; i < project->sources->len; i++) {
        const char *name = ((c_outline *)project->sources->pdata[i])->file->name;
        /* A name must not be taken for an option. */
        g_autofree char *argument = g_strconcat(g_ascii_isalnum(*name) ? "" : "./", name, NULL);
        g_strv_builder_add(command, argument);
    }
    if (project->has_cpp) {
        add_words(command, build->is_old_cpp ? "-std=gnu++11" : "-std=gnu++20");
        add_words(command, FOR_CPP);
    }
    if (c_project_is_program(project) || project->sources->len > 1)
        add_words(command, FOR_PROJECTS);
    if (c_project_is_program(project))
        add_words(command, FOR_PROGRAMS);
    else if (project->sources->len > 1)
        add_words(command, FOR_PARTS_OF_GAMES);
    add_words(command, is_trial ? FOR_TRIALS : "-lm");
    return g_strv_builder_end(command);
}

/* Gives false if the compiler was still running at the deadline. */
static bool read_messages(subprocess *compiler, int seconds)
{
    gint64 deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
    for (gint64 left; (left = deadline - g_get_monotonic_time()) > 0;
         g_string_truncate(compiler->unread, MOST_READ_BYTES))
        if (subprocess_exchange(compiler, (int)(left / G_TIME_SPAN_MILLISECOND) + 1) < 0)
            return true;
    return false;
}

static bool explain_messages(const char *all, GError **error)
{
    /* One command serves both languages, and each remarks on the other's options. */
    g_autoptr(GRegex) on_options = g_regex_new("^cc1\\w*: warning: .*\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *messages = g_regex_replace_literal(on_options, all, -1, 0, "", 0, NULL);
    g_auto(GStrv) missing = g_regex_split_simple("fatal error: (.+): No such file", messages, G_REGEX_RAW, 0);
    if (g_strv_length(missing) > 1)
        return fail(error, ERROR_INPUT,
                    "The generator does not compile, as %s is neither among its files nor installed. If that is a "
                    "library's, build the program yourself and run it with --command.\n%.*s",
                    missing[1], MESSAGE_BYTES, g_strchomp(messages));
    return fail(error, ERROR_INPUT, "The generator does not compile:\n%.*s", MESSAGE_BYTES, g_strchomp(messages));
}

static bool run_compiler(const build *build, bool is_trial, GError **error)
{
    g_autoptr(bundle) changed = build->constants ? c_constants_rewrite(build->project, build->constants) : bundle_new();
    g_auto(subprocess) compiler = SUBPROCESS_INIT;
    g_auto(GStrv) command = command_for(build, is_trial);
    int seconds = build->project->has_cpp ? SECONDS_FOR_CPP : SECONDS_FOR_C;
    g_string_truncate(build->messages, 0);
    if (!write_files(build->folder, changed, error) || !spawn_confined(&compiler, command, error))
        return false;
    if (!read_messages(&compiler, seconds))
        return fail(error, ERROR_INPUT, "The compiler was stopped after %d seconds.", seconds);
    g_string_assign(build->messages, compiler.unread->str);
    return g_spawn_check_wait_status(subprocess_end(&compiler), NULL) || explain_messages(build->messages->str, error);
}

static void leave_out(c_constant *constant)
{
    constant->is_variable = false;
    constant->left_out = "compile_time";
}

/* For errors that point at no constant: keeps those of `doubtful` that compile, by bisection. */
static void keep_those_that_compile(const build *build, c_constant **doubtful, guint count, int *trials)
{
    for (guint i = 0; i < count; i++)
        doubtful[i]->is_variable = true;
    if (count == 0 || (++*trials <= MOST_TRIALS && run_compiler(build, true, NULL)))
        return;
    for (guint i = 0; i < count; i++)
        doubtful[i]->is_variable = false;
    if (count == 1) {
        leave_out(doubtful[0]);
        return;
    }
    keep_those_that_compile(build, doubtful, count / 2, trials);
    keep_those_that_compile(build, doubtful + count / 2, count - count / 2, trials);
}

/* Only the compiler knows which constants it needs, as for the size of an array or a `case`. */
static bool compile_with_variables(const build *build, GError **error)
{
    if (!json_get_flag(build->files->options, "lists_constants") && run_compiler(build, false, NULL))
        return true;
    int trials = 0;
    while (!run_compiler(build, true, NULL)) {
        if (build->messages->len == 0)
            break;
        if (++trials < MOST_TRIALS && c_constants_blame(build->project, build->constants, build->messages->str))
            continue;
        g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
        for (guint i = 0; i < build->constants->len; i++) {
            c_constant *each = &g_array_index(build->constants, c_constant, i);
            if (each->is_variable)
                g_ptr_array_add(doubtful, each);
            each->is_variable = false;
        }
        if (!run_compiler(build, true, error))
            return false;
        keep_those_that_compile(build, (c_constant **)doubtful->pdata, doubtful->len, &trials);
        break;
    }
    return run_compiler(build, false, error);
}

/* Code for C++11 may use what was since removed, or define what was since added. The errors are the newer standard's.
 */
static bool compile_in_some_standard(build *build, GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (build->constants ? compile_with_variables(build, &problem) : run_compiler(build, false, &problem))
        return true;
    build->is_old_cpp = build->project->has_cpp && build->messages->len > 0;
    if (build->is_old_cpp &&
        (build->constants ? compile_with_variables(build, NULL) : run_compiler(build, false, NULL)))
        return true;
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

/* NULL if none is wanted. Those that nobody asks for stay as they are, and as fast. */
static GArray *choose_constants(const bundle *files, const c_project *project)
{
    if (!exposure_needs_constants(files))
        return NULL;
    GArray *constants = c_constants_find(project);
    for (guint i = 0; i < constants->len; i++) {
        c_constant *each = &g_array_index(constants, c_constant, i);
        each->is_variable = g_strcmp0(each->left_out, "compile_time") != 0 &&
                            (exposure_wants(files, each->name->text) || exposure_wants(files, each->long_name));
    }
    return constants;
}

/* What the worker must know of the build goes into the option "compiled". */
static GBytes *compile_project(const char *folder, const bundle *files, const c_project *project, json_t *options,
                               GError **error)
{
    if (!write_files(folder, files, error) || !write_own_headers(folder, error))
        return NULL;
    g_autoptr(GArray) constants = choose_constants(files, project);
    g_autoptr(GString) messages = g_string_new("");
    build build = {files, project, folder, constants, messages};
    g_autofree char *path = g_build_filename(folder, COMPILED_LIBRARY_NAME, NULL);
    char *library;
    gsize size;
    if (!compile_in_some_standard(&build, error) || !g_file_get_contents(path, &library, &size, error))
        return NULL;
    const c_outline *entry = project->entry;
    json_object_set_new(options, "compiled",
                        json_pack("{s:s, s:b, s:b, s:b, s:o*}", "entry", entry ? entry->file->name : "", "has_cpp",
                                  project->has_cpp, "is_program", c_project_is_program(project), "has_void_main",
                                  entry && entry->has_void_main, "constants",
                                  constants ? c_constants_to_json(constants) : NULL));
    return g_bytes_new_take(library, size);
}

/* A program's folder may hold a draft that its own build leaves out. Then it is tried as its main file alone would be.
 */
static GBytes *compile_in(const char *folder, const bundle *files, json_t *options, GError **error)
{
    g_autoptr(c_project) whole = c_project_of(files, error);
    if (!whole)
        return NULL;
    g_autoptr(bundle) from_main = bundle_copy(files);
    if (whole->entry)
        json_object_set_new(from_main->options, "main", json_string(whole->entry->file->name));
    g_autoptr(c_project) needed = c_project_is_program(whole) ? c_project_of(from_main, NULL) : NULL;
    bool has_spare_files = needed && needed->sources->len < whole->sources->len;
    GBytes *library = compile_project(folder, files, whole, options, has_spare_files ? NULL : error);
    return library || !has_spare_files ? library : compile_project(folder, files, needed, options, error);
}

/* A class that saves all at once gets a compiler a core, not a compiler each. */
static sem_t *compiler_seats(void)
{
    static sem_t seats;
    static gsize ready;
    if (g_once_init_enter(&ready)) {
        sem_init(&seats, 0, g_get_num_processors());
        g_once_init_leave(&ready, 1);
    }
    return &seats;
}

static GBytes *compile(const bundle *files, json_t *options, GError **error)
{
    g_autofree char *made = g_dir_make_tmp("rangefinder-XXXXXX", error);
    if (!made)
        return NULL;
    g_autofree char *folder = g_canonicalize_filename(made, NULL);
    TEMP_FAILURE_RETRY(sem_wait(compiler_seats()));
    GBytes *library = compile_in(folder, files, options, error);
    sem_post(compiler_seats());
    folder_remove(folder);
    return library;
}

bundle *compiler_prepare(bundle *files, GError **error)
{
    bool is_compiled = c_project_claims(files);
    if (!is_compiled && files->members->len == 0)
        return bundle_ref(files);
    g_autoptr(bundle) prepared = bundle_copy(files);
    for (guint i = 0; i < prepared->members->len; i++) {
        bundle *member = compiler_prepare(prepared->members->pdata[i], error);
        if (!member)
            return NULL;
        bundle_unref(prepared->members->pdata[i]);
        prepared->members->pdata[i] = member;
    }
    if (is_compiled) {
        json_object_del(prepared->options, "compiled");
        g_autoptr(GBytes) library = precompiled(files);
        if (!library)
            library = compile(files, prepared->options, error);
        if (!library)
            return NULL;
        bundle_add_file(prepared, COMPILED_LIBRARY_NAME, library);
    }
    return bundle_seal(g_steal_pointer(&prepared));
}
