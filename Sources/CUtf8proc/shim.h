#include <utf8proc.h>

// Before glibc 2.38 this is a GNU extension, which Swift's Glibc leaves out.
void *memmem(const void *haystack, size_t haystack_length, const void *needle, size_t needle_length);
