/* It looks at the files' times instead of asking for events, because that also works for editors that save by renaming,
 * and on the network and WSL drives where events never come. */
#include "library/watcher.h"

#include "base/error.h"
#include "base/names.h"
#include "library/disk.h"
#include "library/library.h"
#include "library/served_sources.h"
#include "programs/command.h"
#include "programs/local_program.h"
#include "store/bounds.h"
#include "store/people.h"

#include <sys/stat.h>

/* Looking at a large folder takes a while, so the pause grows to keep that a small share of the time. */
enum { PAUSE_MILLISECONDS = 150, PAUSES_PER_LOOK = 50 };

typedef struct watcher {
    const services *services;
    GPtrArray *roots;
    GHashTable *stamps;   /* path -> its files' names, sizes and times, hashed */
    GHashTable *owners;   /* source's name -> path */
    GHashTable *commands; /* path -> local_program */
} watcher;

static char *stamp_of(const char *path)
{
    /* A mix is small, and changes when its members do. */
    g_autoptr(bundle) mix = name_has_ending(path, ".mix") ? disk_load(path, NULL) : NULL;
    if (mix)
        return g_strdup(mix->hash.text);
    g_autoptr(GPtrArray) files = disk_list(path, NULL);
    g_autoptr(GString) facts = g_string_new("");
    g_autoptr(row_maker) command = name_has_ending(path, COMMAND_ENDING) ? command_from_file(path, 0, NULL) : NULL;
    g_autofree char *fingerprint = command ? command_fingerprint(command) : NULL;
    g_string_append(facts, fingerprint ?: "");
    struct stat status;
    for (guint i = 0; files && i < files->len; i++)
        if (stat(files->pdata[i], &status) == 0)
            g_string_append_printf(facts, "%s %ld %ld.%ld\n", (char *)files->pdata[i], status.st_size,
                                   status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    return g_strdup(digest_of_text(facts->str).text);
}

static bundle *start_command(watcher *watcher, const char *path, const char *name, GError **error)
{
    bundle *files = NULL;
    row_maker *command = command_from_file(path, COMMAND_USUAL_TIMEOUT, error);
    local_program *started =
        command ? local_program_start(watcher->services->scheduler, command, name, &files, error) : NULL;
    if (started)
        g_hash_table_insert(watcher->commands, g_strdup(path), started);
    else
        g_hash_table_remove(watcher->commands, path);
    if (command && !started)
        g_prefix_error(error, "%s: ", path);
    return files;
}

/* A command whose file has gone is no longer one that the user has named. */
static gboolean forget_if_gone(void *path, void *program, void *stamps)
{
    return !g_file_test(path, G_FILE_TEST_EXISTS) && g_hash_table_remove(stamps, path);
}

static bool save_if_changed(watcher *watcher, const char *path, GError **error)
{
    g_autofree char *stamp = stamp_of(path);
    if (g_strcmp0(stamp, g_hash_table_lookup(watcher->stamps, path)) == 0)
        return true;
    g_hash_table_insert(watcher->stamps, g_strdup(path), g_steal_pointer(&stamp));
    g_autofree char *name = disk_name(path);
    const char *owner = g_hash_table_lookup(watcher->owners, name);
    if (owner && !g_str_equal(owner, path))
        return fail(error, ERROR_INPUT, "%s and %s would both be called \"%s\". Rename one.", owner, path, name);
    g_hash_table_insert(watcher->owners, g_strdup(name), g_strdup(path));
    g_autoptr(bundle) loaded =
        name_has_ending(path, COMMAND_ENDING) ? start_command(watcher, path, name, error) : disk_load(path, error);
    g_autoptr(bundle) files = loaded ? bounds_apply(watcher->services->store, OWNERS_WORKSPACE, name, loaded) : NULL;
    json_auto_t *saved =
        files ? library_save(watcher->services, OWNERS_WORKSPACE, OWNER, name, files, NULL, error) : NULL;
    return saved != NULL;
}

static void look(watcher *watcher)
{
    g_hash_table_foreach_remove(watcher->commands, forget_if_gone, watcher->stamps);
    for (guint i = 0; i < watcher->roots->len; i++) {
        g_autoptr(GPtrArray) sources = served_sources_in(watcher->roots->pdata[i]);
        for (guint j = 0; j < sources->len; j++) {
            g_autoptr(GError) error = NULL;
            if (!save_if_changed(watcher, sources->pdata[j], &error))
                g_message("%s", error->message);
        }
    }
}

static void *keep_looking(void *watcher)
{
    for (;;) {
        gint64 began = g_get_monotonic_time();
        look(watcher);
        gint64 spent = g_get_monotonic_time() - began;
        g_usleep((gulong)CLAMP(spent * PAUSES_PER_LOOK, PAUSE_MILLISECONDS * G_TIME_SPAN_MILLISECOND,
                               MAX(spent, G_TIME_SPAN_SECOND)));
    }
    return NULL;
}

bool watcher_start(const services *services, const GPtrArray *paths, GError **error)
{
    for (guint i = 0; i < paths->len; i++)
        if (!g_file_test(paths->pdata[i], G_FILE_TEST_EXISTS))
            return fail(error, ERROR_INPUT, "There is no file or folder %s.", (char *)paths->pdata[i]);
    if (paths->len == 0)
        return true;
    watcher *started = g_new(watcher, 1);
    *started = (watcher){services, g_ptr_array_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)local_program_stop)};
    for (guint i = 0; i < paths->len; i++)
        g_ptr_array_add(started->roots, g_canonicalize_filename(paths->pdata[i], NULL));
    look(started);
    g_thread_unref(g_thread_new("watcher", keep_looking, started));
    return true;
}
