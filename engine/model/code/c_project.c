#include "model/code/c_project.h"

#include "base/error.h"
#include "model/code/paths.h"

#include <string.h>

typedef struct search {
    c_project *project;
    GHashTable *by_base_name; /* a file's name without its folder -> GPtrArray of outlines */
    GHashTable *used, *included;
    GHashTable *declared, *namespaces, *defined;
} search;

static size_t shared_length(const char *one, const char *other)
{
    size_t length = 0;
    while (one[length] && one[length] == other[length])
        length++;
    return length;
}

/* Beside the file that includes it, or else the nearest whose path ends so. */
static c_outline *find_header(const search *search, const c_outline *from, const char *written)
{
    g_autofree char *beside = path_beside(from->file->name, written);
    g_autofree char *base_name = g_path_get_basename(written);
    g_autofree char *ending = g_strconcat("/", written, NULL);
    const GPtrArray *namesakes = g_hash_table_lookup(search->by_base_name, base_name);
    c_outline *nearest = NULL;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        c_outline *each = namesakes->pdata[i];
        const char *name = each->file->name;
        if (g_strcmp0(name, beside) == 0)
            return each;
        if ((g_str_equal(name, written) || g_str_has_suffix(name, ending)) &&
            (!nearest || shared_length(name, from->file->name) > shared_length(nearest->file->name, from->file->name)))
            nearest = each;
    }
    GPtrArray *folders = search->project->include_folders;
    g_autofree char *folder =
        nearest ? g_strdup_printf("./%.*s", (int)(strlen(nearest->file->name) - strlen(written)), nearest->file->name)
                : NULL;
    if (folder && !g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, NULL))
        g_ptr_array_add(folders, g_steal_pointer(&folder));
    return nearest;
}

/* For g_free. */
static char *full_name(const search *search, const c_definition *definition)
{
    bool is_plain = g_hash_table_contains(search->namespaces, definition->qualifier);
    return g_strconcat(is_plain ? "" : definition->qualifier, "::", definition->name, NULL);
}

static void use(search *search, const c_outline *first)
{
    GPtrArray *used = search->project->used;
    guint next = used->len;
    if (g_hash_table_add(search->used, (void *)first))
        g_ptr_array_add(used, (void *)first);
    for (; next < used->len; next++) {
        const c_outline *outline = used->pdata[next];
        for (guint i = 0; i < outline->declared->len; i++)
            g_hash_table_add(search->declared, outline->declared->pdata[i]);
        for (guint i = 0; i < outline->namespaces->len; i++)
            g_hash_table_add(search->namespaces, outline->namespaces->pdata[i]);
        for (guint i = 0; i < outline->definitions->len; i++)
            g_hash_table_add(search->defined, full_name(search, &g_array_index(outline->definitions, c_definition, i)));
        for (guint i = 0; i < outline->includes->len; i++) {
            c_outline *header = find_header(search, outline, outline->includes->pdata[i]);
            if (header && header != outline)
                g_hash_table_add(search->included, header);
            if (header && g_hash_table_add(search->used, header))
                g_ptr_array_add(used, header);
        }
    }
}

static bool defines_what_is_missing(const search *search, const c_outline *outline)
{
    for (guint i = 0; i < outline->definitions->len; i++) {
        const c_definition *each = &g_array_index(outline->definitions, c_definition, i);
        g_autofree char *name = full_name(search, each);
        if (g_hash_table_contains(search->declared, *name == ':' ? each->name : name) &&
            !g_hash_table_contains(search->defined, name))
            return true;
    }
    return false;
}

/* As a linker takes members from a library. Of several copies of a file, the one beside its header is taken, and a file
 * with a `main` of its own only if no other will do. */
static const c_outline *next_needed(const search *search)
{
    const c_project *project = search->project;
    const c_outline *best = NULL;
    size_t best_rank = 0;
    for (guint i = 0; i < project->outlines->len; i++) {
        const c_outline *each = project->outlines->pdata[i];
        if (!name_is_c_source(each->file->name) || g_hash_table_contains(search->used, each) || each->has_generator ||
            (each->has_main && g_hash_table_contains(search->defined, "::main")) ||
            !defines_what_is_missing(search, each))
            continue;
        size_t rank = 0;
        for (guint j = 0; j < project->used->len; j++)
            rank = MAX(rank, shared_length(each->file->name, ((c_outline *)project->used->pdata[j])->file->name));
        rank += each->has_main ? 1 : G_MAXUINT16;
        if (rank > best_rank) {
            best = each;
            best_rank = rank;
        }
    }
    return best;
}

