package snakedoop.common;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Iterates over whole lines of the hub's CSV. The current row's cells are ranges of {@link
 * #bytes()}, so reading allocates no String or other object.
 */
public final class Rows {
  private byte[] bytes = new byte[0];
  private ByteBuffer view;
  private int position;
  private int limit;
  private int[] starts = new int[8];
  private int[] ends = new int[8];
  private int cells;

  /** Sets the range to read, which must end with a line feed. Cells are unquoted in place. */
  void reset(byte[] lines, int from, int to) {
    if (lines != bytes) {
      bytes = lines;
      view = EightBytes.view(lines);
    }
    position = from;
    limit = to;
  }

  /** Moves to the next row. Returns false if none is left. */
  public boolean next() {
    if (position >= limit) {
      return false;
    }
    int at = position;
    int cell = 0;
    do {
      if (cell == starts.length) {
        starts = Arrays.copyOf(starts, 2 * cell);
        ends = Arrays.copyOf(ends, 2 * cell);
      }
      starts[cell] = at;
      if (bytes[at] == '"') {
        at = unquote(cell);
      } else {
        at = EightBytes.nextSeparator(view, at);
        ends[cell] = at;
      }
      cell++;
    } while (bytes[at++] != '\n');
    cells = cell;
    position = at;
    return true;
  }

  /** Unquotes the cell in place, and returns the position after its closing quote. */
  private int unquote(int cell) {
    int write = starts[cell];
    int read = write + 1;
    while (bytes[read] != '"' || bytes[++read] == '"') {
      if (bytes[read] == '\n') {
        throw new IllegalStateException("a quoted cell of the hub's file is not closed");
      }
      bytes[write++] = bytes[read++];
    }
    ends[cell] = write;
    return read;
  }

  public int cells() {
    return cells;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start(int cell) {
    return starts[cell];
  }

  public int end(int cell) {
    return ends[cell];
  }

  public int length(int cell) {
    return ends[cell] - starts[cell];
  }

  public boolean isEmpty(int cell) {
    return ends[cell] == starts[cell];
  }

  /** Returns whether the cell equals this ASCII word. */
  public boolean is(int cell, String word) {
    if (length(cell) != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if (bytes[starts[cell] + i] != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the hour of a timestamp cell: 18 for 2024-02-29T18:30:00. */
  public int hour(int cell) {
    return twoDigits(starts[cell] + 11);
  }

  public int minuteOfDay(int cell) {
    return 60 * hour(cell) + twoDigits(starts[cell] + 14);
  }

  private int twoDigits(int at) {
    return 10 * (bytes[at] - '0') + bytes[at + 1] - '0';
  }
}
