package snakedoop.common;

/** A reusable handle on one entry of a {@link KeyTable}: its key, and its numbers. */
public final class Tally {
  long[] page;
  int at;
  int width;

  public void add(int column, long amount) {
    page[at + 1 + column] += amount;
  }

  public long get(int column) {
    return page[at + 1 + column];
  }

  public Key copyKeyTo(Key key) {
    key.setWords(page, at + 1 + width, (int) page[at]);
    return key;
  }
}
