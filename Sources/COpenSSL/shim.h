#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

// Macros that Swift cannot import.

static inline EVP_PKEY *tutti_make_p256_key(void) { return EVP_EC_gen("P-256"); }

static inline long tutti_bio_contents(BIO *bio, char **start) { return BIO_get_mem_data(bio, start); }

/// A stricter policy of the system's stands.
static inline void tutti_require_tls_1_2(SSL_CTX *context) {
  if (SSL_CTX_get_min_proto_version(context) < TLS1_2_VERSION)
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
}

/// Makes a connection present `source`'s certificate, and none of another type of key beside it.
static inline int tutti_present_certificate(SSL *connection, SSL_CTX *source) {
  STACK_OF(X509) *chain = NULL;
  SSL_CTX_get0_chain_certs(source, &chain);
  SSL_certs_clear(connection);
  return SSL_use_cert_and_key(connection, SSL_CTX_get0_certificate(source),
                              SSL_CTX_get0_privatekey(source), chain, 1);
}
