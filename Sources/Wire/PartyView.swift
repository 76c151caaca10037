package import Core

/// The JSON for a room's party features: tallies, and pages of the queue, requests, history and
/// chat.
package struct PartyView {
  /// A broadcast holds this many items of a list. HTTP routes give the rest.
  package static let pageSize = 20
  private static let chatHistory = 50

  private let view: RoomView
  private var room: Room { view.room }

  package init(_ view: RoomView) {
    self.view = view
  }

  /// The counts that change often: members, votes, reactions and quiz answers. It also has the
  /// scrub markers.
  package var tally: JSON {
    let feedback = room.queueScheduler.feedback
    let votes = feedback.skipVotes(among: room.roster)
    let reactions = Reaction.allCases.map {
      JSON.Member(name: $0.rawValue, value: JSON(feedback.reactions[$0] ?? 0))
    }
    return [
      "members": JSON(room.roster.count), "displays": JSON(room.roster.displayCount),
      "entry": JSON(feedback.entry?.number),
      "skipVotes": JSON(votes.cast), "skipVotesNeeded": JSON(votes.needed),
      "reactions": .object(reactions), "quiz": QuizView(view)?.tally ?? .null,
      "scrubs": .array(
        feedback.scrubs.map {
          ["by": view.json(.sender(.member($0.member))), "position": JSON($0.position.seconds)]
        }),
    ]
  }

  /// The entries after the current one.
  package func upcoming(offset: Int = 0, limit: Int? = nil) -> JSON {
    let queue = room.listedPlayback.queue
    let entries = queue.entries(after: room.listedPlayback.destination(now: view.now).entry)
    let page = entries.dropFirst(offset).prefix(limit ?? Self.pageSize)
    return [
      "total": JSON(entries.count), "chosen": JSON(entries.prefix { !$0.isFiller }.count),
      "entries": .array(page.map(view.json)),
    ]
  }

  package func requests(offset: Int = 0, limit: Int? = nil) -> JSON {
    let all = room.queueScheduler.board.requests
    let page = all.dropFirst(offset).prefix(limit ?? Self.pageSize).map(json)
    let newest = all.max { $0.id.number < $1.id.number }
    return [
      "total": JSON(all.count), "requests": .array(page), "newest": newest.map(json) ?? .null,
    ]
  }

  private func json(_ request: Request) -> JSON {
    [
      "id": JSON(request.id.number), "track": view.summary(of: request.track),
      "by": view.json(.sender(request.by)), "votes": JSON(request.voters.count),
      "needsApproval": JSON(request.needsApproval),
    ]
  }

  package func votes(of sender: Sender) -> JSON {
    let board = room.queueScheduler.board
    let feedback = room.queueScheduler.feedback
    let skips = sender.member.map(feedback.skipVoters.contains) ?? false
    let voted = board.requests.filter { $0.voters.contains(sender) }
    return [
      "requests": .array(voted.map { JSON($0.id.number) }),
      "tracks": .array(voted.map { JSON($0.track.text) }),
      "skip": JSON(skips ? feedback.entry?.number : nil),
    ]
  }

  /// A page of the room's history, the newest first.
  package func history(offset: Int, limit: Int) -> JSON {
    let plays = room.queueScheduler.history.plays
    let page = plays.reversed().dropFirst(offset).prefix(limit).map { play in
      let entry = view.json(play.entry).merged(with: ["date": view.date(of: play.start)])
      guard let title = play.title else { return entry }
      var track = Track(id: play.entry.track, path: "", title: title)
      track.live = view.track(play.entry.track)?.live ?? .source
      return entry.merged(with: ["track": track.summary])
    }
    return ["total": JSON(plays.count), "entries": .array(page)]
  }

  /// The newest lines between two ids, oldest first.
  package func chat(after: Int, before: Int, limit: Int) -> JSON {
    let lines = room.chat.lines.filter { after < $0.id && $0.id < before }
    let page = lines.suffix(limit).map { line -> JSON in
      [
        "id": JSON(line.id), "from": view.json(.sender(line.sender)), "text": JSON(line.text),
        "date": view.date(of: line.instant),
      ]
    }
    return ["messages": .array(page), "omitted": JSON(lines.count - page.count)]
  }

  /// The chat lines that are new to a socket that has seen up to `after`. With nil, the recent
  /// history.
  func chatUpdate(after: Int?) -> JSON {
    let limit = after == nil ? Self.chatHistory : Self.pageSize
    return chat(after: after ?? 0, before: .max, limit: limit).merged(with: [
      "replaces": JSON(after == nil)
    ])
  }
}
