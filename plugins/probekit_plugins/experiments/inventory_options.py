"""The options of an experiment that reads an inventory."""

from dataclasses import dataclass
from pathlib import Path

from probekit import ProbekitError, Provenance, option
from probekit.meaning import Examples
from probekit.readers.inventory import read_inventory


@dataclass(kw_only=True)
class InventoryOptions:
    encoding: str = option("utf-8", "The encoding of the user's files.")
    senses_encoding: str | None = option(None, "The inventory's encoding, if it is not the text's.")

    _read = Provenance()

    def examples_in(self, path: Path, language: str | None) -> Examples:
        self._read = Provenance(files=[path] if isinstance(path, Path) else [])
        try:
            return read_inventory(path, self.senses_encoding or self.encoding, language)
        except ProbekitError as error:
            # A reader advises the flag that would change how the text is read too.
            raise type(error)(str(error).replace(" --encoding", " --senses-encoding")) from None

    def provenance(self) -> Provenance:
        return self._read
