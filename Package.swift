// swift-tools-version: 6.1
import PackageDescription

let strict: [SwiftSetting] = [
  .enableUpcomingFeature("ExistentialAny"),
  .enableUpcomingFeature("InternalImportsByDefault"),
  .enableUpcomingFeature("MemberImportVisibility"),
]

/// Without optimisation, the loops over samples would take most of the tests' time.
let optimised = strict + [.unsafeFlags(["-O"], .when(configuration: .debug))]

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
      name: "tutti",
      dependencies: [
        "Addresses", "Core", "Crypto", "Inputs", "Media", "Posix", "Relay", "Remote", "Runtime",
        "Server",
        "Store",
        "Transport",
      ],
      swiftSettings: strict),
    module(
      "Server",
      uses: [
        "Audio", "Core", "Crypto", "Discovery", "Feeds", "Fetch", "Inputs", "Library", "Media",
        "MPD", "Music", "Outputs", "Podcasts", "Posix", "Relay", "Rooms", "Runtime", "Store",
        "Stream", "Transport", "Wire",
      ]),
    module(
      "Relay",
      uses: [
        "Core", "Crypto", "Outputs", "Posix", "Rooms", "Runtime", "Stream", "Transport", "Wire",
        "CNATS",
      ]),
    module(
      "Inputs",
      uses: [
        "Addresses", "Audio", "Core", "Crypto", "Feeds", "Fetch", "Library", "Media", "Posix",
        "Rooms",
        "Runtime", "Store", "Transport", "Wire",
      ]),
    module(
      "Outputs",
      uses: [
        "Audio", "Core", "Crypto", "Posix", "Rooms", "Runtime", "Store", "Stream", "Transport",
        "Wire",
      ]),
    module(
      "MPD",
      uses: [
        "Core", "Crypto", "Feeds", "Library", "Media", "Music", "Posix", "Rooms", "Runtime",
        "Store", "Stream",
        "Transport", "Wire",
      ]),
    module(
      "Music",
      uses: [
        "Audio", "Core", "Crypto", "Demo", "Library", "Media", "Posix", "Rooms", "Runtime", "Store",
      ]),
    module(
      "Podcasts",
      uses: [
        "Audio", "Core", "Crypto", "Feeds", "Fetch", "Library", "Media", "Posix", "Rooms",
        "Runtime", "Store", "Wire",
      ]),
    module(
      "Rooms",
      uses: [
        "Audio", "Core", "Crypto", "Library", "Media", "Posix", "Runtime", "Store", "Stream",
        "Wire",
      ]),
    module("Stream", uses: ["Core"]),
    module("Runtime", uses: ["Core", "Posix", "CUV"]),
    module("Remote", uses: ["Core", "Fetch", "Posix", "Runtime", "Store", "Transport", "Wire"]),
    module("Core"),
    module("Wire", uses: ["Core", "CQREncode"]),
    .target(
      name: "Audio",
      dependencies: [
        "Core", "Media", "Posix", "Runtime", "Stream", "CFFmpeg", "CFLAC", "CLame", "COpus",
        "CSonic", "CSoxr",
      ],
      swiftSettings: optimised),
    module(
      "Media",
      uses: [
        "Core", "Posix", "CEbur128", "CFFmpeg", "CFLAC", "CMpg123", "COpusFile", "CTagLib",
        "CVorbisFile",
      ]),
    module(
      "Library", uses: ["Addresses", "Core", "Crypto", "Feeds", "Media", "Posix", "CUtf8proc"]),
    module("Demo", uses: ["Audio", "Core", "Posix"]),
    module(
      "Store", uses: ["Core", "Crypto", "Feeds", "Library", "Media", "Posix", "Runtime", "CSQLite"]),
    module(
      "Transport",
      uses: [
        "Addresses", "Core", "Crypto", "Posix", "Runtime", "Wire", "CReadHook", "CWebSockets",
        "CZlib",
      ]),
    module("Feeds", uses: ["Addresses", "Core", "Posix", "Wire", "CTime", "CXML2"]),
    module("Fetch", uses: ["Addresses", "Core", "Posix", "CCurl", "CZlib"]),
    module("Addresses", uses: ["Core", "CCurl"]),
    module("Crypto", uses: ["Core", "Posix", "COpenSSL"]),
    module("Discovery", uses: ["Core", "Posix", "Runtime", "CAvahi"]),
    module("Posix", uses: ["CICU", "CTimeZone"]),

    cLibrary("CAvahi", debianPackage: "libavahi-client-dev"),
    cLibrary("CCurl", debianPackage: "libcurl4-openssl-dev"),
    cLibrary("CEbur128", debianPackage: "libebur128-dev"),
    cLibrary("CFFmpeg", debianPackage: "libavformat-dev"),
    cLibrary("CFLAC", debianPackage: "libflac-dev"),
    cLibrary("CLame", debianPackage: "libmp3lame-dev"),
    cLibrary("CMpg123", debianPackage: "libmpg123-dev"),
    cLibrary("CNATS", debianPackage: "libnats-dev"),
    cLibrary("COpenSSL", debianPackage: "libssl-dev"),
    cLibrary("COpus", debianPackage: "libopus-dev"),
    // Its header includes Opus's from a folder that only pkg-config knows.
    .systemLibrary(
      name: "COpusFile", pkgConfig: "opusfile", providers: [.apt(["libopusfile-dev"])]),
    cLibrary("CQREncode", debianPackage: "libqrencode-dev"),
    cLibrary("CSonic", debianPackage: "libsonic-dev"),
    cLibrary("CSoxr", debianPackage: "libsoxr-dev"),
    cLibrary("CSQLite", debianPackage: "libsqlite3-dev"),
    cLibrary("CTime", debianPackage: "libc6-dev"),
    cLibrary("CUtf8proc", debianPackage: "libutf8proc-dev"),
    cLibrary("CUV", debianPackage: "libuv1-dev"),
    cLibrary("CVorbisFile", debianPackage: "libvorbis-dev"),
    cLibrary("CWebSockets", debianPackage: "libwebsockets-dev"),
    .systemLibrary(name: "CXML2", pkgConfig: "libxml-2.0", providers: [.apt(["libxml2-dev"])]),
    cLibrary("CZlib", debianPackage: "zlib1g-dev"),
    .target(name: "CICU", linkerSettings: [.linkedLibrary("icui18n"), .linkedLibrary("icuuc")]),
    .target(name: "CReadHook", linkerSettings: [.linkedLibrary("ssl")]),
    .target(name: "CTagLib", linkerSettings: [.linkedLibrary("tag")]),
    .target(name: "CTimeZone", linkerSettings: [.linkedLibrary("cctz")]),

    tests(of: "Core"),
    tests(of: "Crypto"),
    tests(of: "Wire", using: ["Core", "Posix"]),
    tests(
      of: "Rooms",
      using: [
        "Audio", "Core", "Crypto", "Feeds", "Fetch", "Inputs", "Library", "Media", "Outputs",
        "Podcasts", "Posix", "Relay", "Runtime", "Store", "Stream", "TestSupport", "Transport",
        "Wire",
      ]),
    tests(of: "Stream", using: ["Core"]),
    tests(of: "Audio", using: ["Core", "Media", "Posix", "Stream", "TestSupport"]),
    tests(of: "Media", using: ["Audio", "Core", "Posix", "TestSupport"]),
    tests(of: "Library", using: ["Core", "Media", "Posix", "TestSupport"]),
    tests(of: "Store", using: ["Core", "Crypto", "Library", "Media", "Posix", "TestSupport"]),
    tests(of: "Feeds", using: ["Core", "Posix", "Wire"]),
    tests(of: "Server", using: ["Core", "Transport"]),
    tests(of: "Fetch", using: ["Addresses", "Core", "Posix"]),
    tests(of: "Remote", using: ["Core", "Posix", "Transport", "Wire"]),
    tests(of: "Transport", using: ["Addresses"]),
    .target(
      name: "TestSupport", dependencies: ["Audio", "Core", "Media", "Posix"],
      path: "Tests/TestSupport",
      swiftSettings: optimised),
  ],
  cxxLanguageStandard: .cxx17
)

// Programs for the scripts, which name the one that they need. The fuzzer links only when sanitised.
let tools: [String: [Target.Dependency]] = [
  "Echo": ["Core", "Posix", "Runtime", "Transport"],
  "Fuzz": ["Core", "Feeds", "Library", "Media", "Posix", "Wire"],
]
if let name = Context.environment["TUTTI_TOOL"], let dependencies = tools[name] {
  package.targets.append(
    .executableTarget(
      name: name, dependencies: dependencies, path: "Tests/" + name, swiftSettings: strict))
}
