import Core
package import Posix
import Store

/// `tutti doctor`: tries what `tutti serve` would need, and repairs nothing.
@MainActor
package enum Doctor {
  /// Prints each finding. Returns whether the server would work.
  package static func examine(_ configuration: Configuration) throws(Failure) -> Bool {
    let data = DataFolder(unopened: try DataFolder.path(given: configuration.dataFolder))
    let folders = FolderChecks(configuration: configuration, data: data)
    let network = NetworkChecks(configuration: configuration, data: data)
    var verdicts: [Diagnosis.Verdict] = []
    let broker = BrokerChecks(configuration: configuration)
    for check in folders.all + DataChecks(data: data).all + network.all + broker.all {
      for diagnosis in check() {
        Process.print(diagnosis.text)
        verdicts.append(diagnosis.verdict)
      }
    }
    let counts = [Diagnosis.Verdict.problem, .warning].map { verdict in
      verdicts.count { $0 == verdict }.of(verdict.rawValue)
    }
    Process.print("\nFound \(counts[0]) and \(counts[1]).")
    return !verdicts.contains(.problem)
  }
}
