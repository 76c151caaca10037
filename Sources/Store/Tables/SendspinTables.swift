import Posix

/// What the server keeps about Sendspin devices, besides what it keeps of every speaker.
package struct SendspinRecords: Equatable, Sendable {
  /// By a device's public key, the key that was agreed in pairing it.
  package var pairings: [[UInt8]: [UInt8]] = [:]
  /// The service names of the devices that the server connects to.
  package var dialled: Set<String> = []

  package init() {}
}

struct SendspinTables {
  let sql: SQLite

  func load() throws(Failure) -> SendspinRecords {
    var records = SendspinRecords()
    try sql.each("SELECT public_key, psk FROM sendspin_pairings") { row in
      let key = row.blob()
      records.pairings[key] = row.blob()
    }
    try sql.each("SELECT name FROM sendspin_dialled") { records.dialled.insert($0.text()) }
    return records
  }

  func save(_ records: SendspinRecords) throws(Failure) {
    try sql.script("DELETE FROM sendspin_pairings; DELETE FROM sendspin_dialled")
    for (key, psk) in records.pairings {
      try sql.run("INSERT INTO sendspin_pairings VALUES (?, ?)", key, psk)
    }
    for name in records.dialled { try sql.run("INSERT INTO sendspin_dialled VALUES (?)", name) }
  }
}
