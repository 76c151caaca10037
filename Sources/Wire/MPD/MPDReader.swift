package import Core

/// One line from an MPD client.
package struct MPDCommand: Equatable, Sendable {
  private static let maxArguments = 256

  package let name: String
  package let arguments: [String]

  package init(_ name: String, _ arguments: [String] = []) {
    self.name = name
    self.arguments = arguments
  }

  /// `line` has no line break.
  init(parsing line: ArraySlice<UInt8>) throws(Refusal) {
    // This also turns away a browser that some site has sent here with an HTTP request.
    guard let first = line.first, (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(first) else {
      throw Refusal(.unknownType, "A command must start with a small letter.")
    }
    guard String(validating: line, as: UTF8.self) != nil else {
      throw Refusal(.invalidField, "A command must be UTF-8.")
    }
    var scanner = MPDScanner(line.trimmed)
    var words: [String] = []
    while let next = scanner.peek() {
      guard words.count <= Self.maxArguments else {
        throw Refusal(.tooLarge, "A command takes up to \(Self.maxArguments) arguments.")
      }
      words.append(next == UInt8(ascii: "\"") ? try scanner.quoted() : scanner.take { !$0.isSpace })
    }
    self.init(words[0], Array(words.dropFirst()))
  }
}

/// What an MPD client waits for one answer to.
package enum MPDRequest: Equatable, Sendable {
  case command(MPDCommand)
  /// With `marksEach`, each command's answer ends in a line of its own.
  case list([MPDCommand], marksEach: Bool)
}

/// Splits an MPD client's byte stream into requests. After a refusal it cannot read further.
package struct MPDReader {
  package static let maxLineBytes = 16 * 1024
  package static let maxListCommands = 20_000

  /// The bytes of the command list that has not ended yet.
  package private(set) var listBytes = 0
  private var unread: [UInt8] = []
  private var list: (commands: [MPDCommand], marksEach: Bool)?

  package init() {}

  package mutating func read(_ bytes: some Sequence<UInt8>) throws(Refusal) -> [MPDRequest] {
    unread += bytes
    let lines = unread.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
    guard lines.allSatisfy({ $0.count <= Self.maxLineBytes }) else {
      throw Refusal(.tooLarge, "A line may hold up to \(Self.maxLineBytes) bytes.")
    }
    unread = Array(lines.last ?? [])
    var requests: [MPDRequest] = []
    for line in lines.dropLast() {
      if let request = try add(MPDCommand(parsing: line)) { requests.append(request) }
      listBytes = list == nil ? 0 : listBytes + line.count + 1
    }
    return requests
  }

  private mutating func add(_ command: MPDCommand) throws(Refusal) -> MPDRequest? {
    switch (command.name, list != nil) {
    case ("command_list_begin", false): list = ([], false)
    case ("command_list_ok_begin", false): list = ([], true)
    case ("command_list_end", true): return list.take().map(MPDRequest.list)
    case ("idle", true), ("noidle", true):
      throw Refusal(.invalidField, "A command list cannot hold \(command.name).")
    case (_, true):
      guard list?.commands.count ?? 0 < Self.maxListCommands else {
        throw Refusal(.tooLarge, "A command list may hold \(Self.maxListCommands) commands.")
      }
      list?.commands.append(command)
    case (_, false): return .command(command)
    }
    return nil
  }
}

/// Takes words and quoted texts from a command, or from a filter expression.
struct MPDScanner {
  private var rest: ArraySlice<UInt8>

  init(_ bytes: ArraySlice<UInt8>) {
    rest = bytes
  }

  /// The next byte that is no space.
  mutating func peek() -> UInt8? {
    rest = rest.drop(while: \.isSpace)
    return rest.first
  }

  /// Consumes `text` if it comes next.
  mutating func skip(_ text: String) -> Bool {
    guard peek() != nil, rest.starts(with: text.utf8) else { return false }
    rest.removeFirst(text.utf8.count)
    return true
  }

  mutating func take(while belongs: (UInt8) -> Bool) -> String {
    let word = rest.drop(while: \.isSpace).prefix(while: belongs)
    rest = rest[word.endIndex...]
    return String(decoding: word, as: UTF8.self)
  }

  /// A text in single or double quotes. A backslash makes the next byte stand for itself.
  mutating func quoted() throws(Refusal) -> String {
    guard let quote = peek(), "'\"".utf8.contains(quote) else {
      throw Refusal(.invalidField, "A text in quotes is missing.")
    }
    rest.removeFirst()
    var text: [UInt8] = []
    while let byte = rest.popFirst() {
      if byte == quote { return String(decoding: text, as: UTF8.self) }
      text.append(byte == UInt8(ascii: "\\") ? rest.popFirst() ?? byte : byte)
    }
    throw Refusal(.invalidField, "A closing quote is missing.")
  }
}
