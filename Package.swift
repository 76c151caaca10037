// swift-tools-version: 6.1
import PackageDescription

let strict: [SwiftSetting] = [
  .enableUpcomingFeature("ExistentialAny"),
  .enableUpcomingFeature("InternalImportsByDefault"),
  .enableUpcomingFeature("MemberImportVisibility"),
]

func module(_ name: String, uses dependencies: [Target.Dependency] = []) -> Target {
  .target(name: name, dependencies: dependencies, swiftSettings: strict)
}

func tests(of name: String, using others: [Target.Dependency] = []) -> Target {
  .testTarget(
    name: name + "Tests", dependencies: [.target(name: name)] + others, swiftSettings: strict)
}

func cLibrary(_ name: String, debianPackage: String) -> Target {
  .systemLibrary(name: name, providers: [.apt([debianPackage])])
}

let package = Package(
  name: "Tutti",
  targets: [
    .executableTarget(
      name: "tutti", dependencies: ["Core", "Crypto", "Posix", "Server"], swiftSettings: strict),
    module(
      "Server",
      uses: ["Audio", "Core", "Crypto", "Demo", "Library", "Posix", "Store", "Transport", "Wire"]),
    module("Core"),
    module("Wire", uses: ["Core"]),
    module("Audio", uses: ["Core", "Posix", "CMpg123", "COpus", "CSoxr"]),
    module("Library", uses: ["Audio", "Core", "Crypto", "Posix", "CTagLib"]),
    module("Demo", uses: ["Core", "Posix", "CLame"]),
    module("Store", uses: ["Core", "Crypto", "Posix"]),
    module("Transport", uses: ["Core", "Crypto", "Posix", "CWebSockets"]),
    module("Crypto", uses: ["Core", "Posix", "COpenSSL"]),
    module("Posix"),

    cLibrary("CLame", debianPackage: "libmp3lame-dev"),
    cLibrary("CMpg123", debianPackage: "libmpg123-dev"),
    cLibrary("COpenSSL", debianPackage: "libssl-dev"),
    cLibrary("COpus", debianPackage: "libopus-dev"),
    cLibrary("CSoxr", debianPackage: "libsoxr-dev"),
    cLibrary("CWebSockets", debianPackage: "libwebsockets-dev"),
    .target(name: "CTagLib", linkerSettings: [.linkedLibrary("tag")]),

    tests(of: "Core"),
    tests(of: "Wire", using: ["Core", "Posix"]),
    tests(of: "Audio", using: ["Core", "Demo", "Posix", "TestSupport"]),
    tests(of: "Library", using: ["Core", "Posix", "TestSupport"]),
    tests(of: "Store", using: ["Posix", "TestSupport"]),
    tests(of: "Server", using: ["Core", "Transport"]),
    .target(
      name: "TestSupport", dependencies: ["Core", "Demo", "Posix"], path: "Tests/TestSupport",
      swiftSettings: strict),
  ],
  cxxLanguageStandard: .cxx17
)
