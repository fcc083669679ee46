package snakedoop.common;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.hadoop.io.Text;

/** Builds a key or an output line from cells, in a reusable buffer. */
public final class Key {
  private byte[] bytes = new byte[64];
  private ByteBuffer view = EightBytes.view(bytes);
  private int length;

  public Key clear() {
    length = 0;
    return this;
  }

  public Key add(byte[] source, int from, int count) {
    reserve(count);
    System.arraycopy(source, from, bytes, length, count);
    length += count;
    return this;
  }

  public Key add(Text text) {
    return add(text.getBytes(), 0, text.getLength());
  }

  public Key add(Rows row, int cell) {
    return add(row.bytes(), row.start(cell), row.length(cell));
  }

  public Key addByte(int value) {
    reserve(1);
    bytes[length++] = (byte) value;
    return this;
  }

  /** Appends a tab. Hub cells never contain tabs, so a tab is always a separator. */
  public Key tab() {
    return addByte('\t');
  }

  public Key addNumber(long value) {
    if (value < 0) {
      return add(new Text(Long.toString(value)));
    }
    if (value >= 10) {
      addNumber(value / 10);
    }
    return addByte('0' + (int) (value % 10));
  }

  public int length() {
    return length;
  }

  /** Returns the buffer, whose first {@link #length()} bytes are the key. */
  public byte[] bytes() {
    return bytes;
  }

  public Text copyTo(Text text) {
    text.set(bytes, 0, length);
    return text;
  }

  /** Returns the number of longs that hold the key. The last is padded with zeros. */
  int words() {
    return length / Long.BYTES + 1;
  }

  long word(int index) {
    long word = view.getLong(index * Long.BYTES);
    int left = length - index * Long.BYTES;
    return left >= Long.BYTES ? word : word & ((1L << (left * Byte.SIZE)) - 1);
  }

  void setWords(long[] words, int from, int byteCount) {
    clear().reserve(byteCount);
    length = byteCount;
    for (int index = 0; index < words(); index++) {
      view.putLong(index * Long.BYTES, words[from + index]);
    }
  }

  private void reserve(int count) {
    if (length + count + EightBytes.PADDING > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (length + count) + EightBytes.PADDING);
      view = EightBytes.view(bytes);
    }
  }
}
