"""Payment card numbers."""

import re

from .rule import Rule

# One number in ten passes the Luhn check, so the issuer's prefix and length have to fit as well.
_ISSUERS = r"""(?x)
      4\d{15}(?:\d{3})?                                               # Visa
    | (?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12} # Mastercard
    | 3[47]\d{13}                                                     # American Express
    | 3(?:0[0-5]|[689]\d)\d{11}(?:\d\d)?                              # Diners Club
    | 35(?:2[89]|[3-8]\d)\d{12}                                       # JCB
    | (?:6011|64[4-9]\d|65\d\d)\d{12}                                 # Discover
    | 62\d{14}(?:\d{3})?                                              # UnionPay
"""

# Not a part of a word, a decimal, a phone number, a path or a longer id.
_BEFORE = r"(?:(?<![\w+/])(?<!\d[.-])|(?<=\\[nrt]))"
_AFTER = r"(?!\w|[.-]\d)"


def _passes_luhn(digits: str) -> bool:
    total = 0
    for place, digit in enumerate(reversed(digits)):
        total += sum(divmod(int(digit) * 2, 10)) if place % 2 else int(digit)
    return total % 10 == 0


def _is_card(match: re.Match[str]) -> bool:
    digits = re.sub(r"\D", "", match["secret"])
    return re.fullmatch(_ISSUERS, digits) is not None and _passes_luhn(digits)


def _card(name: str, layout: str, example: str) -> Rule:
    return Rule(name, layout, rf"(?=[2-6]){_BEFORE}(?P<secret>{layout}){_AFTER}", example, _is_card)


RULES = [
    # Apart from the rule below, so that a 16-digit card followed by its security code is still found.
    _card("19-digit card number in groups", r"(?:\d{4}[ -]){4}\d{3}", "«6205 5000 " + "0000 0000 004»"),
    _card(
        "card number",
        r"\d{14,19}|\d{4}(?:[ \xa0-]\d{4}){3}|\d{4}[ \xa0-]\d{6}[ \xa0-]\d{4,5}",
        "pay with «4111 1111 " + "1111 1111» 12/29",
    ),
]
