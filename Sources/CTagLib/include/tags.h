// A C face on TagLib, whose own C binding lacks multi-valued tags, covers and chapters.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  TUTTI_MP3,
  TUTTI_FLAC,
  TUTTI_VORBIS,
  TUTTI_OPUS,
  TUTTI_OGG_FLAC,
  TUTTI_MP4,
  TUTTI_WAV,
  TUTTI_AIFF,
  TUTTI_AAC,
  TUTTI_ASF,
  TUTTI_WAVPACK,
  TUTTI_MONKEYS_AUDIO,
  TUTTI_MUSEPACK_7,
  TUTTI_MUSEPACK_8,
  TUTTI_TRUE_AUDIO,
  TUTTI_SPEEX,
} tutti_format;

// Texts are UTF-8. They and the pictures are valid only during the call.
typedef struct {
  void *context;
  void (*property)(void *context, const char *name, const char *value);
  // Visited only for ID3v2 tags.
  void (*chapter)(void *context, const char *title, unsigned start_milliseconds,
                  const void *picture, size_t picture_count);
  void (*cover)(void *context, const void *bytes, size_t count);
} tutti_tag_visitor;

// Reads tags as `format` holds them, whatever the file's extension. Visits nothing if they are
// damaged. Returns the `errno` of a read that failed, or else 0.
int tutti_read_tags(const char *path, tutti_format format, const tutti_tag_visitor *visitor);

#ifdef __cplusplus
}
#endif
