#include "api/sources/held_uploads.h"

#include "api/operations.h"
#include "api/sources/sources.h"
#include "api/sources/uploads.h"
#include "base/error.h"
#include "model/mix_file.h"

#include <string.h>

enum { MOST_FOR_ONE_PERSON = 4, IDLE_SECONDS = 3600 };
static const size_t MOST_HELD_BYTES = (size_t)1 << 30;

typedef struct held_upload {
    char *id;
    gint64 person, workspace, used_at;
    size_t bytes;
    bundle *files;  /* unsealed */
    bundle *source; /* ready to open */
} held_upload;

static GMutex held_lock;
static GQueue held; /* the last used first */

static void drop(GList *link)
{
    g_autofree held_upload *upload = link->data;
    g_queue_delete_link(&held, link);
    g_free(upload->id);
    bundle_unref(upload->files);
    bundle_unref(upload->source);
}

/* With the lock held. The longest unused go first. */
static void drop_excess(gint64 person)
{
    size_t bytes = 0;
    int own = 0;
    for (GList *each = held.head, *next; each; each = next) {
        const held_upload *upload = each->data;
        next = each->next;
        bytes += upload->bytes;
        bool is_one_too_many = upload->person == person && ++own > MOST_FOR_ONE_PERSON;
        if (is_one_too_many || (bytes > MOST_HELD_BYTES && each != held.head) ||
            g_get_monotonic_time() - upload->used_at > (gint64)IDLE_SECONDS * G_USEC_PER_SEC) {
            bytes -= upload->bytes;
            drop(each);
        }
    }
}

/* With the lock held. */
static held_upload *use(const request *request, const char *id)
{
    drop_excess(0);
    for (GList *each = held.head; each; each = each->next) {
        held_upload *upload = each->data;
        if (request->caller.is_guest || upload->person != request->caller.person ||
            upload->workspace != request->caller.workspace || !g_str_equal(upload->id, id))
            continue;
        upload->used_at = g_get_monotonic_time();
        g_queue_unlink(&held, each);
        g_queue_push_head_link(&held, each);
        return upload;
    }
    return NULL;
}

bundle *held_upload_files(const request *request, const char *id)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&held_lock);
    const held_upload *upload = use(request, id);
    return upload ? bundle_copy(upload->files) : NULL;
}

named_bundle *held_upload_resolve(const request *request, const char *reference)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&held_lock);
    drop_excess(0);
    const held_upload *upload =
        g_str_has_prefix(reference, UPLOAD_PREFIX) ? use(request, reference + strlen(UPLOAD_PREFIX)) : NULL;
    return upload ? named_bundle_new(reference, 0, upload->source) : NULL;
}

static json_t *hold_upload(request *request, GError **error)
{
    g_autoptr(bundle) files = upload_read(request, error);
    if (!files)
        return NULL;
    g_autoptr(bundle) source = bundle_copy(files);
    mix_file_resolve(source, sources_resolve_member, request, NULL);
    held_upload upload = {g_uuid_string_random(),
                          request->caller.person,
                          request->caller.workspace,
                          g_get_monotonic_time(),
                          2 * request->body_size,
                          bundle_ref(files),
                          bundle_that_asks(bundle_seal(source))};
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&held_lock);
    json_t *reply = json_pack("{s:s, s:s+}", "id", upload.id, "source", UPLOAD_PREFIX, upload.id);
    g_queue_push_head(&held, g_memdup2(&upload, sizeof upload));
    drop_excess(upload.person);
    return reply;
}

static const option HOLD_OPTIONS[] = {
    {"files", OPTION_LIST, "[{name, text}] or [{name, base64}], or the files of a form.", .max = BUNDLE_MAX_FILES},
    {NULL},
};

const operation HOLD_UPLOAD = {"Hold files for a while, to try them as a source before they are saved.",
                               hold_upload,
                               HOLD_OPTIONS,
                               .stores = true,
                               .most_body_bytes = MAX_UPLOAD_BYTES,
                               .takes_form = true};

static json_t *drop_upload(request *request, GError **error)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&held_lock);
    if (!use(request, request->name))
        return fail_null(error, ERROR_NOT_FOUND, "There is no such upload.");
    drop(held.head);
    return json_object();
}

const operation DROP_UPLOAD = {"Forget files that are held.", drop_upload};
