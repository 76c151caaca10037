import Core
import Outputs
import Posix
import Relay
import Rooms
import Runtime
import Stream
import Transport

/// `/metrics`, for Prometheus.
@MainActor
struct MetricsRoutes {
  let registry: RoomRegistry
  let sockets: WebSocketOutput
  let streams: HTTPStreamOutput
  let seeks: SeekMetrics
  let loopLag: LoopLag
  let relaying: Relaying?
  let scheduler: any Scheduler

  var all: [Route] { [Route("GET", "/metrics", show)] }

  private func show(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    call.exchange.respond(
      with: .success(Array(exposition.text.utf8)),
      type: "text/plain; version=0.0.4; charset=utf-8", caching: "no-store")
  }

  private var exposition: Exposition {
    let rooms = registry.all
    let byCodec = Codec.allCases.map { codec in
      (#"{codec="\#(codec.rawValue)"}"#, rooms.reduce(0) { $0 + $1.stream.subscriberCount(codec) })
    }
    let playing = rooms.count { $0.stream.timeline.segment(at: scheduler.now).isPlaying }
    var metrics = Exposition()
    metrics.add(
      "tutti_listeners", "gauge", "Sockets, speakers and MP3 encoders that take audio.", byCodec)
    metrics.gauge("tutti_stream_readers", "Players of MP3 streams.", streams.readerCount)
    metrics.gauge(
      "tutti_members", "Devices in rooms.", rooms.reduce(0) { $0 + $1.model.roster.count })
    metrics.gauge("tutti_connections", "Open HTTP and WebSocket connections.", Traffic.connections)
    metrics.gauge("tutti_rooms", "Rooms.", rooms.count)
    metrics.gauge("tutti_playing_rooms", "Rooms that are playing.", playing)
    metrics.counter(
      "tutti_chunks_total", "Audio messages sent on sockets.", sockets.feeds.audioMessageCount)
    metrics.counter(
      "tutti_late_chunks_total", "Those that followed a gap, as a listener fell behind the clock.",
      sockets.feeds.lateMessageCount)
    metrics.counter(
      "tutti_sent_bytes_total", "Bytes sent, without framing or TLS.", Traffic.bytesSent)
    metrics.counter(
      "tutti_refused_connections_total", "Connections beyond a limit.", Traffic.refusedConnections)
    metrics.counter("tutti_seeks_total", "Seeks and skips accepted.", seeks.count)
    metrics.counter(
      "tutti_coalesced_seeks_total", "Those that replaced a target not yet reached.",
      seeks.coalescedCount)
    metrics.histogram(
      "tutti_seek_seconds", "From a seek until the room has reached it.", seeks.durations)
    metrics.histogram(
      "tutti_loop_lag_seconds", "How late the event loop runs a timer.", loopLag.histogram)
    metrics.counter(
      "process_cpu_seconds_total", "Processor time, without helpers.", Usage.processorSeconds)
    metrics.gauge("process_resident_memory_bytes", "Resident memory.", Usage.residentBytes)
    metrics.gauge("process_max_fds", "The limit on open files.", Process.openFileLimit)
    if let relaying { addRelays(of: relaying, to: &metrics) }
    return metrics
  }

  private func addRelays(of relaying: Relaying, to metrics: inout Exposition) {
    let reports = relaying.statistics.reports(now: scheduler.now)
    func each<Value>(_ value: (RelayReport) -> Value) -> [(suffix: String, Value)] {
      reports.map { (#"{relay="\#($0.name)"}"#, value($0.report)) }
    }
    metrics.gauge(
      "tutti_broker_connected", "1 while the server is connected to NATS.",
      relaying.broker.isConnected ? 1 : 0)
    metrics.add("tutti_relay_listeners", "gauge", "Members' sockets on a relay.", each(\.listeners))
    metrics.add(
      "tutti_relay_stream_readers", "gauge", "Players of MP3 streams on a relay.",
      each(\.streamReaders))
    metrics.add(
      "tutti_relay_late_chunks_total", "counter", "A relay's audio messages that followed a gap.",
      each(\.lateMessages))
    metrics.add(
      "tutti_relay_lag_seconds", "gauge", "How long the server's messages take to reach a relay.",
      each(\.lag.seconds))
    metrics.add(
      "tutti_relay_clock_error_seconds", "gauge", "The most that a relay's clock can be out by.",
      each(\.clockError.seconds))
  }
}
