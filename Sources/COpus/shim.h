#include <opus/opus.h>

// Swift cannot call the variadic opus_encoder_ctl.

static inline int tutti_opus_set_bitrate(OpusEncoder *encoder, opus_int32 bits_per_second) {
  return opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bits_per_second));
}

static inline int tutti_opus_set_complexity(OpusEncoder *encoder, opus_int32 complexity) {
  return opus_encoder_ctl(encoder, OPUS_SET_COMPLEXITY(complexity));
}

static inline opus_int32 tutti_opus_lookahead(OpusEncoder *encoder) {
  opus_int32 frames = 0;
  opus_encoder_ctl(encoder, OPUS_GET_LOOKAHEAD(&frames));
  return frames;
}
