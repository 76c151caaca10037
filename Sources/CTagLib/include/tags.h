// A C face on TagLib, whose own C binding lacks multi-valued tags, covers and chapters.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Texts are UTF-8, and valid only during the call.
typedef struct {
  void *context;
  void (*property)(void *context, const char *name, const char *value);
  void (*chapter)(void *context, const char *title, unsigned start_milliseconds);
  void (*cover)(void *context);
} tutti_tag_visitor;

// Reads ID3v2, APE or ID3v1 tags, whatever the file's extension. Visits nothing on failure.
void tutti_read_mp3_tags(const char *path, const tutti_tag_visitor *visitor);

#ifdef __cplusplus
}
#endif
