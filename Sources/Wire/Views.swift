package import Core

extension Track {
  /// What every member of a room may see. Addresses are relative to the server's root.
  package var summary: JSON {
    [
      "id": JSON(id.text), "title": JSON(title), "artists": .array(artists.map(JSON.string)),
      "album": JSON(album), "duration": JSON(duration.seconds), "hasCover": JSON(hasCover),
      "cover": coverAddress, "waveform": JSON(address(of: "waveform")), "missing": JSON(isMissing),
      "analysed": JSON(isAnalysed), "podcast": JSON(podcast), "live": JSON(live?.rawValue),
      "albumId": JSON(albumID), "upload": JSON(isUpload),
    ]
  }

  package var briefListing: JSON { summary.merged(with: ["path": JSON(path)]) }

  package var listing: JSON {
    let chapters = chapters.enumerated().map { index, chapter -> JSON in
      let picture = chapter.hasPicture ? address(of: "cover") + "&chapter=\(index)" : nil
      return [
        "title": JSON(chapter.title), "start": JSON(chapter.start.seconds),
        "picture": JSON(picture),
      ]
    }
    return briefListing.merged(with: [
      "albumArtist": JSON(albumArtist),
      "disc": JSON(disc), "side": JSON(side), "number": JSON(number), "year": JSON(year),
      "genres": .array(genres.map(JSON.string)), "chapters": .array(chapters),
    ])
  }

  package var details: JSON { listing.merged(with: ["description": JSON(description)]) }

  package var coverAddress: JSON { JSON(hasCover ? address(of: "cover") : nil) }

  private func address(of picture: String) -> String {
    "api/tracks/\(id.text)/\(picture)?key=\(pictureKey)"
  }
}

extension Member {
  package var json: JSON {
    let settings = profile.settings
    return [
      "id": JSON(id.number), "name": JSON(profile.name), "role": JSON(role.rawValue),
      "speaker": JSON(profile.isSpeaker), "delay": JSON(settings.delay.seconds),
      "channel": JSON(settings.channel.rawValue),
      "volume": JSON(settings.volume), "remoteControl": JSON(settings.allowsRemote),
      "muted": JSON(isMuted), "link": JSON(link?.rawValue), "display": JSON(isDisplay),
      "household": JSON(isHousehold),
    ]
  }
}

extension Refusal {
  package var json: JSON {
    let error: JSON = ["code": JSON(code.rawValue), "message": JSON(message)]
    return ["error": error.merged(with: retryAfter.map { ["retryAfter": JSON($0)] } ?? [:])]
  }
}

extension RoomOptions {
  var json: JSON {
    [
      "levelling": JSON(levelling), "guestUploads": JSON(guestUploads),
      "queueGuestUploads": JSON(queueGuestUploads),
      "crossfade": JSON(crossfade.seconds), "volume": JSON(volume), "autoplay": JSON(autoplay),
      "speed": JSON(speed.factor), "liveDelay": JSON(liveDelay.seconds),
      "mode": JSON(mode.rawValue), "requests": JSON(requests), "skipVotes": JSON(skipVotes),
      "locked": JSON(isLocked), "tvChat": JSON(tvChat), "lights": JSON(lights),
      "maxVolume": JSON(maxVolume),
    ]
  }
}

extension Fade {
  var json: JSON {
    ["start": JSON(start.seconds), "end": JSON(end.seconds), "from": JSON(from), "to": JSON(to)]
  }
}

extension Outcome {
  package func json(id: IntentID?) -> JSON {
    let echo: JSON =
      switch id {
      case .text(let text): JSON(text)
      case .number(let number): JSON(number)
      case nil: .null
      }
    switch self {
    case .accepted: return ["id": echo, "outcome": "accepted"]
    case .applied: return ["id": echo, "outcome": "applied"]
    case .superseded: return ["id": echo, "outcome": "superseded"]
    case .refused(let refusal):
      return (["id": echo, "outcome": "refused"] as JSON).merged(with: refusal.json)
    }
  }
}
