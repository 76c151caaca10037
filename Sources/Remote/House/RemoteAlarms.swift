import Core
import Transport
import Wire

/// Lists and changes a room's alarms, over HTTP.
struct RemoteAlarms {
  let room: RemoteRoom

  private var path: String { room.path + "/alarms" }

  func list() throws(RemoteError) -> Report {
    let answer = try room.api.call(path)
    let lines = answer["alarms"]?.elements?.map(Self.line) ?? []
    return Report(lines: lines.isEmpty ? ["There are no alarms."] : lines, json: answer)
  }

  func add(_ request: AlarmRequest) throws(RemoteError) -> Report {
    let body = request.fields.merged(with: ["music": try music(for: request)])
    let alarm = try room.api.call(path, body: body)
    return Report(lines: [Self.line(alarm)], json: alarm)
  }

  func enable(_ id: String, _ isOn: Bool) throws(RemoteError) -> Report {
    let alarm = try room.api.call(
      "\(path)/\(id.percentEscaped)", method: "PATCH", body: ["enabled": JSON(isOn)])
    return Report(lines: [Self.line(alarm)], json: alarm)
  }

  func delete(_ id: String) throws(RemoteError) -> Report {
    Report(
      lines: ["Deleted."], json: try room.api.call("\(path)/\(id.percentEscaped)", method: "DELETE")
    )
  }

  private func music(for request: AlarmRequest) throws(RemoteError) -> JSON {
    guard !request.query.isEmpty else { return ["kind": "library"] }
    let library = RemoteLibrary(api: room.api)
    let found = try library.results(for: request.query, limit: 1)
    let top = request.kinds.filter { $0.rawValue + "s" == found["top"]?.text }
    for kind in top + request.kinds {
      guard let id = found[kind.rawValue + "s"]?["items"]?.elements?.first?["id"] else { continue }
      return ["kind": JSON(kind.rawValue), "id": id]
    }
    throw try library.noMatch(request.query)
  }

  private static func line(_ alarm: JSON) -> String {
    let days = alarm["days"]?.elements?.compactMap { $0.line() } ?? []
    let parts = [
      alarm["id"]?.line(), alarm["time"]?.line(), alarm["timeZone"]?.line() ?? "server's time",
      days.isEmpty ? "once" : days.count == 7 ? "daily" : days.joined(separator: ","),
      alarm["music"]?["name"]?.line() ?? "The library",
      "volume \(DisplayText.percent(alarm["volume"]?.number ?? 0))",
      alarm["enabled"]?.flag == true ? nil : "(off)",
    ]
    return parts.compactMap(\.self).joined(separator: "  ")
  }
}
