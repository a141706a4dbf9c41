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
    /* The start of the writable segment holds relocations, and is made read-only once they are filled in. */
    for (int i = 0; gelf_getphdr(file, i, &segment); i++)
        if (segment.p_type == PT_GNU_RELRO) {
            state->start = MAX(state->start, segment.p_vaddr + segment.p_memsz);
        } else if (segment.p_type == PT_LOAD && segment.p_flags & PF_W) {
            state->start = MAX(state->start, segment.p_vaddr);
            end = segment.p_vaddr + segment.p_memsz;
        }
    struct link_map *loaded;
    /* What a constructor allocated is not in the copy, and may be changed or freed later. */
    if (end <= state->start || end - state->start > MOST_BYTES || state->heap.count > 0 ||
        dlinfo(library->handle, RTLD_DI_LINKMAP, (void *)&loaded) != 0)
        return;
    state->compiled = compiled;
    state->size = end - state->start;
    state->live = (char *)(loaded->l_addr + state->start); /* NOLINT(performance-no-int-to-ptr) */
    state->initial = g_memdup2(state->live, state->size);
}

void c_state_keep(c_state *state, const void *variable, size_t size)
{
    size_t offset = (uintptr_t)variable - (uintptr_t)state->live;
    if (offset < state->size)
        memcpy(state->initial + offset, variable, size);
}

static void name_changed_variables(const c_state *state, json_t *names)
{
    g_autoptr(Elf) file = open_elf(state->compiled);
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file, section)) && gelf_getshdr(section, &header);)
        for (int i = 0; header.sh_type == SHT_SYMTAB && gelf_getsym(elf_getdata(section, NULL), i, &symbol); i++) {
            size_t offset = symbol.st_value - state->start;
            const char *name = elf_strptr(file, header.sh_link, symbol.st_name);
            if (!name || offset >= state->size || symbol.st_size > state->size - offset ||
                memcmp(state->live + offset, state->initial + offset, symbol.st_size) == 0)
                continue;
            /* A static inside a function is numbered: count.0 */
            g_autofree char *as_written = g_strndup(name, strcspn(name, "."));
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
        name_changed_variables(state, names);
    memcpy(state->live, state->initial, state->size);
    return true;
}
