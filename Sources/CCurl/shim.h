#include <curl/curl.h>

// Swift cannot call variadic functions, so each type of argument gets its own.

static inline CURLcode tutti_curl_set_number(CURL *easy, CURLoption option, long value) {
  return curl_easy_setopt(easy, option, value);
}

static inline CURLcode tutti_curl_set_text(CURL *easy, CURLoption option, const char *value) {
  return curl_easy_setopt(easy, option, value);
}

static inline CURLcode tutti_curl_set_pointer(CURL *easy, CURLoption option, void *value) {
  return curl_easy_setopt(easy, option, value);
}

static inline CURLcode tutti_curl_set_writer(CURL *easy, curl_write_callback writer) {
  return curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, writer);
}

static inline CURLcode tutti_curl_set_header_reader(CURL *easy, curl_write_callback reader) {
  return curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, reader);
}

static inline CURLcode tutti_curl_set_socket_opener(CURL *easy, curl_opensocket_callback opener) {
  return curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, opener);
}

static inline long tutti_curl_errno(CURL *easy) {
  long code = 0;
  curl_easy_getinfo(easy, CURLINFO_OS_ERRNO, &code);
  return code;
}

static inline long tutti_curl_status(CURL *easy) {
  long status = 0;
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
  return status;
}

static inline struct curl_slist *tutti_curl_cookies(CURL *easy) {
  struct curl_slist *cookies = NULL;
  curl_easy_getinfo(easy, CURLINFO_COOKIELIST, &cookies);
  return cookies;
}
