/// The sizes and rates beyond which the server refuses. Each limit has a command-line flag.
package struct Limits: Equatable, Sendable {
  package var messageBytes = 64 * 1024
  package var jsonDepth = 32
  /// The time allowed to finish a request's headers, and again to say hello on a socket.
  package var handshakeSeconds = 10
  package var connectionsPerAddress = 256
  package var listenersPerRoom = 20_000
  package var rooms = 1000
  package var devices = 100_000
  package var speakers = 256
  package var queueEntries = 10_000
  package var seeksPerSecond = 100
  package var tracks = 500_000
  package var playlists = 1000
  package var playlistMegabytes = 4
  package var uploadMegabytes = 1024
  package var roomUploadMegabytes = 4096
  package var allUploadMegabytes = 16_384
  package var uploadsPerRoom = 1000
  package var chatsPerMinute = 60
  package var requestsPerRoom = 100
  package var requestsPerMember = 5
  /// How long a join code stays valid.
  package var codeMinutes = 15
  /// The next three limits are for open rooms, which anyone may create.
  package var openRooms = 50
  package var openRoomMegabytes = 256
  package var openRoomMinutes = 24 * 60
  package var feeds = 500
  /// A feed's size after decompression, counting all of its pages together.
  package var feedMegabytes = 32
  package var episodesPerFeed = 10_000
  package var episodeMegabytes = 2048
  package var cacheMegabytes = 4096
  /// Sources and stations that run at once.
  package var liveItems = 16
  /// The disk for all live items' recent sound.
  package var liveMegabytes = 2048
  package var stations = 1000

  package init() {}
}
