/* Endless levels from specifications, for games and for the live preview. Nothing is stored. */
#include "analyses/strips.h"

#include "api/operations.h"
#include "api/sources/references.h"
#include "api/sources/uploads.h"
#include "base/assets.h"
#include "model/rule_text.h"

enum { MOST_DRAFT_BYTES = 4 << 20, MOST_DRAFT_FILES = 32 };

#define LEVEL_OPTIONS                                                                                            \
    {"seed", OPTION_INTEGER, "The level's seed.", "1", 0, MAX_SEED},                                             \
        {"whole", OPTION_FLAG, "Also refuse rules under which no whole level, with a last strip, is possible."}, \
    {                                                                                                            \
        "set", OPTION_ASSIGNMENTS, "Sets a parameter."                                                           \
    }

static json_t *make_strips(const request *request, bundle *files, GError **error)
{
    requester requester = request_as_requester(request);
    g_autoptr(loaded_source) source = loaded_source_open(request->app->services.scheduler, files, &requester, error);
    json_t *answer =
        source ? loaded_source_call(source, &(source_request){"strips", request->options}, &requester, error) : NULL;
    if (answer) {
        json_copy_member(answer, source->about->json, "parameters");
        json_copy_member(answer, source->about->json, "notes");
    }
    return answer;
}

static json_t *next_strips(request *request, GError **error)
{
    g_autoptr(named_bundle) named = reference_resolve(request, request->name, error);
    return named ? make_strips(request, named->files, error) : NULL;
}

static const option NEXT_OPTIONS[] = {STRIP_OPTIONS, LEVEL_OPTIONS, {NULL}};

const operation NEXT_STRIPS = {"Make the next strips of a specification's endless level.", next_strips, NEXT_OPTIONS};

static json_t *try_strips(request *request, GError **error)
{
    g_autoptr(bundle) files = upload_is_allowed(request, error) ? upload_read(request, error) : NULL;
    if (!files)
        return NULL;
    json_object_del(request->options, "files");
    json_object_set_new(files->options, "kind", json_string("rules"));
    return make_strips(request, bundle_seal(files), error);
}

static const option TRY_OPTIONS[] = {
    {"files", OPTION_LIST, "The specification: [{name, text}].", .max = MOST_DRAFT_FILES, .required = true},
    STRIP_OPTIONS,
    LEVEL_OPTIONS,
    {NULL},
};

const operation TRY_STRIPS = {"Make the next strips from a specification that is not saved.", try_strips, TRY_OPTIONS,
                              .most_body_bytes = MOST_DRAFT_BYTES};

static json_t *outline_rules(request *request, GError **error)
{
    return json_pack("{s:o}", "pieces", rule_text_outline(json_get_text(request->options, "text", "")));
}

static const option OUTLINE_OPTIONS[] = {
    {"text", OPTION_TEXT, "One file of a specification.", .max = RULE_TEXT_MOST_BYTES, .required = true},
    {NULL},
};

const operation OUTLINE_RULES = {"Cut a specification into statements, with the plain facts in each.", outline_rules,
                                 OUTLINE_OPTIONS, .most_body_bytes = MOST_DRAFT_BYTES};

static json_t *read_knowledge_base(request *request, GError **error)
{
    return json_pack("{s:s}", "text", asset_find("data/knowledge.lp")->start);
}

const operation READ_KNOWLEDGE_BASE = {"Give the text of the default knowledge base.", read_knowledge_base};
