import CZlib

/// Nil if that would save nothing.
package func gzipped(_ bytes: [UInt8]) -> [UInt8]? {
  var input = bytes
  var output = [UInt8](repeating: 0, count: bytes.count)
  var stream = z_stream()
  // zlib remembers the stream's address.
  let count = withUnsafeMutablePointer(to: &stream) { stream -> Int? in
    guard tutti_gzip_init(stream) == Z_OK else { return nil }
    defer { deflateEnd(stream) }
    return input.withUnsafeMutableBufferPointer { input in
      output.withUnsafeMutableBufferPointer { output in
        stream.pointee.next_in = input.baseAddress
        stream.pointee.avail_in = uInt(clamping: input.count)
        stream.pointee.next_out = output.baseAddress
        stream.pointee.avail_out = uInt(clamping: output.count)
        return deflate(stream, Z_FINISH) == Z_STREAM_END ? Int(stream.pointee.total_out) : nil
      }
    }
  }
  return count.map { Array(output[..<$0]) }
}

extension HTTPRequest {
  package var acceptsGzip: Bool {
    (headers[.acceptEncoding] ?? "").lowercased().split(separator: ",").contains { coding in
      let parts = coding.split { " ;=".contains($0) }
      return parts.first == "gzip" && parts.last.flatMap { Double($0) } != 0
    }
  }
}
