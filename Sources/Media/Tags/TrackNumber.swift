/// A track's number as people write it: "3", "03/12", "B2" on a record, or "2-07" for disc 2.
package struct TrackNumber {
  package private(set) var disc: Int?
  package private(set) var side: String?
  package private(set) var number: Int?

  package init(_ text: String) {
    // "/12" is only the total.
    let own = text.uppercased().prefix { $0 != "/" }.trimmingPrefix("SIDE").drop { $0 == " " }
    let letters = own.prefix { ("A"..."Z").contains($0) }
    let runs = own.split { !("0"..."9").contains($0) }
    let numbers = runs.map { UInt16($0).flatMap { $0 > 0 ? Int($0) : nil } }
    number = numbers.first ?? nil
    // A side is one letter, or the same letter twice.
    if letters.count <= 2, Set(letters).count == 1 { side = String(letters) }
    if runs.map(\.count) == [1, 2], own.count == 4, "-.".contains(own.dropFirst().prefix(1)) {
      disc = numbers[0]
      number = numbers[1]
    }
  }
}
