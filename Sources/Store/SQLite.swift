import CSQLite
import Posix

/// A value of one of SQLite's five storage classes.
enum SQLValue {
  case null
  case integer(Int)
  case real(Double)
  case text(String)
  case blob([UInt8])
}

/// A type that can be a statement's parameter.
protocol SQLBindable {
  var sql: SQLValue { get }
}

extension Int: SQLBindable { var sql: SQLValue { .integer(self) } }
extension Bool: SQLBindable { var sql: SQLValue { .integer(self ? 1 : 0) } }
extension Double: SQLBindable { var sql: SQLValue { .real(self) } }
extension String: SQLBindable { var sql: SQLValue { .text(self) } }
extension [UInt8]: SQLBindable { var sql: SQLValue { .blob(self) } }
extension Optional: SQLBindable where Wrapped: SQLBindable {
  var sql: SQLValue { self?.sql ?? .null }
}

/// A result's columns, read from left to right. A null reads as zero or as empty.
struct Row {
  fileprivate let statement: OpaquePointer
  private var column: Int32 = -1

  fileprivate init(_ statement: OpaquePointer) {
    self.statement = statement
  }

  mutating func integer() -> Int { Int(sqlite3_column_int64(statement, advance())) }
  mutating func real() -> Double { sqlite3_column_double(statement, advance()) }
  mutating func flag() -> Bool { integer() != 0 }
  mutating func text() -> String { String(decoding: bytes(), as: UTF8.self) }
  mutating func blob() -> [UInt8] { Array(bytes()) }

  mutating func optional<Value>(_ read: (inout Row) -> Value) -> Value? {
    guard sqlite3_column_type(statement, column + 1) == SQLITE_NULL else { return read(&self) }
    column += 1
    return nil
  }

  private mutating func bytes() -> UnsafeRawBufferPointer {
    let start = sqlite3_column_blob(statement, advance())
    return UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column)))
  }

  private mutating func advance() -> Int32 {
    column += 1
    return column
  }
}

/// One connection, for one thread. Statements are literals, so no user's text can become SQL.
final class SQLite {
  private var handle: OpaquePointer?
  private var statements: [UnsafePointer<UInt8>: OpaquePointer] = [:]

  /// Opens a database file, which must exist.
  init(_ path: Path) throws(Failure) {
    // A relative name that begins with "file:" would be taken for a URI.
    let name = path.isAbsolute ? path : Path(".") / path
    try check(sqlite3_open_v2(name.terminated, &handle, SQLITE_OPEN_READWRITE, nil))
    sqlite3_busy_timeout(handle, 5000)
  }

  deinit {
    for statement in statements.values { sqlite3_finalize(statement) }
    sqlite3_close(handle)
  }

  /// Runs SQL that takes no parameters, such as schemas and settings.
  func script(_ sql: String) throws(Failure) { try check(sqlite3_exec(handle, sql, nil, nil, nil)) }

  func run(_ sql: StaticString, _ values: any SQLBindable...) throws(Failure) {
    try step(sql, values) { _ in }
  }

  func each(_ sql: StaticString, _ values: any SQLBindable..., read: (inout Row) -> Void)
    throws(Failure)
  {
    try step(sql, values, read)
  }

  func first<Value>(_ sql: StaticString, _ values: any SQLBindable..., read: (inout Row) -> Value)
    throws(Failure) -> Value?
  {
    var found: Value?
    try step(sql, values) { found = found ?? read(&$0) }
    return found
  }

  func transaction(_ work: () throws(Failure) -> Void) throws(Failure) {
    try script("BEGIN IMMEDIATE")
    do {
      try work()
      try script("COMMIT")
    } catch {
      try? script("ROLLBACK")
      throw error
    }
  }

  /// Copies the database in one read transaction, which holds up no writer.
  func copy(to other: SQLite) throws(Failure) {
    guard let backup = sqlite3_backup_init(other.handle, "main", handle, "main") else {
      return try other.check(SQLITE_ERROR)
    }
    let status = sqlite3_backup_step(backup, -1)
    sqlite3_backup_finish(backup)
    guard status == SQLITE_DONE else { throw Failure(String(cString: sqlite3_errstr(status))) }
  }

  private func step(_ sql: StaticString, _ values: [any SQLBindable], _ read: (inout Row) -> Void)
    throws(Failure)
  {
    var prepared = statements[sql.utf8Start]
    if prepared == nil {
      try check(sqlite3_prepare_v2(handle, sql.description, -1, &prepared, nil))
    }
    guard let statement = prepared else { return }
    statements[sql.utf8Start] = statement
    defer {
      sqlite3_reset(statement)
      sqlite3_clear_bindings(statement)
    }
    for (index, value) in zip(Int32(1)..., values) {
      try check(bind(value.sql, to: statement, index))
    }
    while case let status = sqlite3_step(statement), status != SQLITE_DONE {
      guard status == SQLITE_ROW else { return try check(status) }
      var row = Row(statement)
      read(&row)
    }
  }

  private func bind(_ value: SQLValue, to statement: OpaquePointer, _ index: Int32) -> Int32 {
    // SQLITE_TRANSIENT, a macro: SQLite takes a copy.
    let copy = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    return switch value {
    case .null: sqlite3_bind_null(statement, index)
    case .integer(let number): sqlite3_bind_int64(statement, index, Int64(number))
    case .real(let number): sqlite3_bind_double(statement, index, number)
    case .text(let text): sqlite3_bind_text(statement, index, text, Int32(text.utf8.count), copy)
    case .blob([]): sqlite3_bind_zeroblob(statement, index, 0)
    case .blob(let bytes): sqlite3_bind_blob(statement, index, bytes, Int32(bytes.count), copy)
    }
  }

  private func check(_ status: Int32) throws(Failure) {
    guard status != SQLITE_OK else { return }
    let message = String(cString: sqlite3_errmsg(handle))
    let code = sqlite3_system_errno(handle)
    let isSystem = [SQLITE_IOERR, SQLITE_CANTOPEN].contains(status) && code != 0
    throw Failure(isSystem ? "\(message) (\(Failure(code: code).reason))" : message)
  }
}
