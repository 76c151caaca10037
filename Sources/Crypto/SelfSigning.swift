import COpenSSL
import Core
package import Posix

/// Makes and stores a self-signed certificate.
package enum SelfSigning {
  /// Apple's devices refuse a certificate that is valid for more than 825 days.
  private static let lifeDays = 800
  private static let minDaysLeft = 60
  private static let secondsPerDay = 86_400

  /// Loads the stored certificate, or makes one for `hosts`. A new certificate makes every browser
  /// warn again, so the old one stays while it covers all of `needed` and is not about to expire.
  package static func credentials(keptIn files: Certificate, for hosts: [String], needed: [String])
    throws(Failure) -> Credentials
  {
    if let kept = try? Credentials(files), needed.allSatisfy(kept.covers) {
      let isDateUnset = Process.secondsSince1970 < Process.earliestCredibleDate
      if isDateUnset || (kept.hasBegun && kept.daysLeft ?? 0 >= minDaysLeft) { return kept }
    }
    try Failure.explaining("cannot make the certificate \(files.chain.text.quoted)") {
      () throws(Failure) in
      try make(files, for: hosts)
    }
    return try Credentials(files)
  }

  private static func make(_ files: Certificate, for hosts: [String]) throws(Failure) {
    let key = tutti_make_p256_key()
    let certificate = X509_new()
    defer {
      X509_free(certificate)
      EVP_PKEY_free(key)
      ERR_clear_error()
    }
    guard let key, let certificate else { throw Failure("OpenSSL made no key") }
    let name = X509_get_subject_name(certificate)
    X509_set_version(certificate, Int(X509_VERSION_3))
    // Firefox refuses a serial number that it has seen from the same issuer.
    ASN1_INTEGER_set_int64(X509_get_serialNumber(certificate), .random(in: 1 ... .max))
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, "Tutti", -1, -1, 0)
    X509_set_issuer_name(certificate, name)
    X509_set_pubkey(certificate, key)
    // A phone's clock may be behind.
    X509_gmtime_adj(X509_getm_notBefore(certificate), -secondsPerDay)
    X509_gmtime_adj(X509_getm_notAfter(certificate), lifeDays * secondsPerDay)
    let extensions = [
      (NID_basic_constraints, "critical,CA:FALSE"), (NID_ext_key_usage, "serverAuth"),
      (NID_subject_alt_name, hosts.compactMap(alternativeName).joined(separator: ",")),
    ]
    for (id, value) in extensions {
      let made = X509V3_EXT_conf_nid(nil, nil, id, value)
      defer { X509_EXTENSION_free(made) }
      guard made != nil, X509_add_ext(certificate, made, -1) == 1 else {
        throw Failure("OpenSSL refused \(value.quoted)")
      }
    }
    guard X509_sign(certificate, key, EVP_sha256()) > 0 else { throw Failure("signing failed") }
    try write(files.key) { PEM_write_bio_PrivateKey($0, key, nil, nil, 0, nil, nil) }
    try write(files.chain) { PEM_write_bio_X509($0, certificate) }
  }

  /// A host as a subject alternative name. Nil if it is neither an address nor a valid name.
  private static func alternativeName(_ host: String) -> String? {
    if let address = a2i_IPADDRESS(host) {
      ASN1_OCTET_STRING_free(address)
      return "IP:" + host
    }
    let isName = host.allSatisfy {
      $0.isASCII && ($0.isLetter || $0.isNumber || "-._".contains($0))
    }
    return isName && !host.isEmpty ? "DNS:" + host : nil
  }

  private static func write(_ path: Path, encode: (OpaquePointer?) -> Int32) throws(Failure) {
    let memory = BIO_new(BIO_s_mem())
    defer { BIO_free(memory) }
    guard memory != nil, encode(memory) == 1 else { throw Failure("encoding failed") }
    var start: UnsafeMutablePointer<CChar>?
    let count = tutti_bio_contents(memory, &start)
    try File.replace(path, with: Array(UnsafeRawBufferPointer(start: start, count: count)))
  }
}
