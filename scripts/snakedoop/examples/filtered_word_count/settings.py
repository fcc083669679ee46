import unicodedata

from msgspec import Struct

from snakedoop.model.task import Values


class Settings(Struct, forbid_unknown_fields=True):
    """The words that filtered_word_count leaves out, in any letter case."""

    stop_words: tuple[str, ...] = ("to", "the")

    def values(self) -> Values:
        words = {unicodedata.normalize("NFC", word.strip()) for word in self.stop_words}
        # No word is empty or contains a control character, so such an entry could never match.
        usable = (
            w for w in words if w and all(unicodedata.category(c) not in ("Cc", "Cs") for c in w)
        )
        return {"stop_words": sorted(usable)}
