package snakedoop.common;

import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Maps the blocks of {@link HubInputFormat} one row at a time. */
public abstract class RowMapper<K, V> extends Mapper<NullWritable, Rows, K, V> {
  private final int columns;

  protected RowMapper(int columns) {
    this.columns = columns;
  }

  protected abstract void map(Rows row, Context context) throws IOException, InterruptedException;

  @Override
  protected final void map(NullWritable nothing, Rows rows, Context context)
      throws IOException, InterruptedException {
    long count = 0;
    while (rows.next()) {
      if (rows.cells() != columns) {
        throw new IOException("a row of the hub has " + rows.cells() + " cells, not " + columns);
      }
      map(rows, context);
      count++;
    }
    // Hadoop has already counted the block as one record.
    context.getCounter(TaskCounter.MAP_INPUT_RECORDS).increment(count - 1);
  }
}
