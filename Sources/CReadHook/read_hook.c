#define _GNU_SOURCE
// A fortified build would define recv in the header.
#undef _FORTIFY_SOURCE

#include "read_hook.h"

#include <dlfcn.h>
#include <openssl/ssl.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

static const int64_t SECOND = 1000000000;

static _Thread_local tutti_read_hook hook;
static _Thread_local int stamped_descriptor = -1;
static _Thread_local struct timespec stamp;

void tutti_set_read_hook(tutti_read_hook new_hook) { hook = new_hook; }

int64_t tutti_input_age(int descriptor) {
  if (descriptor != stamped_descriptor) return 0;
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  int64_t age = (now.tv_sec - stamp.tv_sec) * SECOND + now.tv_nsec - stamp.tv_nsec;
  // The kernel stamps with the date, which may have been set since.
  return age > 0 && age < SECOND ? age : 0;
}

static ssize_t read_with_stamp(int descriptor, void *bytes, size_t capacity, int flags) {
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof stamp)];
  struct iovec part = {bytes, capacity};
  struct msghdr message = {
      .msg_iov = &part, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  ssize_t count = recvmsg(descriptor, &message, flags);
  struct cmsghdr *header = count > 0 ? CMSG_FIRSTHDR(&message) : NULL;
  stamped_descriptor = header && header->cmsg_type == SCM_TIMESTAMPNS ? descriptor : -1;
  if (stamped_descriptor >= 0) memcpy(&stamp, CMSG_DATA(header), sizeof stamp);
  return count;
}

ssize_t recv(int descriptor, void *bytes, size_t capacity, int flags) {
  if (!hook) return recvfrom(descriptor, bytes, capacity, flags, NULL, NULL);
  ssize_t count = read_with_stamp(descriptor, bytes, capacity, flags);
  if (count > 0 && !(flags & MSG_PEEK)) hook(descriptor, bytes, (size_t)count);
  return count;
}

int SSL_read(SSL *tls, void *bytes, int capacity) {
  static _Thread_local int (*original)(SSL *, void *, int);
  if (!original) original = (int (*)(SSL *, void *, int))dlsym(RTLD_NEXT, "SSL_read");
  // OpenSSL reads without recv, so a look at the next byte gets the stamp.
  if (hook) read_with_stamp(SSL_get_fd(tls), &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT);
  int count = original(tls, bytes, capacity);
  if (hook && count > 0) hook(SSL_get_fd(tls), bytes, (size_t)count);
  return count;
}
