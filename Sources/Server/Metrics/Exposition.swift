import Core
import Runtime

/// Writes metrics in Prometheus's text format.
struct Exposition {
  private(set) var text = ""

  mutating func gauge(_ name: String, _ help: String, _ value: Int) {
    add(name, "gauge", help, [("", value)])
  }

  mutating func counter(_ name: String, _ help: String, _ value: some Numeric) {
    add(name, "counter", help, [("", value)])
  }

  mutating func histogram(_ name: String, _ help: String, _ histogram: Histogram) {
    let bounds = Histogram.bounds.map(\.description) + ["+Inf"]
    let buckets = zip(bounds, histogram.counts + [histogram.count]).map {
      (#"_bucket{le="\#($0)"}"#, $1)
    }
    add(name, "histogram", help, buckets + [("_count", histogram.count)])
    text += "\(name)_sum \(histogram.sum.seconds)\n"
  }

  mutating func add(
    _ name: String, _ type: String, _ help: String, _ samples: [(suffix: String, some Numeric)]
  ) {
    text += "# HELP \(name) \(help)\n# TYPE \(name) \(type)\n"
    for (suffix, value) in samples { text += "\(name)\(suffix) \(value)\n" }
  }
}
