package snakedoop.common;

/** Rows that wait to be counted: the key of each, and which of the key's numbers it counts in. */
final class Batch {
  static final int ROWS = 128;
  static final int MAX_KEY_BYTES = 1024; // so that a batch takes no memory to speak of

  final Key[] keys = new Key[ROWS];
  final int[] columns = new int[ROWS];
  final int[] hashes = new int[ROWS];
  int size;

  /** What was read ahead. It is kept only so that the compiler does not drop the reading. */
  long prefetchSum;

  Batch() {
    for (int row = 0; row < ROWS; row++) {
      keys[row] = new Key();
    }
  }

  void add(Key key, int column) {
    keys[size].clear().add(key.bytes(), 0, key.length());
    columns[size++] = column;
  }
}
