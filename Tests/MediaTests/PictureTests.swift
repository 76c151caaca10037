import Media
import Posix
import TestSupport
import Testing

@Suite struct PictureTests {
  let scratch: Scratch

  init() throws { scratch = try Scratch() }

  /// A picture of 32 by 16 pixels, each of whose quarters has one of `quarters` as its RGBA.
  func picture(_ quarters: [[UInt8]], as options: String) throws -> [UInt8] {
    let rows = quarters.map { Array(repeatElement($0, count: 16).joined()) }
    let halves = [rows[0] + rows[1], rows[2] + rows[3]]
    let pixels = halves.flatMap { repeatElement($0, count: 8).joined() }
    return try scratch.convert(
      pixels, from: "-f rawvideo -pix_fmt rgba -s 32x16", to: "\(options) -f image2")
  }

  /// The brightness of each quarter of the cover that Tutti makes, from 0 to 3.
  func shades(of file: [UInt8]) throws -> [Int] {
    let jpeg = try Picture.encoded(from: scratch.write("cover", file), as: .within(64))
    return try scratch.convert(
      jpeg, from: "-f mjpeg", to: "-s 2x2 -sws_flags area -pix_fmt gray -f rawvideo"
    )
    .map { (Int($0) + 42) / 85 }
  }

  @Test(
    arguments: [
      (2, [1, 0, 3, 2]), (3, [3, 2, 1, 0]), (4, [2, 3, 0, 1]), (5, [0, 2, 1, 3]),
      (6, [2, 0, 3, 1]),
      (7, [3, 1, 2, 0]), (8, [1, 3, 0, 2]), (9, [0, 1, 2, 3]),
    ] as [(UInt8, [Int])])
  func aPhotoIsTurnedUpright(orientation: UInt8, expected: [Int]) throws {
    let jpeg = try picture([0, 85, 170, 255].map { [$0, $0, $0, 255] }, as: "-c:v mjpeg")
    let big: [UInt8] = [77, 77, 0, 42, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0, 0, 1, 0, orientation]
    let little: [UInt8] = [
      73, 73, 42, 0, 8, 0, 0, 0, 1, 0, 18, 1, 3, 0, 1, 0, 0, 0, orientation, 0,
    ]
    let exif = Array("Exif\0\0".utf8) + (orientation % 2 == 0 ? big : little) + [0, 0, 0, 0, 0, 0]
    #expect(try shades(of: [0xFF, 0xD8, 0xFF, 0xE1, 0, 34] + exif + jpeg.dropFirst(2)) == expected)
  }

  @Test(
    arguments: [("-c:v png", 0), ("-c:v png -pix_fmt ya8", 255), ("-c:v libwebp -lossless 1", 255)]
      as [(String, UInt8)])
  func aDrawingOnTransparencyStaysVisible(options: String, ink: UInt8) throws {
    let logo = try picture([255, 0, 0, 255].map { [ink, ink, ink, $0] }, as: options)
    #expect(try shades(of: logo) == (ink == 0 ? [0, 3, 3, 0] : [3, 0, 0, 3]))
  }

  /// FFmpeg takes only a cover that is marked as JPEG, PNG or BMP.
  @Test(arguments: [0, 12] as [UInt8]) func anM4AsCoverOfAnotherTypeIsFound(type: UInt8) throws {
    let cover = try scratch.write(
      "a.png", picture([0, 85, 170, 255].map { [$0, $0, $0, 255] }, as: "-c:v png"))
    let path = try scratch.encode(
      Signal.tone(frames: 0..<8000, rate: 8000), rate: 8000,
      as: "ffmpeg -v error -i IN -i \(cover.text) -c:v copy -disposition:v attached_pic -f ipod OUT"
    )
    var bytes = try File(path).contents(limit: .max)
    bytes[try #require(bytes.firstRange(of: "covr".utf8)).upperBound + 11] = type
    #expect(try shades(of: bytes) == [0, 1, 2, 3])
  }
}
