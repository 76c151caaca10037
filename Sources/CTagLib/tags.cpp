#include "tags.h"

#include <taglib/aifffile.h>
#include <taglib/apefile.h>
#include <taglib/apetag.h>
#include <taglib/asffile.h>
#include <taglib/attachedpictureframe.h>
#include <taglib/chapterframe.h>
#include <taglib/flacfile.h>
#include <taglib/id3v1tag.h>
#include <taglib/id3v2tag.h>
#include <taglib/mp4file.h>
#include <taglib/mpcfile.h>
#include <taglib/mpegfile.h>
#include <taglib/oggflacfile.h>
#include <taglib/opusfile.h>
#include <taglib/speexfile.h>
#include <taglib/synchronizedlyricsframe.h>
#include <taglib/tdebuglistener.h>
#include <taglib/tfilestream.h>
#include <taglib/tpropertymap.h>
#include <taglib/trueaudiofile.h>
#include <taglib/vorbisfile.h>
#include <taglib/wavfile.h>
#include <taglib/wavpackfile.h>

#include <cerrno>
#include <cstdio>

using namespace TagLib;

namespace {

// TagLib would print its complaints, with bytes from the file.
struct Silence : DebugListener {
  Silence() { setDebugListener(this); }
  void printMessage(const String &) override {}
};

// TagLib takes a read error for the file's end, and would then find no tags.
struct CheckedStream : FileStream {
  int error;

  explicit CheckedStream(const char *path)
      : FileStream(path, /* openReadOnly */ true), error(isOpen() ? 0 : errno) {}

  ByteVector readBlock(size_t length) override {
    errno = 0;
    ByteVector block = FileStream::readBlock(length);
    if (block.size() < length && errno != 0) error = errno;
    return block;
  }
};

// ID3's synchronised lyrics, as enhanced LRC. Each entry is a line, unless some begin or end with a
// line break: the others are then the syllables in between.
String lrc_of(const ID3v2::SynchronizedLyricsFrame &frame) {
  const auto is_break = [](wchar_t letter) { return letter == '\n' || letter == '\r'; };
  const auto entries = frame.synchedText();
  bool has_syllables = false;
  for (const auto &entry : entries) {
    const String &text = entry.text;
    has_syllables |= !text.isEmpty() && (is_break(text[0]) || is_break(text[text.size() - 1]));
  }
  String lrc;
  bool starts_line = true;
  for (const auto &entry : entries) {
    String text;
    for (const wchar_t letter : entry.text) {
      if (!is_break(letter)) text += letter;
    }
    starts_line |= !entry.text.isEmpty() && is_break(entry.text[0]);
    char time[32];
    snprintf(time, sizeof time, starts_line ? "\n[%u:%02u.%03u]" : "<%u:%02u.%03u>",
             entry.time / 60000, entry.time / 1000 % 60, entry.time % 1000);
    lrc += time;
    lrc += text;
    starts_line = !has_syllables || (!text.isEmpty() && is_break(entry.text[entry.text.size() - 1]));
  }
  return lrc;
}

// Each property comes from the first tag that has it: players often leave an ID3v2 tag that holds
// only a gain or an encoder's name in front of a full older one.
class Reader {
 public:
  explicit Reader(const tutti_tag_visitor &visitor) : visitor(visitor) {}

  void add(const PropertyMap &tag) {
    for (const auto &[name, values] : tag) {
      if (seen.contains(name) || values.toString("").stripWhiteSpace().isEmpty()) continue;
      seen.append(name);
      for (const auto &value : values) {
        visitor.property(visitor.context, name.toCString(true), value.toCString(true));
      }
    }
  }

  template <typename AnyTag>
  void add(const AnyTag *tag) {
    if (tag) add(tag->properties());
  }

  void add_id3(const ID3v2::Tag *tag) {
    if (!tag) return;
    add(tag);
    for (const auto *frame : tag->frameList("SYLT")) {
      const auto *lyrics = dynamic_cast<const ID3v2::SynchronizedLyricsFrame *>(frame);
      if (!lyrics || lyrics->timestampFormat() != lyrics->AbsoluteMilliseconds) continue;
      // The later types are such things as chords and events.
      if (lyrics->type() > lyrics->TextTranscription) continue;
      visitor.property(visitor.context, "LYRICS", lrc_of(*lyrics).toCString(true));
    }
    const ID3v2::AttachedPictureFrame *best = nullptr;
    for (const auto *frame : tag->frameList("APIC")) {
      const auto *picture = dynamic_cast<const ID3v2::AttachedPictureFrame *>(frame);
      if (!picture || picture->picture().isEmpty()) continue;
      if (!best || (picture->type() == picture->FrontCover && best->type() != best->FrontCover)) {
        best = picture;
      }
    }
    if (best) add_cover(best->picture());
    for (const auto *frame : tag->frameList("CHAP")) {
      const auto *chapter = dynamic_cast<const ID3v2::ChapterFrame *>(frame);
      if (!chapter) continue;
      const auto &titles = chapter->embeddedFrameList("TIT2");
      const String title = titles.isEmpty() ? String() : titles.front()->toString();
      const auto &pictures = chapter->embeddedFrameList("APIC");
      const auto *picture = dynamic_cast<const ID3v2::AttachedPictureFrame *>(
          pictures.isEmpty() ? nullptr : pictures.front());
      const ByteVector bytes = picture ? picture->picture() : ByteVector();
      visitor.chapter(visitor.context, title.toCString(true), chapter->startTime(), bytes.data(),
                      bytes.size());
    }
  }

