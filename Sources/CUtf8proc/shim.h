#include <utf8proc.h>

// Swift's Glibc leaves out this GNU extension.
void *memmem(const void *haystack, size_t haystack_length, const void *needle, size_t needle_length);
