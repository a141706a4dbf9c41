/* Every operation, by the file that holds it. */
#pragma once

#include "api/request.h"

/* about.c */
extern const operation GET_HEALTH, GET_OPENAPI, LIST_ANALYSES;

/* accounts/login.c */
extern const operation SIGN_IN, LOG_IN, SIGN_OUT, GET_ME, CHANGE_ME;

/* accounts/tokens.c */
extern const operation LIST_API_TOKENS, MAKE_API_TOKEN, REVOKE_API_TOKEN, LIST_INVITATIONS, INVITE, REVOKE_INVITATION,
    LIST_RESULT_LINKS, SHARE_RESULT, UNSHARE_RESULT, LOOK_AT_LINK;

/* accounts/invitations.c */
extern const operation JOIN, RESET_PASSWORD, HAND_OUT;

/* accounts/workspaces.c */
extern const operation ADD_WORKSPACE, RENAME_WORKSPACE, DELETE_WORKSPACE, LIST_MEMBERS, CHANGE_ROLE, REMOVE_MEMBER,
    SHOW_ACTIVITY;

/* accounts/workspace_zip.c */
extern const operation EXPORT_WORKSPACE;

/* accounts/sessions.c */
extern const operation BEGIN_SESSION, GET_SESSION, MOVE_SESSION, COPY_SESSION;

/* sources/sources.c */
extern const operation LIST_SOURCES, DESCRIBE_SOURCE, SAVE_SOURCE, CHANGE_READING, DELETE_SOURCE;

/* sources/files.c */
extern const operation READ_SOURCE, LIST_TEMPLATES;

/* sources/held_uploads.c */
extern const operation HOLD_UPLOAD, DROP_UPLOAD;

/* sources/cases.c */
extern const operation LIST_CASES, FORGET_CASES;

/* sources/bounds.c */
extern const operation LIST_VARIABLES, ACCEPT_PARAMETERS;

/* sources/strips.c */
extern const operation NEXT_STRIPS, TRY_STRIPS, OUTLINE_RULES, READ_KNOWLEDGE_BASE;

/* sources/programs.c */
extern const operation INTRODUCE_PROGRAM, EXCHANGE_WORK, DOWNLOAD_CLIENT;

/* sources/kept_samples.c */
extern const operation LIST_KEPT, KEEP_SAMPLE, DELETE_KEPT;

/* runs/runs.c */
extern const operation LIST_JOBS, SUBMIT_JOB, GET_JOB, RENAME_JOB, DELETE_JOB, CANCEL_JOB, PAUSE_JOB, RESUME_JOB,
    SUMMARISE_JOB;

/* runs/tables.c */
extern const operation EXPORT_TABLE, PLOT_TABLE, WRITE_REPORT;

/* runs/plots.c */
extern const operation PLOT_MANY, FIND_LANDMARKS;

/* runs/rows.c */
extern const operation SHOW_ROWS;

/* maps/maps.c */
extern const operation LIST_MAPS, CREATE_MAP, GET_MAP, EDIT_MAP, DELETE_MAP, GET_TURN, GET_SUGGESTIONS, GET_VARIETY;

/* maps/files.c */
extern const operation EXPORT_MAP, RELOAD_MAP, LIST_MAP_FILES, KEEP_MAP_FILE, LIST_MAP_LEVELS;

/* runs/worlds.c */
extern const operation MAP_SOURCE, OVERLAY_TABLE, VIEW_PLACE;
