import Audio
package import Posix

/// The tunes that play when no folder is given.
package enum DemoAlbum {
  /// Makes whichever tunes `folder` lacks. Calls `each` with every tune's file name as soon as the
  /// file is there.
  package static func write(to folder: Path, each: (_ name: Path) -> Void) throws(Failure) {
    try Folder.create(folder)
    for (number, tune) in zip(1..., Tune.all) {
      let name = Path("\(number < 10 ? "0" : "")\(number) \(tune.title).mp3")
      if (try? FileStatus(of: folder / name)) == nil {
        var encoder = MP3Encoder()
        encoder.sampleRate = Performance.sampleRate
        encoder.tags = [
          "TIT2": tune.title, "TPE1": "Tutti", "TALB": "Demo Tunes",
          "TRCK": "\(number)/\(Tune.all.count)",
        ]
        let samples = Performance.samples(of: tune, seed: UInt64(number))
        try File.replace(folder / name, with: encoder.encode(samples))
      }
      each(name)
    }
  }
}
