import Core
import Posix
import Transport

/// The server's metrics in Prometheus's text format.
@MainActor
struct Exposition {
  private(set) var text = ""

  init(of directory: Directory) {
    let (metrics, rooms, now) = (directory.services.metrics, directory.rooms.values, EventLoop.now)
    let byCodec = Codec.allCases.map { codec in
      (#"{codec="\#(codec.rawValue)"}"#, rooms.reduce(0) { $0 + $1.feed.listenerCount(codec) })
    }
    add("tutti_listeners", "gauge", "Sockets and speakers that take audio.", byCodec)
    gauge("tutti_members", "Devices in rooms.", rooms.reduce(0) { $0 + $1.model.roster.count })
    gauge("tutti_connections", "Open HTTP and WebSocket connections.", Traffic.connections)
    gauge("tutti_rooms", "Rooms.", rooms.count)
    gauge(
      "tutti_playing_rooms", "Rooms that are playing.",
      rooms.count { $0.model.playback.timeline.segment(at: now).isPlaying })
    counter("tutti_chunks_total", "Audio messages sent on sockets.", metrics.audioMessages)
    counter(
      "tutti_late_chunks_total", "Those that followed a gap, as a listener fell behind the clock.",
      metrics.lateChunks)
    counter("tutti_sent_bytes_total", "Bytes sent, without framing or TLS.", Traffic.bytesSent)
    counter(
      "tutti_refused_connections_total", "Connections beyond a limit.", Traffic.refusedConnections)
    counter("tutti_seeks_total", "Seeks and skips accepted.", metrics.seeks)
    counter(
      "tutti_coalesced_seeks_total", "Those that replaced a target not yet reached.",
      metrics.coalescedSeeks)
    histogram(
      "tutti_seek_seconds", "From a seek until the room has reached it.", metrics.seekTime)
    histogram("tutti_loop_lag_seconds", "How late the event loop runs a timer.", metrics.loopLag)
    counter("process_cpu_seconds_total", "Processor time, without helpers.", Usage.processorSeconds)
    gauge("process_resident_memory_bytes", "Resident memory.", Usage.residentBytes)
    gauge("process_max_fds", "The limit on open files.", Process.openFileLimit)
  }

  private mutating func gauge(_ name: String, _ help: String, _ value: Int) {
    add(name, "gauge", help, [("", value)])
  }

  private mutating func counter(_ name: String, _ help: String, _ value: some Numeric) {
    add(name, "counter", help, [("", value)])
  }

  private mutating func histogram(_ name: String, _ help: String, _ histogram: Histogram) {
    let bounds = Histogram.bounds.map(\.description) + ["+Inf"]
    let buckets = zip(bounds, histogram.counts + [histogram.count]).map {
      (#"_bucket{le="\#($0)"}"#, $1)
    }
    add(name, "histogram", help, buckets + [("_count", histogram.count)])
    text += "\(name)_sum \(histogram.sum.seconds)\n"
  }

  private mutating func add(
    _ name: String, _ type: String, _ help: String, _ samples: [(suffix: String, some Numeric)]
  ) {
    text += "# HELP \(name) \(help)\n# TYPE \(name) \(type)\n"
    for (suffix, value) in samples { text += "\(name)\(suffix) \(value)\n" }
  }
}
