/* Coming into a workspace or a class by invitation, and a teacher's handouts. */
#pragma once

#include "store/people.h"

/* Adds `person` with the role, or if that is 0 a new account. Gives the person, or 0. */
gint64 invitations_add_member(store *store, gint64 workspace, const char *role, gint64 person,
                              const credentials *account, GError **error);

/* A new account, with a workspace of its own that starts with the class's sources. Gives the person, or 0. */
gint64 invitations_add_student(store *store, gint64 class, const credentials *account, GError **error);

/* Gives every student the newest version of one of the class's sources. A student who has saved their own under that
 * name keeps it, and gets this one as "teacher-NAME", or "teacher-2-NAME" if they have changed that too. Gives how many
 * students there are, or -1. */
gint64 invitations_hand_out(store *store, gint64 class, const char *name, GError **error);
