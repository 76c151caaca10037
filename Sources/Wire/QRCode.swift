import CQREncode

/// A QR code's modules, without the quiet zone.
package struct QRCode {
  /// The modules by row, with true for dark.
  private let rows: [[Bool]]

  /// Fails for text that is too long.
  package init?(_ text: String) {
    guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L) else { return nil }
    defer { QRcode_free(code) }
    let width = Int(code.pointee.width)
    rows = (0..<width).map { row in (0..<width).map { code.pointee.data[row * width + $0] & 1 == 1 }
    }
  }

  /// A string for each row, with "1" for dark.
  package var json: JSON { .array(rows.map { JSON(String($0.map { $0 ? "1" : "0" })) }) }

  /// The code as lines for a terminal: two modules to a character, with the quiet zone. The light
  /// modules are the ones drawn.
  package var lines: [String] {
    let span = -2..<rows.count + 2
    func isLight(_ row: Int, _ column: Int) -> Bool {
      !(rows.indices.contains(row) && rows.indices.contains(column) && rows[row][column])
    }
    return stride(from: span.lowerBound, to: span.upperBound, by: 2).map { row in
      String(
        span.map {
          isLight(row, $0) ? (isLight(row + 1, $0) ? "█" : "▀") : (isLight(row + 1, $0) ? "▄" : " ")
        })
    }
  }
}
