#include "charset.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

int32_t tutti_detect_charsets(const char *bytes, int32_t count, tutti_charset_match *matches,
                              int32_t capacity) {
  UErrorCode status = U_ZERO_ERROR;
  UCharsetDetector *detector = ucsdet_open(&status);
  ucsdet_setText(detector, bytes, count, &status);
  int32_t found = 0;
  const UCharsetMatch **all = ucsdet_detectAll(detector, &found, &status);
  int32_t written = 0;
  for (; U_SUCCESS(status) && written < found && written < capacity; written++) {
    matches[written].name = ucsdet_getName(all[written], &status);
    matches[written].confidence = ucsdet_getConfidence(all[written], &status);
  }
  ucsdet_close(detector);
  return written;
}

int32_t tutti_convert_to_utf8(const char *charset, const char *bytes, int32_t count, char *output,
                              int32_t capacity) {
  UErrorCode status = U_ZERO_ERROR;
  int32_t length = ucnv_convert("UTF-8", charset, output, capacity, bytes, count, &status);
  return U_SUCCESS(status) || status == U_BUFFER_OVERFLOW_ERROR ? length : -1;
}
