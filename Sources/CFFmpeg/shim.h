#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/crc.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>

// Macros that Swift cannot import.

static const int tutti_av_end_of_file = AVERROR_EOF;
static const int64_t tutti_av_no_time = AV_NOPTS_VALUE;
