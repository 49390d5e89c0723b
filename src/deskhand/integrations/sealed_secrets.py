"""Secrets on a hosted server: in the database, encrypted under the server's key."""

import os
from dataclasses import dataclass

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from deskhand.integrations.secrets import Place, Secret
from deskhand.integrations.tables import SECRETS, Sealed
from deskhand.settings.hosting import Hosting
from deskhand.text.short_forms import digest
from deskhand.toolkit import Refusal, Session

LONGEST_SECRET = 8_000

_NONCE_BYTES = 12


@dataclass(frozen=True)
class SealedSecret(Secret):
    """Sealed together with its owner, name and origin: copied to another row, it does not open."""

    home = "database"

    session: Session
    hosting: Hosting

    def read_from(self, place: Place) -> str | None:
        if place != self.home:
            return None
        with self.session.read() as tx:
            found = tx.get(SECRETS, self._id)
        if found is None:
            return None
        try:
            return self._cipher.decrypt(found.nonce, found.ciphertext, self._binding).decode()
        except InvalidTag:
            self.session.log.warning("A secret does not open with this server's key")
            return None

    def keep(self, value: str) -> bool:
        if len(value) > LONGEST_SECRET:
            problem = f"A secret has at most {LONGEST_SECRET:,} characters."
            raise Refusal("too_large", problem, "Check what you pasted.", limit=LONGEST_SECRET)
        nonce = os.urandom(_NONCE_BYTES)
        ciphertext = self._cipher.encrypt(nonce, value.encode(errors="replace"), self._binding)
        with self.session.write() as tx:
            tx.save(SECRETS, Sealed(id=self._id, nonce=nonce, ciphertext=ciphertext))
        return True

    def remove_from(self, place: Place | None) -> bool:
        if place == self.home:
            with self.session.write() as tx:
                if tx.get(SECRETS, self._id):
                    tx.delete(SECRETS, self._id)
        return True

    @property
    def _id(self) -> str:
        return digest(self.title)

    @property
    def _binding(self) -> bytes:
        return f"{self.title} of {self.session.caller.owner}".encode(errors="replace")

    @property
    def _cipher(self) -> AESGCM:
        return AESGCM(self.hosting.key_for("secrets"))
