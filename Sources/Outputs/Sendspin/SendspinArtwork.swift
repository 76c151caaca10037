import Core
import Media
import Rooms
import Runtime
import Wire

/// The artwork role: the cover of what is playing, in each size that a device's display asks for.
@MainActor
final class SendspinArtwork {
  /// One part goes with each turn, so that a picture does not hold up the audio.
  private static let partBytes = 16 * 1024

  /// The channels that the device has asked for.
  var wanted: [SendspinState.Channel] = []
  private let covers: any CoverSource
  private let requester: Requester
  /// The channels of the stream. Empty while there is none.
  private var channels: [SendspinState.Channel] = []
  /// By channel, the picture key of what it shows or is about to. An empty key stands for no picture.
  private var shown: [Int: String] = [:]
  private var isScaling = false
  private var transfer: (channel: Int, rest: ArraySlice<UInt8>, isAnnounced: Bool)?

  init(covers: any CoverSource, network: String) {
    self.covers = covers
    requester = Requester(isGuest: true, name: network)
  }

  /// `isActive` says that the device has the role, and `shows` that it is ready for pictures.
  func takeMessages(for track: Track?, isActive: Bool, shows: Bool) -> [SendspinMessage] {
    if !isActive { wanted = [] }
    let target = shows ? wanted : []
    var messages = target == channels ? [] : restart(with: target)
    if transfer == nil, !isScaling { prepareNext(for: track) }
    guard var current = transfer.take() else { return messages }
    if !current.isAnnounced {
      messages.append(.image(channel: current.channel, size: current.rest.count))
    }
    let part = current.rest.prefix(Self.partBytes)
    if !part.isEmpty { messages.append(.imagePart(channel: current.channel, part)) }
    current.rest.removeFirst(part.count)
    current.isAnnounced = true
    if !current.rest.isEmpty { transfer = current }
    return messages
  }

  private func restart(with new: [SendspinState.Channel]) -> [SendspinMessage] {
    var messages: [SendspinMessage] = []
    if let old = transfer.take(), old.isAnnounced {
      messages.append(.imageCancel(channel: old.channel))
    }
    let dropped = shown.keys.filter { !new.isEmpty && new.dropFirst($0).first?.canvas == nil }
    messages += dropped.map { .image(channel: $0, size: 0) }
    channels = new
    shown = [:]
    return messages + [new.isEmpty ? .endImages : .startImages(new)]
  }

  private func prepareNext(for track: Track?) {
    for (index, channel) in channels.enumerated() {
      let pictured = channel.source == "album" && track?.hasCover == true ? track : nil
      let key = pictured?.pictureKey ?? ""
      guard let canvas = channel.canvas, shown[index] != key else { continue }
      shown[index] = key
      guard let pictured else {
        transfer = (index, [], false)
        return
      }
      isScaling = true
      return covers.cover(of: pictured, as: .on(canvas), for: requester) { [self] picture in
        isScaling = false
        // The stream may have been started again meanwhile.
        if shown[index] == key { transfer = (index, (picture ?? [])[...], false) }
      }
    }
  }
}
