package snakedoop.books;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import snakedoop.common.HubInputFormat;
import snakedoop.common.JobDriver;
import snakedoop.common.Key;
import snakedoop.common.RowMapper;
import snakedoop.common.Rows;

/**
 * Joins books with their authors (an inner join). The reducer receives the author first and then
 * streams the books, so an author may have any number. Arguments: AUTHORS BOOKS OUTPUT.
 */
public final class BookAndAuthorReduceSideJoin extends JobDriver {
  private static final int AUTHOR_ID = 0;

  public static void main(String[] args) throws Exception {
    runAndExit(new BookAndAuthorReduceSideJoin(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = newJob("book_author_join", args[0], args[2]);
    MultipleInputs.addInputPath(job, new Path(args[0]), HubInputFormat.class, AuthorMapper.class);
    MultipleInputs.addInputPath(job, new Path(args[1]), HubInputFormat.class, BookMapper.class);
    job.setMapOutputValueClass(BooksWritable.class);
    job.setCombinerClass(ShelfCombiner.class);
    job.setPartitionerClass(JoinKey.IdPartitioner.class);
    job.setGroupingComparatorClass(JoinKey.IdComparator.class);
    job.setReducerClass(JoinReducer.class);
    return complete(job);
  }

  /** Writes an author's id and name as the key, with an empty array of books. */
  public static final class AuthorMapper extends RowMapper<Text, BooksWritable> {
    private static final int NAME = 1;

    private final Key key = new Key();
    private final Text text = new Text();
    private final BooksWritable noBooks = new BooksWritable();

    public AuthorMapper() {
      super(2);
    }

    @Override
    protected void map(Rows author, Context context) throws IOException, InterruptedException {
      key.clear().add(author, AUTHOR_ID).tab().addByte(JoinKey.AUTHOR).add(author, NAME);
      context.write(key.copyTo(text), noBooks);
    }
  }

  /** Writes each book under its author's id. */
  public static final class BookMapper extends RowMapper<Text, BooksWritable> {
    private static final int YEAR = 1;
    private static final int TITLE = 2;

    private final Key cells = new Key();
    private final Text key = new Text();
    private final BooksWritable oneBook = new BooksWritable();

    public BookMapper() {
      super(3);
    }

    @Override
    protected void map(Rows book, Context context) throws IOException, InterruptedException {
      if (!book.isEmpty(AUTHOR_ID)) {
        cells.clear().add(book, TITLE).tab().add(book, YEAR).copyTo(oneBook.clear().add());
        context.write(
            cells.clear().add(book, AUTHOR_ID).tab().addByte(JoinKey.BOOKS).copyTo(key), oneBook);
      }
    }
  }

  /** Packs an author's books into arrays of bounded size. It may run any number of times. */
  public static final class ShelfCombiner
      extends Reducer<Text, BooksWritable, Text, BooksWritable> {
    private static final int MAX_ARRAY_BYTES = 1 << 16;

    private final BooksWritable packed = new BooksWritable();

    @Override
    protected void reduce(Text key, Iterable<BooksWritable> arrays, Context context)
        throws IOException, InterruptedException {
      int bytes = 0;
      packed.clear();
      for (BooksWritable books : arrays) {
        for (int index = 0; index < books.size(); index++) {
          if (bytes > MAX_ARRAY_BYTES) {
            context.write(key, packed);
            packed.clear();
            bytes = 0;
          }
          packed.add().set(books.get(index));
          bytes += books.get(index).getLength();
        }
      }
      context.write(key, packed);
    }
  }

  /** Writes each book with its author's name, from the first key. Skips groups with no author. */
  public static final class JoinReducer extends Reducer<Text, BooksWritable, Text, Text> {
    private final Text name = new Text();

    @Override
    protected void reduce(Text firstKey, Iterable<BooksWritable> arrays, Context context)
        throws IOException, InterruptedException {
      int tag = JoinKey.idLength(firstKey.getBytes(), 0) + 1;
      if (firstKey.getBytes()[tag] != JoinKey.AUTHOR) {
        return;
      }
      name.set(firstKey.getBytes(), tag + 1, firstKey.getLength() - tag - 1);
      for (BooksWritable books : arrays) {
        for (int index = 0; index < books.size(); index++) {
          context.write(name, books.get(index));
        }
      }
    }
  }
}
