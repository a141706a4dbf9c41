/* Files that exist only in memory: for handing bytes to another process, or to a call that wants a path. */
#pragma once

#include <glib.h>

/* Both give a descriptor, or -1. The file's size is sealed, so that a process which shares it cannot cut it short under
 * another's feet; a file made from bytes cannot be written either. */
int memory_file_new(const char *name, size_t size, GError **error);
int memory_file_from_bytes(const char *name, GBytes *bytes, GError **error);
int memory_file_from_program(const char *name, GBytes *bytes, GError **error);

char *memory_file_path(int descriptor);

/* For `g_auto(descriptor) file = -1;` */
typedef int descriptor;
void descriptor_close(descriptor file);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(descriptor, descriptor_close, -1)
