/// A random name, which a member has until they choose their own.
package enum GeneratedName {
  private static let moods = [
    "Airy", "Bold", "Breezy", "Bright", "Brisk", "Calm", "Dapper", "Dreamy", "Gentle", "Golden",
    "Groovy", "Jolly", "Lively", "Lucky", "Mellow", "Merry", "Nimble", "Silver", "Smooth", "Snappy",
    "Sunny", "Swift", "Velvet", "Witty",
  ]
  private static let instruments = [
    "Banjo", "Bassoon", "Bongo", "Bugle", "Cello", "Clarinet", "Cymbal", "Fiddle", "Flute", "Gong",
    "Harp", "Kalimba", "Kazoo", "Koto", "Lute", "Marimba", "Oboe", "Piano", "Piccolo", "Sitar",
    "Tabla", "Trumpet", "Tuba", "Ukulele",
  ]

  package static func pick(using random: inout some RandomNumberGenerator) -> String {
    [moods, instruments].compactMap { $0.randomElement(using: &random) }.joined(separator: " ")
  }
}
