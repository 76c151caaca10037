// ICU's own headers stay out of Swift. Its function names are macros, and its types clash with the
// copy of ICU that the test runner loads.

#include <stdint.h>

typedef struct {
  const char *name;
  int32_t confidence;
} tutti_charset_match;

// Writes up to `capacity` matches, best first, and returns their number. The names are constants.
int32_t tutti_detect_charsets(const char *bytes, int32_t count, tutti_charset_match *matches,
                              int32_t capacity);

// Returns the length of the whole result, even if that is over `capacity`, or -1 for an unknown
// charset.
int32_t tutti_convert_to_utf8(const char *charset, const char *bytes, int32_t count, char *output,
                              int32_t capacity);
