"""Names with bytes that are not plain text, spelt as app/base/escapes.h spells them."""

import re

NONCHARACTERS = "\ufdd0-\ufdef" + "".join(
    chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF)
)
NEVER_PLAIN = f"\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff{NONCHARACTERS}"
TO_STORE = re.compile(rf"[{NEVER_PLAIN}]|\\(?=x[0-9a-f]{{2}})")
TO_SHOW = re.compile(f"[{NEVER_PLAIN}\t]")


def escape(found: re.Match[str]) -> str:
    """Python holds a byte that is not UTF-8 as one of 128 surrogates."""
    errors = "surrogateescape" if "\udc80" <= found[0] <= "\udcff" else "surrogatepass"
    return "".join(f"\\x{byte:02x}" for byte in found[0].encode(errors=errors))


def as_stored(name: str) -> str:
    """As the results have it. Different names stay different."""
    return TO_STORE.sub(escape, name)


def as_shown(text: str) -> str:
    """For a terminal or a figure."""
    return TO_SHOW.sub(escape, text)
