package snakedoop.words;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparator;

/** Holds a word and its count. Ranks sort by descending count, then by the word's code points. */
public final class Rank implements Writable {
  long count;
  final Text word = new Text();

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeLong(count);
    word.write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    count = in.readLong();
    word.readFields(in);
  }

  /** Compares ranks without deserializing them. */
  public static final class Comparator implements RawComparator<Rank> {
    private final Text.Comparator words = new Text.Comparator();

    @Override
    public int compare(byte[] a, int aFrom, int aLength, byte[] b, int bFrom, int bLength) {
      int order =
          Long.compare(
              WritableComparator.readLong(b, bFrom), WritableComparator.readLong(a, aFrom));
      int skip = Long.BYTES;
      return order != 0
          ? order
          : words.compare(a, aFrom + skip, aLength - skip, b, bFrom + skip, bLength - skip);
    }

    @Override
    public int compare(Rank a, Rank b) {
      return a.count != b.count ? Long.compare(b.count, a.count) : a.word.compareTo(b.word);
    }
  }
}
