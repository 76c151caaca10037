#include <time.h>

// glibc declares it only under _XOPEN_SOURCE, which Swift's Glibc module does not define.
char *strptime(const char *text, const char *format, struct tm *fields);
