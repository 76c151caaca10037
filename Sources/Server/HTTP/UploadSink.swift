import Music
import Transport

/// Pours a request's body into an upload.
@MainActor
final class UploadSink: BodySink {
  private let upload: Upload

  init(_ upload: Upload) {
    self.upload = upload
  }

  func bodyArrived(_ bytes: UnsafeRawBufferPointer) { upload.append(bytes) }
  func bodyEnded() { upload.finish() }
  func bodyWasCut() { upload.cancel() }
}
