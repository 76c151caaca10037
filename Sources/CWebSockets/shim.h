#include <libwebsockets.h>
#include <openssl/err.h>

// Macros that Swift cannot import.

static const size_t tutti_lws_pre = LWS_PRE;
static const uint64_t tutti_lws_option_libuv = LWS_SERVER_OPTION_LIBUV;
static const uint64_t tutti_lws_option_explicit_vhosts = LWS_SERVER_OPTION_EXPLICIT_VHOSTS;
static const uint64_t tutti_lws_option_tls = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
static const uint64_t tutti_lws_option_raw_fallback =
    LWS_SERVER_OPTION_FALLBACK_TO_APPLY_LISTEN_ACCEPT_CONFIG;
static const int tutti_lws_resume_now = LWS_RXFLOW_REASON_APPLIES_ENABLE | LWS_RXFLOW_REASON_USER_BOOL |
                                        LWS_RXFLOW_REASON_FLAG_PROCESS_NOW;
