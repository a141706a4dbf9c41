#include "workers/compiler.h"

#include "base/assets.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/memory_file.h"
#include "workers/spawn.h"

#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { COMPILE_SECONDS = 30, MESSAGE_BYTES = 6000 };

/* The build compiles the bundled generators with the same command, which saves doing it at every start. */
static GBytes *precompiled(const bundle *files)
{
    if (files->files->len != 1 || json_get_flag(files->options, "checks_arrays"))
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
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_file_set_contents_full(path, size ? data : "", (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

static bool lay_out(const char *folder, const bundle *files, GError **error)
{
    for (guint i = 0; i < files->files->len; i++)
        if (!write_file(folder, bundle_file_at(files, i)->name, bundle_file_at(files, i)->bytes, error))
            return false;
    for (const asset *each = ASSETS; each->name; each++) {
        g_autoptr(GBytes) header = asset_bytes(each);
        if (asset_name_in(each, "include/") && !write_file(folder, asset_name_in(each, "include/"), header, error))
            return false;
    }
    return true;
}

static GStrv command_for(const char *folder, const bundle *files)
{
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_auto(GStrv) flags = g_strsplit(GENERATOR_COMMAND, " ", -1);
    g_strv_builder_add(command, folder);
    g_strv_builder_addv(command, (const char **)flags);
    g_strv_builder_add_many(command, "-isystem", ".", "-o", COMPILED_LIBRARY_NAME, NULL);
    if (json_get_flag(files->options, "checks_arrays"))
        g_strv_builder_add_many(command, "-fsanitize=bounds", "-fsanitize-undefined-trap-on-error", NULL);
    const char *main_file = json_get_text(files->options, "main", NULL);
    for (guint i = 0; i < files->files->len; i++) {
        const char *name = bundle_file_at(files, i)->name;
        /* A name must not be taken for an option. */
        g_autofree char *argument = g_strconcat(g_ascii_isalnum(*name) ? "" : "./", name, NULL);
        if (main_file ? g_str_equal(name, main_file) : g_str_has_suffix(name, ".c"))
            g_strv_builder_add(command, argument);
    }
    g_strv_builder_add(command, "-lm");
    return g_strv_builder_end(command);
}

/* Gives false if the compiler was still running at the deadline. */
static bool read_messages(subprocess *compiler)
{
    gint64 deadline = g_get_monotonic_time() + COMPILE_SECONDS * G_TIME_SPAN_SECOND;
    for (gint64 left; (left = deadline - g_get_monotonic_time()) > 0;
         g_string_truncate(compiler->unread, MESSAGE_BYTES))
        if (subprocess_exchange(compiler, (int)(left / G_TIME_SPAN_MILLISECOND) + 1) < 0)
            return true;
    return false;
}

static bool run_compiler(const char *folder, const bundle *files, GError **error)
{
    g_auto(subprocess) compiler = SUBPROCESS_INIT;
    g_auto(GStrv) command = command_for(folder, files);
    if (!spawn_confined(&compiler, command, error))
        return false;
    if (!read_messages(&compiler))
        return fail(error, ERROR_INPUT, "The compiler was stopped after %d seconds.", COMPILE_SECONDS);
    return g_spawn_check_wait_status(subprocess_end(&compiler), NULL) ||
           fail(error, ERROR_INPUT, "The generator does not compile:\n%s", g_strchomp(compiler.unread->str));
}

static GBytes *compile_in(const char *folder, const bundle *files, GError **error)
{
    g_autofree char *path = g_build_filename(folder, COMPILED_LIBRARY_NAME, NULL);
    char *library;
    gsize size;
    if (!lay_out(folder, files, error) || !run_compiler(folder, files, error) ||
        !g_file_get_contents(path, &library, &size, error))
        return NULL;
    return g_bytes_new_take(library, size);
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

static GBytes *compile(const bundle *files, GError **error)
{
    g_autofree char *made = g_dir_make_tmp("rangefinder-XXXXXX", error);
    if (!made)
        return NULL;
    g_autofree char *folder = g_canonicalize_filename(made, NULL);
    TEMP_FAILURE_RETRY(sem_wait(compiler_seats()));
    GBytes *library = compile_in(folder, files, error);
    sem_post(compiler_seats());
    folder_remove(folder);
    return library;
}

static bool is_written_in_c(const bundle *files)
{
    return bundle_find_ending(files, ".c") && g_str_equal(json_get_text(files->options, "kind", "c"), "c");
}

bundle *compiler_prepare(bundle *files, GError **error)
{
    if (!is_written_in_c(files) && files->members->len == 0)
        return bundle_ref(files);
    g_autoptr(bundle) prepared = bundle_copy(files);
    for (guint i = 0; i < prepared->members->len; i++) {
        bundle *member = compiler_prepare(prepared->members->pdata[i], error);
        if (!member)
            return NULL;
        bundle_unref(prepared->members->pdata[i]);
        prepared->members->pdata[i] = member;
    }
    if (is_written_in_c(files)) {
        g_autoptr(GBytes) library = precompiled(files);
        if (!library)
            library = compile(files, error);
        if (!library)
            return NULL;
        bundle_add_file(prepared, COMPILED_LIBRARY_NAME, library);
    }
    return bundle_seal(g_steal_pointer(&prepared));
}
