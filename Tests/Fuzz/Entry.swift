import Posix

private let chosen = Process.variable("FUZZ_TARGET").flatMap { Target(rawValue: $0.text) }

/// libFuzzer calls it with each input. scripts/fuzz builds and starts that.
@_cdecl("LLVMFuzzerTestOneInput")
public func testOneInput(_ bytes: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
  guard let chosen else {
    Process.print("Name one of: \(Target.allCases.map(\.rawValue))", toStandardError: true)
    Process.exit(2)
  }
  chosen.run(Array(UnsafeBufferPointer(start: bytes, count: count)))
  return 0
}
