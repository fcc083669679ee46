package snakedoop.books;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;

/** Holds books, each a title, a tab and a year. Hadoop reuses the array, and so its entries. */
public final class BooksWritable implements Writable {
  private final List<Text> books = new ArrayList<>();
  private int size;

  public int size() {
    return size;
  }

  public Text get(int index) {
    if (index >= size) {
      throw new IndexOutOfBoundsException(index + " of " + size + " books");
    }
    return books.get(index);
  }

  public BooksWritable clear() {
    size = 0;
    return this;
  }

  /** Appends an entry, and returns it for the caller to set. */
  public Text add() {
    if (size == books.size()) {
      books.add(new Text());
    }
    return books.get(size++);
  }

  @Override
  public void write(DataOutput out) throws IOException {
    WritableUtils.writeVInt(out, size);
    for (int index = 0; index < size; index++) {
      books.get(index).write(out);
    }
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    clear();
    for (int left = WritableUtils.readVInt(in); left > 0; left--) {
      add().readFields(in);
    }
  }
}
