"""A NATS operator, account and user, with the JWTs that a .creds file needs."""

import base64
import binascii
import json
import subprocess

# A key's first five bits say what it is for, and so give its first letter.
OPERATOR, ACCOUNT, USER, SEED = 14, 0, 20, 18


def openssl(*words):
    return subprocess.check_output(["openssl", *words])


def nkey(data):
    checksum = binascii.crc_hqx(data, 0).to_bytes(2, "little")
    return base64.b32encode(data + checksum).decode().rstrip("=")


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Key:
    def __init__(self, folder, kind):
        self.file = folder / f"{kind}.pem"
        openssl("genpkey", "-algorithm", "ed25519", "-out", self.file)
        as_der = ("pkey", "-in", self.file, "-outform", "DER")
        self.public = nkey(bytes([kind << 3]) + openssl(*as_der, "-pubout")[-32:])
        self.seed = nkey((SEED << 11 | kind << 6).to_bytes(2, "big") + openssl(*as_der)[-32:])

    def issue(self, subject, kind, **fields):
        header = {"typ": "JWT", "alg": "ed25519-nkey"}
        claims = {
            "iss": self.public,
            "sub": subject.public,
            "nats": {"type": kind, "version": 2, **fields},
        }
        text = ".".join(base64url(json.dumps(each).encode()) for each in (header, claims))
        (message := self.file.with_suffix(".txt")).write_text(text)
        signature = openssl("pkeyutl", "-sign", "-inkey", self.file, "-rawin", "-in", message)
        return f"{text}.{base64url(signature)}"


def make_credentials(folder):
    """Returns the broker's settings, and the user's file."""
    operator, account, user = (Key(folder, kind) for kind in (OPERATOR, ACCOUNT, USER))
    unlimited = dict.fromkeys(["subs", "data", "payload"], -1)
    account_token = operator.issue(account, "account", limits=unlimited | {"conn": -1})
    settings = f'operator: "{operator.issue(operator, "operator")}"\nresolver: MEMORY\n'
    settings += f'resolver_preload {{ {account.public}: "{account_token}" }}'
    parts = {"NATS USER JWT": account.issue(user, "user", **unlimited), "USER NKEY SEED": user.seed}
    file = folder / "user.creds"
    file.write_text(
        "".join(
            f"-----BEGIN {name}-----\n{text}\n------END {name}------\n"
            for name, text in parts.items()
        )
    )
    return settings, file
