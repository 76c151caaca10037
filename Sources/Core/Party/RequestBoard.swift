/// Identifies a request within its room.
package struct RequestID: Hashable, Sendable {
  package let number: Int

  package init(_ number: Int) {
    self.number = number
  }
}

/// A track that a listener has asked for, with its votes.
package struct Request: Equatable, Sendable {
  package let id: RequestID
  package let track: TrackID
  package fileprivate(set) var by: Sender
  package var voters: Set<Sender>
  /// The track is a guest's upload, so autoplay leaves it for a DJ to accept.
  package let needsApproval: Bool

  package init(
    id: RequestID, track: TrackID, by: Sender, voters: Set<Sender>, needsApproval: Bool = false
  ) {
    self.needsApproval = needsApproval
    self.id = id
    self.track = track
    self.by = by
    self.voters = voters
  }
}

/// What has become of a request. The raw value is the code of the notice that its sender gets.
package enum RequestFate: String, Sendable {
  case accepted = "request_accepted"
  case declined = "request_declined"
  case playing = "request_playing"
  case restored = "request_restored"
}

/// The tracks that listeners have asked for.
package struct RequestBoard: Sendable {
  /// Ordered by votes, the most first. Ties go to the older request.
  package private(set) var requests: [Request] = []
  package private(set) var lastNumber = 0
  package private(set) var revision = 0

  package init(requests: [Request] = [], lastNumber: Int = 0) {
    self.requests = requests
    self.lastNumber = lastNumber
    rank()
  }

  subscript(id: RequestID) -> Request? { requests.first { $0.id == id } }

  /// Adds a request. Asking for a track that is already requested counts as a vote for it.
  mutating func add(_ track: TrackID, by sender: Sender, needsApproval: Bool, limits: Limits)
    throws(Refusal)
  {
    if let same = requests.first(where: { $0.track == track }) {
      return vote(true, on: same.id, by: sender)
    }
    try checkSpace(for: sender, needsApproval: needsApproval, limits: limits)
    lastNumber += 1
    requests.append(
      Request(
        id: RequestID(lastNumber), track: track, by: sender, voters: [sender],
        needsApproval: needsApproval))
    rank()
  }

  func checkSpace(for sender: Sender, needsApproval: Bool, limits: Limits) throws(Refusal) {
    // Autoplay never takes these, so they must not crowd out the other requests.
    let maxUploads = GuestShare.allGuests.portion(of: limits.requestsPerRoom)
    guard !needsApproval || requests.count(where: \.needsApproval) < maxUploads else {
      throw Refusal(.tooManyRequests, "\(maxUploads) uploads are already waiting for a DJ.")
    }
    guard requests.count(where: { $0.by == sender }) < limits.requestsPerMember else {
      throw Refusal(
        .tooManyRequests,
        "You may have \(limits.requestsPerMember) requests waiting. Take one back, or wait until one plays."
      )
    }
    guard requests.count < limits.requestsPerRoom else {
      throw Refusal(
        .tooManyRequests, "The room holds \(limits.requestsPerRoom) requests. Vote for one instead."
      )
    }
  }

  /// Casts or withdraws a vote. A request that loses its last vote is removed. One that its
  /// sender takes back passes to another who wants it.
  mutating func vote(_ isFor: Bool, on id: RequestID, by sender: Sender) {
    guard let index = requests.firstIndex(where: { $0.id == id }) else { return }
    if isFor {
      requests[index].voters.insert(sender)
    } else {
      requests[index].voters.remove(sender)
      let heir = requests[index].voters.min {
        $0.member?.number ?? .max < $1.member?.number ?? .max
      }
      if requests[index].by == sender, let heir { requests[index].by = heir }
    }
    rank()
  }

  /// Puts back a request that was accepted, unless its track has been requested again.
  mutating func restore(_ request: Request) {
    guard !requests.contains(where: { $0.track == request.track }) else { return }
    requests.append(request)
    rank()
  }

  mutating func removeAll(where isUnwanted: (Request) -> Bool) {
    guard requests.contains(where: isUnwanted) else { return }
    requests.removeAll(where: isUnwanted)
    revision += 1
  }

  mutating func withdrawVotes(of sender: Sender) {
    for index in requests.indices { requests[index].voters.remove(sender) }
    rank()
  }

  private mutating func rank() {
    requests.removeAll(where: \.voters.isEmpty)
    requests.sort { ($1.voters.count, $0.id.number) < ($0.voters.count, $1.id.number) }
    revision += 1
  }
}
