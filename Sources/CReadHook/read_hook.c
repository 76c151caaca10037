#define _GNU_SOURCE
// A fortified build would define recv in the header.
#undef _FORTIFY_SOURCE

#include "read_hook.h"

#include <dlfcn.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

static _Thread_local tutti_read_hook hook;

void tutti_set_read_hook(tutti_read_hook new_hook) { hook = new_hook; }

ssize_t recv(int descriptor, void *bytes, size_t capacity, int flags) {
  ssize_t count = recvfrom(descriptor, bytes, capacity, flags, NULL, NULL);
  if (hook && count > 0 && !(flags & MSG_PEEK)) hook(descriptor, bytes, (size_t)count);
  return count;
}

int SSL_read(SSL *tls, void *bytes, int capacity) {
  static _Thread_local int (*original)(SSL *, void *, int);
  if (!original) original = (int (*)(SSL *, void *, int))dlsym(RTLD_NEXT, "SSL_read");
  int count = original(tls, bytes, capacity);
  if (hook && count > 0) hook(SSL_get_fd(tls), bytes, (size_t)count);
  return count;
}
