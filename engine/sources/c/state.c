#include "sources/c/state.h"

#include "base/json.h"

#include <dlfcn.h>
#include <gelf.h>
#include <link.h>
#include <string.h>

/* More than this would take milliseconds to compare, and as much memory again. */
enum { MOST_BYTES = 16 << 20 };

enum { QUICKLY_COMPARED_BYTES = 256 << 10 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

static Elf *open_elf(GBytes *compiled)
{
    elf_version(EV_CURRENT);
    return elf_memory((char *)g_bytes_get_data(compiled, NULL), g_bytes_get_size(compiled));
}

void c_state_capture(c_state *state, const c_library *library, GBytes *compiled)
{
    g_autoptr(Elf) file = open_elf(compiled);
    uintptr_t end = 0;
    GElf_Phdr segment;
    GElf_Phdr threads = {0};
    /* The start of the writable segment holds relocations, and is made read-only once they are filled in. */
    for (int i = 0; gelf_getphdr(file, i, &segment); i++)
        if (segment.p_type == PT_GNU_RELRO) {
            state->start = MAX(state->start, segment.p_vaddr + segment.p_memsz);
        } else if (segment.p_type == PT_TLS) {
            threads = segment;
        } else if (segment.p_type == PT_LOAD && segment.p_flags & PF_W) {
            state->start = MAX(state->start, segment.p_vaddr);
            end = segment.p_vaddr + segment.p_memsz;
        }
    struct link_map *loaded;
    /* What a constructor allocated is not in the copy, and may be changed or freed later. */
    if (end <= state->start || (end - state->start > MOST_BYTES && !state->restarts) || state->heap.count > 0 ||
        dlinfo(library->handle, RTLD_DI_LINKMAP, (void *)&loaded) != 0)
        return;
    state->compiled = compiled;
    state->size = end - state->start;
    state->live = (char *)(loaded->l_addr + state->start); /* NOLINT(performance-no-int-to-ptr) */
    state->initial = g_memdup2(state->live, state->size);
    state->handle = library->handle;
    state->thread_image = state->live - state->start + threads.p_vaddr;
    state->thread_image_size = threads.p_filesz;
    state->thread_size = threads.p_memsz;
}

void c_state_keep(c_state *state, const void *variable, size_t size)
{
    size_t offset = (uintptr_t)variable - (uintptr_t)state->live;
    if (offset < state->size)
        memcpy(state->initial + offset, variable, size);
}

/* For g_free. A static inside a function is numbered in C: count.0. In C++ it is the last of the names in a mangled
 * one: _ZZ8generateP9rf_sampleE5count. NULL for the C++ library's own. */
static char *name_as_written(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "_Z"))
        return g_strndup(symbol, strcspn(symbol, "."));
    if (g_regex_match_simple("^_Z(G|[ZNKL]*(S[a-z]|\\d+_))", symbol, 0, 0))
        return NULL;
    char *last = NULL;
    for (char *at = (char *)symbol; *(at += strcspn(at, "123456789"));) {
        size_t length = g_ascii_strtoull(at, &at, 10);
        length = strnlen(at, length);
        if (length > 0 && !g_str_has_prefix(at, "cxx11")) {
            g_free(last);
            last = g_strndup(at, length);
        }
        at += length;
    }
    return last;
}

static void name_changed_variables(const c_state *state, const char *before, json_t *names)
{
    g_autoptr(Elf) file = open_elf(state->compiled);
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file, section)) && gelf_getshdr(section, &header);)
        for (int i = 0; header.sh_type == SHT_SYMTAB && gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
            size_t offset = symbol.st_value - state->start;
            const char *name = elf_strptr(file, header.sh_link, symbol.st_name);
            if (!name || offset >= state->size || symbol.st_size > state->size - offset ||
                memcmp(state->live + offset, before + offset, symbol.st_size) == 0)
                continue;
            g_autofree char *as_written = name_as_written(name);
            if (as_written)
                json_array_append_new(names, json_text(as_written));
        }
}

bool c_state_restore(c_state *state, json_t *names)
{
    if (!state->initial)
        return false;
    c_heap_free_all(&state->heap);
    if (memcmp(state->live, state->initial, state->size) == 0)
        return state->size > QUICKLY_COMPARED_BYTES;
    if (names)
        name_changed_variables(state, state->initial, names);
    memcpy(state->live, state->initial, state->size);
    return true;
}

void c_state_reset(c_state *state)
{
    c_heap_free_all(&state->heap);
    memcpy(state->live, state->initial, state->size);
    char *threads = NULL;
    if (state->thread_size > 0 && dlinfo(state->handle, RTLD_DI_TLS_DATA, (void *)&threads) == 0 && threads)
        memset(mempcpy(threads, state->thread_image, state->thread_image_size), 0,
               state->thread_size - state->thread_image_size);
}

void c_state_note_constructed(c_state *state)
{
    state->constructed = state->constructed ?: g_malloc(state->size);
    memcpy(state->constructed, state->live, state->size);
}

void c_state_name_changes(const c_state *state, json_t *names)
{
    name_changed_variables(state, state->constructed, names);
}
