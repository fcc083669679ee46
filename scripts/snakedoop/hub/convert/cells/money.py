"""SQL that extracts the number from an amount such as `$1,400.00`, `($30.00)` or `12,50 €`.

It also strips the `'` that stops a spreadsheet from reading `'-70.00` as a formula.
"""

from snakedoop import sql
from snakedoop.hub.convert.cells.conversion import matches

_CODES = (
    "USD EUR GBP JPY CNY RMB CHF CAD AUD NZD INR BRL MXN SEK NOK DKK PLN CZK HUF RON RUB UAH TRY"
    " ZAR KRW SGD HKD TWD THB IDR MYR PHP VND AED SAR ILS NGN ARS CLP COP"
)
# This regex is used by both Python and DuckDB.
CURRENCY = (
    rf"[A-Z]{{0,2}}\$|[€£¥￥₹₽₩₪₺₴₫₦₱฿円元]|{'|'.join(_CODES.split())}"
    r"|(?:[Kk]r|Fr|Rs|руб)\.?|zł|Kč"
)
_GAP = r"[\s\pZ]*"
_PARTS = ["open", "before", "sign", "digits", "trailing", "after", "close"]
_AMOUNT = (
    rf"^'?([-+−–(]?){_GAP}({CURRENCY})?{_GAP}([-+−–(]?)([\d.,'’\pZ]*\d)?(?:[.,][-–])?"
    rf"([-)]?){_GAP}({CURRENCY})?(\)?)$"
)


def helpers(cell: str) -> list[dict[str, str]]:
    """Return the layers of helper columns to compute first. They are null for a bare number."""
    parts = f"{cell}_amount"
    found = f"regexp_extract({cell}, {sql.text(_AMOUNT)}, {_PARTS})"
    signs = ", ".join(f"{parts}.{part}" for part in ("open", "sign", "trailing", "close"))
    unit = f"nullif(upper(rtrim(coalesce(nullif({parts}.after, ''), {parts}.before), '.')), '')"
    unless_bare = f"case when {parts} is not null then {{}} end"
    return [
        {parts: f"case when not {matches(cell, '-?[0-9.,]*')} then {found} end"},
        {
            currency(cell): unless_bare.format(unit),
            f"{cell}_signs": unless_bare.format(f"translate(concat({signs}), '−–', '--')"),
        },
    ]


def currency(cell: str) -> str:
    return f"{cell}_currency"


def number(cell: str, otherwise: str) -> str:
    """Return SQL for the signed number. `$ -` is zero; `(1999)` may be a year, so is no amount."""
    digits, signs = f"{cell}_amount.digits", f"{cell}_signs"
    is_money = f"({currency(cell)} is not null or regexp_matches({digits}, '[.,]'))"
    return f"""coalesce(case
        when {signs} is null then null
        when {digits} = '' then if({is_money} and {signs} = '-', '0', null)
        when {signs} in ('', '+') then {digits}
        when {signs} in ('-', '()') and ({is_money} or {cell}_amount.trailing = '')
        then '-' || {digits} end, {otherwise})"""
