package snakedoop.common;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;

/** Adds up a key's partial sums. Hadoop may run it any number of times, or not at all. */
public final class SumCombiner extends Reducer<Text, Counts, Text, Counts> {
  private final Counts total = new Counts();

  @Override
  protected void reduce(Text key, Iterable<Counts> sums, Context context)
      throws IOException, InterruptedException {
    context.write(key, total.setToSum(sums));
  }
}