/* Those nearest the top, among the files with RF_GENERATOR or else among those with `main`. */
static GPtrArray *find_entries(const c_project *project, bool *has_other_programs)
{
    GPtrArray *entries = g_ptr_array_new();
    int best = G_MAXINT;
    int count = 0;
    for (guint i = 0; i < project->outlines->len; i++) {
        c_outline *each = project->outlines->pdata[i];
        if (!name_is_c_source(each->file->name) || !(each->has_generator || each->has_main))
            continue;
        count++;
        int rank = path_depth(each->file->name) + (each->has_generator ? 0 : G_MAXUINT16);
        if (rank < best)
            g_ptr_array_set_size(entries, 0);
        if (rank <= best)
            g_ptr_array_add(entries, each);
        best = MIN(best, rank);
    }
    *has_other_programs = count > 1;
    return entries;
}

static bool refuse_several(const GPtrArray *entries, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++)
        g_ptr_array_add(names, ((c_outline *)entries->pdata[i])->file->name);
    g_autofree char *listed = paths_in_words(names);
    return fail(error, ERROR_INPUT,
                "Several files have %s: %s. Name one of them in place of the folder, and it brings what it needs. Or "
                "build the program yourself, and run it with --command.",
                ((c_outline *)entries->pdata[0])->has_generator ? "an RF_GENERATOR" : "a main()", listed);
}

static bool choose_files(search *search, const char *named, GError **error)
{
    c_project *project = search->project;
    bool is_selective;
    g_autoptr(GPtrArray) entries = find_entries(project, &is_selective);
    const c_outline *chosen = NULL;
    for (guint i = 0; named && i < project->outlines->len; i++)
        if (g_str_equal(((c_outline *)project->outlines->pdata[i])->file->name, named))
            chosen = project->outlines->pdata[i];
    if (!chosen && entries->len > 1)
        return refuse_several(entries, error);
    project->entry = chosen ?: entries->len > 0 ? entries->pdata[0] : NULL;
    is_selective |= chosen != NULL;
    if (is_selective)
        use(search, project->entry);
    for (guint i = 0; !chosen && i < project->outlines->len; i++) {
        const c_outline *each = project->outlines->pdata[i];
        if (name_is_c_source(each->file->name) && (!is_selective || (each->has_annotations && !each->has_generator)))
            use(search, each);
    }
    for (const c_outline *needed; is_selective && (needed = next_needed(search));)
        use(search, needed);
    for (guint i = 0; i < project->used->len; i++) {
        c_outline *each = project->used->pdata[i];
        if (!name_is_c_source(each->file->name) || g_hash_table_contains(search->included, each))
            continue;
        g_ptr_array_add(project->sources, each);
        project->has_cpp |= name_is_cpp(each->file->name);
    }
    return true;
}

c_project *c_project_of(const bundle *files, GError **error)
{
    g_autoptr(c_project) project = g_new(c_project, 1);
    *project = (c_project){g_ptr_array_new_with_free_func((GDestroyNotify)c_outline_free), g_ptr_array_new(),
                           g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) by_base_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        if (!name_is_c_code(file->name))
            continue;
        c_outline *outline = c_outline_of(file);
        g_ptr_array_add(project->outlines, outline);
        g_autofree char *base_name = g_path_get_basename(file->name);
        if (!g_hash_table_contains(by_base_name, base_name))
            g_hash_table_insert(by_base_name, g_strdup(base_name), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_base_name, base_name), outline);
    }
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) included = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) namespaces = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search search = {project, by_base_name, used, included, declared, namespaces, defined};
    return choose_files(&search, json_get_text(files->options, "main", NULL), error) ? g_steal_pointer(&project) : NULL;
}

bool c_project_is_program(const c_project *project)
{
    bool has_main = false;
    for (guint i = 0; i < project->used->len; i++) {
        const c_outline *each = project->used->pdata[i];
        if (each->has_generator && !g_str_has_suffix(each->file->name, "rangefinder.h"))
            return false;
        has_main |= each->has_main || each->has_optional_main;
    }
    return has_main;
}

/* A folder of levels may hold a stray file of C++. */
bool c_project_claims(const bundle *files)
{
    if (!g_str_equal(json_get_text(files->options, "kind", "c"), "c"))
        return false;
    if (bundle_find_ending(files, ".c"))
        return true;
    bool is_all_code = true;
    bool has_cpp = false;
    for (guint i = 0; i < files->files->len; i++) {
        const bundle_file *file = bundle_file_at(files, i);
        g_autoptr(c_outline) outline = name_is_cpp(file->name) ? c_outline_of(file) : NULL;
        if (outline && (outline->has_main || outline->has_optional_main || outline->has_generator))
            return true;
        has_cpp |= outline != NULL;
        is_all_code &= name_is_c_code(file->name);
    }
    return has_cpp && is_all_code;
}

void c_project_free(c_project *project)
{
    g_ptr_array_unref(project->used);
    g_ptr_array_unref(project->sources);
    g_ptr_array_unref(project->include_folders);
    g_ptr_array_unref(project->outlines);
    g_free(project);
}
