// Preloaded into a relay, to give it a clock of its own, as another machine would have. It is an hour
// ahead, and CLOCK_PPM parts in a million fast.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

static const int64_t SECOND = 1000000000;

static int (*real_clock)(clockid_t, struct timespec *);
static double speed_error;

__attribute__((constructor)) static void start(void) {
  real_clock = dlsym(RTLD_NEXT, "clock_gettime");
  speed_error = atof(getenv("CLOCK_PPM")) / 1e6;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  if (!real_clock) start();
  const int result = real_clock(clock, time);
  if (clock != CLOCK_MONOTONIC && clock != CLOCK_MONOTONIC_COARSE) return result;
  int64_t now = time->tv_sec * SECOND + time->tv_nsec;
  now += 3600 * SECOND + (int64_t)(now * speed_error);
  *time = (struct timespec){now / SECOND, now % SECOND};
  return result;
}
