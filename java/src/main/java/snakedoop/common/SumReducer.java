package snakedoop.common;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;

/** Adds up each key's sums, and writes the key with the sums as {@link #print} formats them. */
public class SumReducer extends Reducer<Text, Counts, Text, Text> {
  private final Counts total = new Counts();
  private final Key line = new Key();
  private final Text cells = new Text();

  protected void print(Counts sums, Key line) {
    sums.printTo(line);
  }

  @Override
  protected final void reduce(Text key, Iterable<Counts> sums, Context context)
      throws IOException, InterruptedException {
    print(total.setToSum(sums), line.clear());
    context.write(key, line.copyTo(cells));
  }
}
