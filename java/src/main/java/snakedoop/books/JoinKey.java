package snakedoop.books;

import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Partitioner;

/**
 * Defines the join key: an author's id, a tab, and then either {@link #AUTHOR} and a name, or
 * {@link #BOOKS}. Keys are partitioned and grouped by id only, so an author arrives just before
 * their books.
 */
final class JoinKey {
  static final byte AUTHOR = '0';
  static final byte BOOKS = '1';

  private JoinKey() {}

  static int idLength(byte[] key, int from) {
    int at = from;
    while (key[at] != '\t') {
      at++;
    }
    return at - from;
  }

  /** Partitions keys by the author's id only. */
  public static final class IdPartitioner extends Partitioner<Text, BooksWritable> {
    @Override
    public int getPartition(Text key, BooksWritable books, int reducers) {
      int hash = WritableComparator.hashBytes(key.getBytes(), idLength(key.getBytes(), 0));
      return (hash & Integer.MAX_VALUE) % reducers;
    }
  }

  /** Groups keys by the author's id only. */
  public static final class IdComparator implements RawComparator<Text> {
    @Override
    public int compare(byte[] a, int aFrom, int aLength, byte[] b, int bFrom, int bLength) {
      // A serialized Text starts with its length.
      int aStart = aFrom + WritableUtils.decodeVIntSize(a[aFrom]);
      int bStart = bFrom + WritableUtils.decodeVIntSize(b[bFrom]);
      return compareIds(a, aStart, b, bStart);
    }

    @Override
    public int compare(Text a, Text b) {
      return compareIds(a.getBytes(), 0, b.getBytes(), 0);
    }

    private static int compareIds(byte[] a, int aFrom, byte[] b, int bFrom) {
      return WritableComparator.compareBytes(
          a, aFrom, idLength(a, aFrom), b, bFrom, idLength(b, bFrom));
    }
  }
}
