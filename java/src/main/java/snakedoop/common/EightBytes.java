package snakedoop.common;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Scans bytes eight at a time. An array needs {@link #PADDING} spare bytes after its content. */
final class EightBytes {
  static final int PADDING = Long.BYTES;

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private EightBytes() {}

  static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns the position of the first comma or line feed from {@code from} on. One must exist. */
  static int nextSeparator(ByteBuffer view, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long word = view.getLong(at);
      long found = zeroBytes(word ^ (ONES * ',')) | zeroBytes(word ^ (ONES * '\n'));
      if (found != 0) {
        return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
  }

  /** Sets the high bit of the first zero byte, and of no byte before it. */
  private static long zeroBytes(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }
}
