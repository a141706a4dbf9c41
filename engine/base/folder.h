#pragma once

/* Removes a folder with all that is in it, as far as it can. It follows no link. */
void folder_remove(const char *path);
