package snakedoop.common;

/** Buffers rows until they are counted: each row's key, and the index of the sum to increment. */
final class Batch {
  static final int ROWS = 128;
  static final int MAX_KEY_BYTES = 1024; // keeps a batch's memory negligible

  final Key[] keys = new Key[ROWS];
  final int[] columns = new int[ROWS];
  final int[] hashes = new int[ROWS];
  int size;

  /** Holds the sum of the prefetched values, only so that the JIT compiler keeps the reads. */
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
