package snakedoop.common;

/** Points at one entry of a {@link KeyTable}: its key and its values. A Tally is reusable. */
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
