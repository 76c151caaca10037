// Preloaded into the server and its helpers, to stand in for a faulty decoder and a full disk.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

static void name_of(int descriptor, char path[static 4096]) {
  char link[64];
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  const ssize_t length = readlink(link, path, 4095);
  path[length > 0 ? length : 0] = 0;
}

// Only decoding reads the middle of a file in pieces this large.
ssize_t pread(int descriptor, void *buffer, size_t count, off_t offset) {
  if (count >= 32768 && offset > 400000) {
    char path[4096];
    name_of(descriptor, path);
    if (strstr(path, "crashes")) abort();
    if (strstr(path, "hangs")) pause();
    // The limit counts what is reserved. Filling it can take a virtual machine past the time limit.
    while (strstr(path, "swells")) *(volatile char *)malloc(1 << 20) = 1;
  }
  return REAL(pread)(descriptor, buffer, count, offset);
}

// The disk is full for as long as the file that DISK_FULL names exists.
static int is_full(int descriptor) {
  const char *flag = getenv("DISK_FULL");
  if (!flag || access(flag, F_OK) != 0) return 0;
  char path[4096];
  name_of(descriptor, path);
  errno = ENOSPC;
  return strstr(path, "/uploads/") || strstr(path, "/tutti.db");
}

ssize_t write(int descriptor, const void *buffer, size_t count) {
  return is_full(descriptor) ? -1 : REAL(write)(descriptor, buffer, count);
}

ssize_t pwrite64(int descriptor, const void *buffer, size_t count, off64_t offset) {
  return is_full(descriptor) ? -1 : REAL(pwrite64)(descriptor, buffer, count, offset);
}