  void add_ape(const APE::Tag *tag) {
    if (!tag) return;
    add(tag);
    const auto item = tag->itemListMap().find("COVER ART (FRONT)");
    if (item == tag->itemListMap().end()) return;
    // A file name, a zero, then the picture.
    const ByteVector data = item->second.binaryData();
    add_cover(data.mid(data.find('\0') + 1));
  }

  void add_mp4(const MP4::Tag *tag) {
    if (!tag) return;
    add(tag);
    for (const auto &cover : tag->item("covr").toCoverArtList()) add_cover(cover.data());
  }

 private:
  void add_cover(const ByteVector &bytes) {
    if (has_cover || bytes.isEmpty()) return;
    visitor.cover(visitor.context, bytes.data(), bytes.size());
    has_cover = true;
  }

  const tutti_tag_visitor &visitor;
  StringList seen;
  bool has_cover = false;
};

template <typename Format>
Format open_with_id3(IOStream *stream) {
#if TAGLIB_MAJOR_VERSION >= 2
  return Format(stream, /* readProperties */ false);
#else
  return Format(stream, ID3v2::FrameFactory::instance(), /* readProperties */ false);
#endif
}

template <typename Format>
void read_one_tag(IOStream *stream, Reader &reader) {
  Format file(stream, /* readProperties */ false);
  if (file.isValid()) reader.add(file.tag());
}

template <typename Format>
void read_ape_and_id3v1(IOStream *stream, Reader &reader) {
  Format file(stream, /* readProperties */ false);
  if (!file.isValid()) return;
  reader.add_ape(file.APETag());
  reader.add(file.ID3v1Tag());
}

void read_tags(IOStream *stream, tutti_format format, Reader &reader) {
  switch (format) {
    case TUTTI_MP3:
    case TUTTI_AAC: {
      auto file = open_with_id3<MPEG::File>(stream);
      if (!file.isValid()) return;
      reader.add_id3(file.ID3v2Tag());
      reader.add_ape(file.APETag());
      return reader.add(file.ID3v1Tag());
    }
    case TUTTI_FLAC: {
      auto file = open_with_id3<FLAC::File>(stream);
      if (!file.isValid()) return;
      reader.add(file.xiphComment());
      reader.add_id3(file.ID3v2Tag());
      return reader.add(file.ID3v1Tag());
    }
    case TUTTI_WAV: {
      RIFF::WAV::File file(stream, false);
      if (!file.isValid()) return;
      reader.add_id3(file.ID3v2Tag());
      return reader.add(file.InfoTag());
    }
    case TUTTI_AIFF: {
      RIFF::AIFF::File file(stream, false);
      if (file.isValid()) reader.add_id3(file.tag());
      return;
    }
    case TUTTI_VORBIS: return read_one_tag<Ogg::Vorbis::File>(stream, reader);
    case TUTTI_OPUS: return read_one_tag<Ogg::Opus::File>(stream, reader);
    case TUTTI_OGG_FLAC: return read_one_tag<Ogg::FLAC::File>(stream, reader);
    case TUTTI_SPEEX: return read_one_tag<Ogg::Speex::File>(stream, reader);
    case TUTTI_ASF: return read_one_tag<ASF::File>(stream, reader);
    case TUTTI_WAVPACK: return read_ape_and_id3v1<WavPack::File>(stream, reader);
    case TUTTI_MONKEYS_AUDIO: return read_ape_and_id3v1<APE::File>(stream, reader);
    case TUTTI_MUSEPACK_7:
    case TUTTI_MUSEPACK_8: return read_ape_and_id3v1<MPC::File>(stream, reader);
    case TUTTI_MP4: {
      MP4::File file(stream, false);
      if (file.isValid()) reader.add_mp4(file.tag());
      return;
    }
    case TUTTI_TRUE_AUDIO: {
      TrueAudio::File file(stream, false);
      if (!file.isValid()) return;
      reader.add_id3(file.ID3v2Tag());
      return reader.add(file.ID3v1Tag());
    }
  }
}

}  // namespace

int tutti_read_tags(const char *path, tutti_format format, const tutti_tag_visitor *visitor) {
  static Silence silence;
  CheckedStream stream(path);
  try {
    Reader reader(*visitor);
    read_tags(&stream, format, reader);
  } catch (const std::exception &) {
    // Tags are optional, and an exception must not unwind into Swift.
  }
  return stream.error;
}
