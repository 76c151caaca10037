// Preloaded into the server and its helpers, to stand in for a faulty decoder, a failing drive, a
// full disk and a wrong date.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

static void name_of(int descriptor, char path[static 4096]) {
  char link[64];
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  const ssize_t length = readlink(link, path, 4095);
  path[length > 0 ? length : 0] = 0;
}

// A file named ".fault" in a drive's folder holds a kind, a range of bytes, and the start of the names
// that it applies to, or "*". Returns whether that kind of fault is at work on this read.
static int has_fault(const char *kind, int descriptor, off_t offset, size_t count) {
  char path[4200];
  name_of(descriptor, path);
  char *slash = strrchr(path, '/');
  if (!slash || !(strstr(path, "/drive") || strstr(path, "/episodes/"))) return 0;
  char name[256] = "";
  strncat(name, slash + 1, 255);
  strcpy(slash, "/.fault");
  char text[400] = "", found[16], prefix[256];
  FILE *file = fopen(path, "re");
  if (!file) return 0;
  const int is_read = fgets(text, sizeof text, file) != NULL;
  fclose(file);
  long from, to;
  if (!is_read || sscanf(text, "%15s %ld %ld %255s", found, &from, &to, prefix) != 4) return 0;
  const int is_named = prefix[0] == '*' || strncmp(name, prefix, strlen(prefix)) == 0;
  return strcmp(found, kind) == 0 && is_named && offset < to && offset + (off_t)count > from;
}

// Returns -1 or 0 for a read that is to end so, and 1 for one that may go ahead.
static int read_outcome(int descriptor, off_t offset, size_t count) {
  while (has_fault("stall", descriptor, offset, count)) usleep(20000);
  if (has_fault("end", descriptor, offset, count)) return 0;
  if (!has_fault("error", descriptor, offset, count)) return 1;
  errno = EIO;
  return -1;
}

ssize_t read(int descriptor, void *buffer, size_t count) {
  const off_t offset = lseek(descriptor, 0, SEEK_CUR);
  const int outcome = offset < 0 ? 1 : read_outcome(descriptor, offset, count);
  return outcome < 1 ? outcome : REAL(read)(descriptor, buffer, count);
}

// Only TagLib reads music with this.
size_t fread(void *buffer, size_t size, size_t count, FILE *file) {
  const int earlier = errno;
  const int fails = has_fault("tags", fileno(file), 0, 1);
  errno = fails ? EIO : earlier;
  return fails ? 0 : REAL(fread)(buffer, size, count, file);
}

// The date is wrong by the seconds in the file that DATE_ERROR names.
time_t time(time_t *result) {
  long error = 0;
  FILE *file = getenv("DATE_ERROR") ? fopen(getenv("DATE_ERROR"), "re") : NULL;
  if (file && fscanf(file, "%ld", &error) != 1) error = 0;
  if (file) fclose(file);
  const time_t date = REAL(time)(NULL) + error;
  if (result) *result = date;
  return date;
}

// Only decoding reads the middle of a file in pieces this large. FFmpeg 7 reads the first half
// megabyte of a WAV file just to open it.
ssize_t pread(int descriptor, void *buffer, size_t count, off_t offset) {
  if (count >= 32768 && offset > 700000) {
    char path[4096];
    name_of(descriptor, path);
    if (strstr(path, "crashes")) abort();
    if (strstr(path, "hangs")) pause();
    // The limit counts what is reserved. Filling it can take a virtual machine past the time limit.
    while (strstr(path, "swells")) *(volatile char *)malloc(1 << 20) = 1;
  }
  const int outcome = read_outcome(descriptor, offset, count);
  return outcome < 1 ? outcome : REAL(pread)(descriptor, buffer, count, offset);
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
