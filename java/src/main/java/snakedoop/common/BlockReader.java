package snakedoop.common;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Reads the lines of one split, many at a time.
 *
 * <p>A split owns the lines that start after its first byte and no later than the byte after its
 * last: the split of bytes 100 to 199 owns the lines that start at 101 to 200. So every split skips
 * past its first line feed, which in the first split skips the header.
 */
public final class BlockReader {
  public static final int BLOCK_BYTES = 1 << 20;

  private final InputStream in;
  private final long length;
  private byte[] buffer;
  private int filled;
  private int consumed;
  private long offset;
  private boolean started;
  private boolean finished;

  /** Reads a split of {@code length} bytes from a stream positioned at the split's start. */
  public BlockReader(InputStream in, long length, int blockBytes) {
    this.in = in;
    this.length = length;
    buffer = new byte[blockBytes + EightBytes.PADDING];
  }

  /** Points {@code rows} at the next block of lines. Returns false at the end of the split. */
  public boolean next(Rows rows) throws IOException {
    if (finished) {
      return false;
    }
    System.arraycopy(buffer, consumed, buffer, 0, filled - consumed);
    filled -= consumed;
    offset += consumed;
    consumed = fillToLineEnd();
    if (offset + consumed > length) {
      consumed = afterLineEnd((int) (length - offset));
      finished = true;
    }
    rows.reset(buffer, started || consumed == 0 ? 0 : afterLineEnd(0), consumed);
    started = true;
    return true;
  }

  public float progress() {
    return finished ? 1 : Math.min(1, (float) offset / Math.max(1, length));
  }

  /** Fills the buffer, and returns the position after its last line feed. */
  private int fillToLineEnd() throws IOException {
    while (true) {
      int capacity = buffer.length - EightBytes.PADDING;
      while (filled < capacity) {
        int read = in.read(buffer, filled, capacity - filled);
        if (read < 0) {
          finished = true;
          if (filled > 0 && buffer[filled - 1] != '\n') {
            buffer[filled++] = '\n';
          }
          return filled;
        }
        filled += read;
      }
      for (int at = filled; at > 0; at--) {
        if (buffer[at - 1] == '\n') {
          return at;
        }
      }
      buffer = Arrays.copyOf(buffer, 2 * capacity + EightBytes.PADDING);
    }
  }

  private int afterLineEnd(int from) {
    int at = from;
    while (buffer[at] != '\n') {
      at++;
    }
    return at + 1;
  }
}
