package snakedoop.temperatures;

/** Holds a decimal with up to 18 digits before the point and 9 after it. It is reusable. */
final class Decimal {
  static final long BILLION = 1_000_000_000L;

  /** Carries the number's sign, as billionths does: -1.5 is -1 and -500,000,000. */
  long whole;

  long billionths;

  Decimal parse(byte[] text, int from, int to) {
    int sign = text[from] == '-' ? -1 : 1;
    int at = sign < 0 ? from + 1 : from;
    whole = 0;
    for (; at < to && text[at] != '.'; at++) {
      whole = 10 * whole + sign * (text[at] - '0');
    }
    billionths = 0;
    for (long unit = sign * BILLION / 10; ++at < to; unit /= 10) {
      billionths += unit * (text[at] - '0');
    }
    return this;
  }

  boolean isAtLeast(Decimal other) {
    return whole != other.whole ? whole > other.whole : billionths >= other.billionths;
  }
}
