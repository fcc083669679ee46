package snakedoop.common;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;

/**
 * Sums rows by key before it writes them (in-mapper combining). When its table is full, the mapper
 * writes the partial sums and clears it, so memory is bounded for any number of keys.
 */
public abstract class CountingMapper<V> extends RowMapper<Text, V> {
  /** Names the property that limits the size of one mapper's table, in bytes. */
  public static final String TABLE_BYTES = "snakedoop.table.bytes";

  private final KeyTable table;
  private final Batch pending = new Batch();
  private final Tally tally = new Tally();
  private final Key flushedKey = new Key();
  private final Text text = new Text();
  private final Counts counts = new Counts();
  private long maxBytes;

  protected CountingMapper(int columns, int sums) {
    super(columns);
    table = new KeyTable(sums);
  }

  /** Returns the map output value for a key and its sums. */
  protected abstract V value(Key key, Counts sums);

  @Override
  protected void setup(Context context) throws IOException {
    Configuration conf = context.getConfiguration();
    // LocalJobRunner's tasks share one heap.
    int concurrentTasks = Math.max(1, conf.getInt("mapreduce.local.map.tasks.maximum", 1));
    maxBytes = conf.getLong(TABLE_BYTES, Runtime.getRuntime().maxMemory() / 3 / concurrentTasks);
  }

  /** Returns the key's sums, for the caller to add to. The handle is valid until the next call. */
  protected final Tally tally(Key key, Context context) throws IOException, InterruptedException {
    if (table.bytes() > maxBytes) {
      context.getCounter("snakedoop", "Flushes of a full table").increment(1);
      flush(context);
    }
    table.findOrAdd(key, tally);
    return tally;
  }

  /** Adds 1 to one of the key's sums. With many keys, this is faster than {@link #tally}. */
  protected final void count(Key key, int column, Context context)
      throws IOException, InterruptedException {
    if (key.length() > Batch.MAX_KEY_BYTES) {
      tally(key, context).add(column, 1);
      return;
    }
    pending.add(key, column);
    if (pending.size == Batch.ROWS) {
      countPending(context);
    }
  }

  @Override
  protected void cleanup(Context context) throws IOException, InterruptedException {
    countPending(context);
    flush(context);
  }

  private void countPending(Context context) throws IOException, InterruptedException {
    table.prefetch(pending);
    for (int row = 0; row < pending.size; row++) {
      tally(pending.keys[row], context).add(pending.columns[row], 1);
    }
    pending.size = 0;
  }

  private void flush(Context context) throws IOException, InterruptedException {
    for (KeyTable.Cursor entries = table.cursor(); entries.next(tally); ) {
      tally.copyKeyTo(flushedKey);
      context.write(flushedKey.copyTo(text), value(flushedKey, counts.set(tally)));
    }
    table.clear();
  }
}
