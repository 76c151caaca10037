/// Completions, made from the help.
enum Shell: String, CaseIterable {
  case bash, zsh, fish

  var completions: String {
    switch self {
    case .bash: Self.forBash
    case .zsh: Self.forZsh
    case .fish: Self.forFish
    }
  }

  private static var forBash: String {
    func completion(_ value: Flag.Value) -> String {
      switch value {
      case .file: "compopt -o default"
      case .folder: "compopt -o dirnames"
      case .word(let words): "words='\(words.joined(separator: " "))'"
      case .none, .other: ":"
      }
    }
    let values = Help.commands.flatMap { command in
      command.options.filter { $0.value != .none }.map {
        "  \(command.name):\($0.name):*) \(completion($0.value)) ;;"
      }
    }
    let others = Help.commands.flatMap {
      [
        "  \($0.name):*:-*) \(completion(.word($0.options.map(\.name)))) ;;",
        "  \($0.name):*) \(completion($0.operands)) ;;",
      ]
    }
    return """
      _tutti() {
        local words= command=${COMP_WORDS[1]}
        ((COMP_CWORD > 1)) || command=
        case $command:$3:$2 in
        :*) \(completion(.word(Help.commands.map(\.name) + ["--help", "--version"]))) ;;
      \((values + others).joined(separator: "\n"))
        esac
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
      }
      complete -F _tutti tutti
      """
  }

  private static var forZsh: String {
    func completion(_ value: Flag.Value) -> String {
      switch value {
      case .none: ""
      case .file: ":file:_files"
      case .folder: ":folder:_files -/"
      case .word(let words): ":word:(\(words.joined(separator: " ")))"
      case .other(let name): ":\(name): "
      }
    }
    let cases = Help.commands.filter { !$0.usage.isEmpty }.map { command in
      let options = command.options.map { "\"*\($0.name)[\($0.help)]\(completion($0.value))\"" }
      let operands = command.operands == .none ? [] : ["\"*\(completion(command.operands))\""]
      return "\(command.name)) _arguments \((options + operands).joined(separator: " \\\n  ")) ;;"
    }
    return """
      #compdef tutti
      if ((CURRENT == 2)); then
        local -a names=(\(Help.commands.map { "\"\($0.name):\($0.summary)\"" }.joined(separator: " ")))
        _describe command names
        return
      fi
      shift words
      ((CURRENT--))
      case $words[1] in
      \(cases.joined(separator: "\n"))
      esac
      """
  }

  private static var forFish: String {
    func completion(_ value: Flag.Value) -> String {
      switch value {
      case .none: ""
      case .file: " -rF"
      case .folder: " -xa '(__fish_complete_directories)'"
      case .word(let words): " -xa '\(words.joined(separator: " "))'"
      case .other: " -x"
      }
    }
    let lines = Help.commands.flatMap { command in
      let start = "complete -c tutti -n '__fish_seen_subcommand_from \(command.name)'"
      return [
        "complete -c tutti -n __fish_use_subcommand -a \(command.name) -d \"\(command.summary)\""
      ]
        + (command.operands == .none ? [] : [start + completion(command.operands)])
        + command.options.map {
          "\(start) -l \($0.name.dropFirst(2)) -d \"\($0.help)\"\(completion($0.value))"
        }
    }
    return (["complete -c tutti -f"] + lines).joined(separator: "\n")
  }
}
