#include "tags.h"

#include <taglib/apetag.h>
#include <taglib/chapterframe.h>
#include <taglib/id3v1tag.h>
#include <taglib/id3v2tag.h>
#include <taglib/mpegfile.h>
#include <taglib/tdebuglistener.h>
#include <taglib/tfilestream.h>
#include <taglib/tpropertymap.h>

namespace {

// TagLib would print its complaints, with bytes from the file, on the terminal.
struct Silence : TagLib::DebugListener {
  Silence() { TagLib::setDebugListener(this); }
  void printMessage(const TagLib::String &) override {}
};

void visit_frames(const TagLib::ID3v2::Tag &tag, const tutti_tag_visitor &visitor) {
  if (!tag.frameList("APIC").isEmpty()) visitor.cover(visitor.context);
  for (const auto *frame : tag.frameList("CHAP")) {
    const auto *chapter = dynamic_cast<const TagLib::ID3v2::ChapterFrame *>(frame);
    if (!chapter) continue;
    const auto &titles = chapter->embeddedFrameList("TIT2");
    const TagLib::String title = titles.isEmpty() ? TagLib::String() : titles.front()->toString();
    visitor.chapter(visitor.context, title.toCString(true), chapter->startTime());
  }
}

void visit(TagLib::MPEG::File &file, const tutti_tag_visitor &visitor) {
  // Each property comes from the best tag that has it: players often leave an ID3v2 tag that holds
  // only a gain or an encoder's name in front of a full older one.
  TagLib::PropertyMap properties;
  const TagLib::PropertyMap tags[] = {
      file.hasID3v2Tag() ? file.ID3v2Tag()->properties() : TagLib::PropertyMap(),
      file.hasAPETag() ? file.APETag()->properties() : TagLib::PropertyMap(),
      file.hasID3v1Tag() ? file.ID3v1Tag()->properties() : TagLib::PropertyMap(),
  };
  for (const auto &tag : tags) {
    for (const auto &[name, values] : tag) {
      if (properties.contains(name) || values.toString("").isEmpty()) continue;
      properties.insert(name, values);
      for (const auto &value : values) {
        visitor.property(visitor.context, name.toCString(true), value.toCString(true));
      }
    }
  }
  if (file.hasID3v2Tag()) visit_frames(*file.ID3v2Tag(), visitor);
}

}  // namespace

void tutti_read_mp3_tags(const char *path, const tutti_tag_visitor *visitor) {
  static Silence silence;
  try {
    TagLib::FileStream stream(path, /* openReadOnly */ true);
    TagLib::MPEG::File file(&stream, TagLib::ID3v2::FrameFactory::instance(), false);
    if (file.isValid()) visit(file, *visitor);
  } catch (const std::exception &) {
    // Tags are optional, and an exception must not unwind into Swift.
  }
}
