import Core
import Media
import Posix
import Remote
import Server
import Store

func exit(_ status: Int32, because failure: Failure) -> Never {
  Process.print(
    "tutti: \(failure.reason)\(failure.reason.hasSuffix("?") ? "" : ".")", toStandardError: true)
  Process.exit(status)
}

Process.useUTF8()

let command: Command
do {
  command = try Command(arguments: Process.arguments)
} catch {
  exit(2, because: error)
}

do throws(Failure) {
  switch command {
  case .print(let text): Process.print(text)
  case .doctor(let configuration): Process.exit(try Doctor.examine(configuration) ? 0 : 1)
  case .serve(let configuration): try Application.serve(configuration, version: Help.version)
  case .relay(let configuration): try RelayApplication(configuration, version: Help.version).serve()
  case .backup(let file, let dataFolder):
    let missing = try Backup.write(from: DataFolder.path(given: dataFolder), to: file)
    for name in missing {
      Process.print("tutti: \(name.quoted) is missing.", toStandardError: true)
    }
    Process.print("Backed up to \(file.text.quoted).")
  case .restore(let file, let dataFolder):
    let replaced = try Restore.run(from: file, into: DataFolder.path(given: dataFolder))
    Process.print("Restored \(file.text.quoted).")
    if let replaced { Process.print("What it replaced is in \(replaced.text.quoted).") }
  case .remote(let arguments): Process.exit(RemoteControl.remote(arguments))
  case .rooms(let arguments): Process.exit(RemoteControl.rooms(arguments))
  case .helper(let niceness): HelperService.run(niceness: niceness)
  }
} catch {
  exit(1, because: error)
}
Process.exit(0)
