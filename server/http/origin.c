#include "http/origin.h"

#include "base/error.h"

#include <string.h>

enum { COOKIE_SECONDS = 90 * 24 * 60 * 60 };

bool server_origin_init(server_origin *own_origin, const char *address, int port, const char *public_url,
                        GError **error)
{
    *own_origin = (struct server_origin){.cookie_name = g_strdup_printf("rangefinder_%d", port)};
    if (!public_url) {
        bool is_everywhere = g_str_equal(address, "0.0.0.0") || g_str_equal(address, "::");
        own_origin->link =
            g_uri_join(G_URI_FLAGS_NONE, "http", NULL, is_everywhere ? "127.0.0.1" : address, port, "/", NULL, NULL);
        return true;
    }
    own_origin->link = g_strconcat(public_url, g_str_has_suffix(public_url, "/") ? "" : "/", NULL);
    own_origin->public_url = g_uri_parse(own_origin->link, G_URI_FLAGS_SCHEME_NORMALIZE | G_URI_FLAGS_ENCODED, NULL);
    if (own_origin->public_url && g_uri_get_host(own_origin->public_url) &&
        g_str_has_prefix(g_uri_get_scheme(own_origin->public_url), "http"))
        return true;
    return fail(error, ERROR_USAGE, "The public URL must be like https://lab.example/rangefinder/, not \"%s\".",
                public_url);
}

static bool same_origin(GUri *one, GUri *other)
{
    return one && other && g_str_equal(g_uri_get_scheme(one), g_uri_get_scheme(other)) && g_uri_get_host(other) &&
           g_ascii_strcasecmp(g_uri_get_host(one), g_uri_get_host(other)) == 0 &&
           g_uri_get_port(one) == g_uri_get_port(other);
}

/* An address, unlike a name, cannot be pointed elsewhere by whoever owns it. */
static bool is_our_name(const server_origin *own_origin, const char *name)
{
    return g_hostname_is_ip_address(name) || g_ascii_strcasecmp(name, "localhost") == 0 ||
           (own_origin->public_url && g_ascii_strcasecmp(name, g_uri_get_host(own_origin->public_url)) == 0);
}

bool server_origin_check(const server_origin *own_origin, const char *host, const char *origin, GError **error)
{
    g_autofree char *address = g_strconcat("http://", host, NULL);
    g_autoptr(GUri) addressed =
        host && !strpbrk(host, "@/") ? g_uri_parse(address, G_URI_FLAGS_SCHEME_NORMALIZE, NULL) : NULL;
    if (!addressed || !is_our_name(own_origin, g_uri_get_host(addressed)))
        return fail(error, ERROR_FORBIDDEN,
                    "This server does not answer to that name. To use it, start the server with --public-url.");
    if (!origin)
        return true;
    g_autoptr(GUri) sender = g_uri_parse(origin, G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
    return same_origin(addressed, sender) || same_origin(own_origin->public_url, sender) ||
           fail(error, ERROR_FORBIDDEN, "This server takes no requests from other sites' pages.");
}

char *server_origin_cookie(const server_origin *own_origin, const char *token)
{
    bool is_secure = own_origin->public_url && g_str_equal(g_uri_get_scheme(own_origin->public_url), "https");
    return g_strdup_printf("%s=%s; Path=%s; Max-Age=%d; HttpOnly; SameSite=Strict%s", own_origin->cookie_name, token,
                           own_origin->public_url ? g_uri_get_path(own_origin->public_url) : "/",
                           *token ? COOKIE_SECONDS : 0, is_secure ? "; Secure" : "");
}
