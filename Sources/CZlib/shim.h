#include <zlib.h>

// deflateInit2 is a macro. 16 more window bits ask for gzip's header and trailer.
static inline int tutti_gzip_init(z_stream *stream) {
  return deflateInit2(stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
}

// 32 more window bits accept zlib's header as well as gzip's.
static inline int tutti_gunzip_init(z_stream *stream) {
  return inflateInit2(stream, MAX_WBITS + 32);
}
