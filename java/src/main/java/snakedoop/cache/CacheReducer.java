package snakedoop.cache;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;
import snakedoop.common.Counts;
import snakedoop.common.Key;

/** Adds up the mappers' counts for a flight. The mappers have already done the join. */
public final class CacheReducer extends Reducer<Text, FlightLookups, Text, Text> {
  private final Counts sums = new Counts();
  private final Key line = new Key();
  private final Text cells = new Text();

  @Override
  protected void reduce(Text id, Iterable<FlightLookups> records, Context context)
      throws IOException, InterruptedException {
    sums.clear();
    for (FlightLookups record : records) {
      line.clear().add(record.flight);
      sums.add(record.lookups);
    }
    line.tab().addNumber(sums.total());
    line.tab().addNumber(sums.get(CacheMapper.HITS));
    line.tab().addNumber(sums.get(CacheMapper.MISSES));
    line.tab().addNumber(sums.get(CacheMapper.EXPIRED));
    context.write(id, line.copyTo(cells));
  }
}
