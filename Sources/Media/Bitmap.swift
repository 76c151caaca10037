import CFFmpeg
import Core

/// A cover's pixels, on their way from any picture to a JPEG or a PNG.
struct Bitmap {
  /// Red, green, blue and alpha.
  private typealias Pixel = SIMD4<UInt8>

  private static let scalerFlags = SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT
  /// A drawing that is brighter than this, from 0 to 255, would be lost on white.
  private static let maxBrightnessOnWhite = 180

  private var width: Int
  private var height: Int
  private var pixels: [Pixel]

  init?(_ frame: UnsafeMutablePointer<AVFrame>, scaledBy factor: Double) {
    let source = frame.pointee
    width = max(Int((Double(source.width) * factor).rounded()), 1)
    height = max(Int((Double(source.height) * factor).rounded()), 1)
    var scaled = av_frame_alloc()
    defer { av_frame_free(&scaled) }
    guard let scaled, Self.convert(frame, into: scaled, AV_PIX_FMT_RGBA, width, height),
      let start = UnsafeRawPointer(scaled.pointee.data.0)
    else { return nil }
    pixels = []
    for row in 0..<height {
      let first = (start + row * Int(scaled.pointee.linesize.0)).assumingMemoryBound(to: Pixel.self)
      pixels += UnsafeBufferPointer(start: first, count: width)
    }
  }

  /// JPEG has no transparency, so the picture is laid on white, or on black if it is bright itself.
  var opaque: Bitmap {
    guard pixels.contains(where: { $0.w < 255 }) else { return self }
    let coverage = pixels.reduce(0) { $0 + Int($1.w) }
    let light = pixels.reduce(0) { $0 + (Int($1.x) * 3 + Int($1.y) * 6 + Int($1.z)) * Int($1.w) }
    let ground: UInt16 = light > 10 * Self.maxBrightnessOnWhite * coverage ? 0 : 255
    var result = self
    result.pixels = pixels.map { pixel in
      let alpha = UInt16(pixel.w)
      let mixed =
        (SIMD4<UInt16>(truncatingIfNeeded: pixel) &* alpha &+ ground * (255 - alpha)) / 255
      return Pixel(UInt8(mixed.x), UInt8(mixed.y), UInt8(mixed.z), 255)
    }
    return result
  }

  /// Upright, given an EXIF orientation. From 5 on, the stored rows are the columns.
  func turned(by orientation: Int) -> Bitmap {
    guard (2...8).contains(orientation) else { return self }
    let swapsAxes = orientation >= 5
    let mirrorsColumns = [2, 3, 7, 8].contains(orientation)
    let mirrorsRows = [3, 4, 6, 7].contains(orientation)
    var result = self
    if swapsAxes { swap(&result.width, &result.height) }
    for row in 0..<height {
      for column in 0..<width {
        let x = mirrorsColumns ? width - 1 - column : column
        let y = mirrorsRows ? height - 1 - row : row
        result.pixels[swapsAxes ? x * height + y : y * width + x] = pixels[row * width + column]
      }
    }
    return result
  }

  /// In the middle of a black canvas.
  func centred(on canvas: Canvas) -> Bitmap {
    var result = self
    result.width = canvas.width
    result.height = canvas.height
    result.pixels = Array(repeating: Pixel(0, 0, 0, 255), count: canvas.width * canvas.height)
    let (columns, rows) = (min(width, canvas.width), min(height, canvas.height))
    for row in 0..<rows {
      let start = ((canvas.height - rows) / 2 + row) * canvas.width + (canvas.width - columns) / 2
      result.pixels[start..<start + columns] = pixels[row * width..<row * width + columns]
    }
    return result
  }

  /// Calls `work` with the pixels in another format.
  func withFrame<Value>(as format: AVPixelFormat, _ work: (UnsafeMutablePointer<AVFrame>) -> Value?)
    -> Value?
  {
    var source = av_frame_alloc()
    var converted = av_frame_alloc()
    defer {
      av_frame_free(&source)
      av_frame_free(&converted)
    }
    guard let source, let converted else { return nil }
    source.pointee.width = Int32(width)
    source.pointee.height = Int32(height)
    source.pointee.format = AV_PIX_FMT_RGBA.rawValue
    guard av_frame_get_buffer(source, 0) >= 0 else { return nil }
    let rowBytes = Int32(4 * width)
    pixels.withUnsafeBytes {
      av_image_copy_plane(
        source.pointee.data.0, source.pointee.linesize.0, $0.bindMemory(to: UInt8.self).baseAddress,
        rowBytes, rowBytes, Int32(height))
    }
    return Self.convert(source, into: converted, format, width, height)
      ? work(converted) : nil
  }

  private static func convert(
    _ source: UnsafeMutablePointer<AVFrame>, into result: UnsafeMutablePointer<AVFrame>,
    _ format: AVPixelFormat, _ width: Int, _ height: Int
  ) -> Bool {
    result.pointee.width = Int32(width)
    result.pointee.height = Int32(height)
    result.pointee.format = format.rawValue
    let scaler = sws_getContext(
      source.pointee.width, source.pointee.height, AVPixelFormat(source.pointee.format),
      result.pointee.width, result.pointee.height, format, scalerFlags, nil, nil, nil)
    defer { sws_freeContext(scaler) }
    return scaler != nil && sws_scale_frame(scaler, result, source) >= 0
  }
}
