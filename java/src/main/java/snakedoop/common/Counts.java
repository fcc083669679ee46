package snakedoop.common;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;

/** Holds a key's sums. Adding Counts in any order or grouping gives the same result. */
public final class Counts implements Writable {
  private long[] values = new long[0];

  public long get(int column) {
    return values[column];
  }

  public long total() {
    long total = 0;
    for (long value : values) {
      total = Math.addExact(total, value);
    }
    return total;
  }

  public Counts set(Tally tally) {
    resize(tally.width);
    System.arraycopy(tally.page, tally.at + 1, values, 0, values.length);
    return this;
  }

  public void clear() {
    Arrays.fill(values, 0);
  }

  public void add(Counts other) {
    resize(other.values.length);
    for (int column = 0; column < values.length; column++) {
      values[column] = Math.addExact(values[column], other.values[column]);
    }
  }

  public Counts setToSum(Iterable<Counts> rows) {
    clear();
    for (Counts row : rows) {
      add(row);
    }
    return this;
  }

  /** Appends the sums to an output line, separated by tabs. */
  public Key printTo(Key line) {
    for (int column = 0; column < values.length; column++) {
      (column == 0 ? line : line.tab()).addNumber(values[column]);
    }
    return line;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    WritableUtils.writeVInt(out, values.length);
    for (long value : values) {
      WritableUtils.writeVLong(out, value);
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    resize(WritableUtils.readVInt(in));
    for (int column = 0; column < values.length; column++) {
      values[column] = WritableUtils.readVLong(in);
    }
  }

  private void resize(int width) {
    if (values.length != width) {
      values = Arrays.copyOf(values, width);
    }
  }
}
