import Posix
import Server

let version = "0.1.0"

func exit(_ status: Int32, because failure: Failure) -> Never {
  Process.print(
    "tutti: \(failure.reason)\(failure.reason.hasSuffix("?") ? "" : ".")", toStandardError: true)
  Process.exit(status)
}

let command: Command
do {
  command = try Command(arguments: Process.arguments)
} catch {
  exit(2, because: error)
}

switch command {
case .help: Process.print(Command.helpText)
case .version: Process.print("tutti \(version)")
case .serve(let configuration):
  do {
    try Application.serve(configuration)
  } catch {
    exit(1, because: error)
  }
}
Process.exit(0)
