// The system's time zone data, through cctz. The C library reads only one zone for a whole process.

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Gives the seconds by which a zone is ahead of UTC at a date. The zone "localtime" is the system's
// own. Returns false if the zone cannot be read.
bool tutti_utc_offset(const char *zone, int64_t date, int32_t *offset);

#ifdef __cplusplus
}
#endif
