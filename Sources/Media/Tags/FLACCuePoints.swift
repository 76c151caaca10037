import CFLAC
import Core
import Posix

/// Where each audio track starts, by a FLAC file's own cue sheet block. FFmpeg reads that block too,
/// but starts each track at its pregap.
func flacCuePoints(in path: Path, sampleRate: Int) -> [MediaTime] {
  var block: UnsafeMutablePointer<FLAC__StreamMetadata>?
  guard FLAC__metadata_get_cuesheet(path.terminated, &block) != 0, let block else { return [] }
  defer { FLAC__metadata_object_delete(block) }
  let sheet = block.pointee.data.cue_sheet
  return UnsafeBufferPointer(start: sheet.tracks, count: Int(sheet.num_tracks)).compactMap {
    track in
    let indices = UnsafeBufferPointer(start: track.indices, count: Int(track.num_indices))
    guard track.type == 0, let first = indices.first(where: { $0.number == 1 }) else { return nil }
    let start = Int64(clamping: track.offset &+ first.offset)
    return MediaTime(value: start, timescale: Int32(sampleRate))
  }
}
