#include "zones.h"

#include <cctz/time_zone.h>

#include <cstring>

bool tutti_utc_offset(const char *name, int64_t date, int32_t *offset) {
  cctz::time_zone zone;
  if (std::strcmp(name, "localtime") == 0) {
    zone = cctz::local_time_zone();
  } else if (!cctz::load_time_zone(name, &zone)) {
    return false;
  }
  *offset = zone.lookup(cctz::time_point<cctz::seconds>(cctz::seconds(date))).offset;
  return true;
}
