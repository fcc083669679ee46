package snakedoop.sales;

import java.io.IOException;
import org.apache.hadoop.mapreduce.Job;
import snakedoop.common.Counts;
import snakedoop.common.JobDriver;
import snakedoop.common.Key;
import snakedoop.common.Rows;
import snakedoop.common.SumReducer;
import snakedoop.common.SummingMapper;

/**
 * The hour with most sales, for each day, department and product. All 24 counts travel to the
 * reducer, since one mapper's peak says nothing of the whole. Arguments: SALES OUTPUT.
 */
public final class PeakHour extends JobDriver {
  private static final int HOURS = 24;

  public static void main(String[] args) throws Exception {
    runAndExit(new PeakHour(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    // No combiner: the mapper writes each of its many keys once, so one would only copy them.
    Job job = newJob("peak_hour", args[0], args[1]);
    job.setMapperClass(HourMapper.class);
    job.setReducerClass(PeakReducer.class);
    return complete(job);
  }

  /** Counts the sales of each hour. */
  public static final class HourMapper extends SummingMapper {
    private static final int TIMESTAMP = 0;
    private static final int DEPARTMENT = 1;
    private static final int PRODUCT = 2;
    private static final int COLUMNS = 3;
    private static final int DATE_LENGTH = "2024-02-29".length();

    private final Key key = new Key();

    public HourMapper() {
      super(COLUMNS, HOURS);
    }

    @Override
    protected void map(Rows sale, Context context) throws IOException, InterruptedException {
      key.clear().add(sale.bytes(), sale.start(TIMESTAMP), DATE_LENGTH);
      key.tab().add(sale, DEPARTMENT).tab().add(sale, PRODUCT);
      count(key, sale.hour(TIMESTAMP), context);
    }
  }

  /** Writes the earliest of the hours with most sales, and that number. */
  public static final class PeakReducer extends SumReducer {
    @Override
    protected void print(Counts sales, Key line) {
      int peak = 0;
      for (int hour = 1; hour < HOURS; hour++) {
        peak = sales.get(hour) > sales.get(peak) ? hour : peak;
      }
      line.addNumber(peak).tab().addNumber(sales.get(peak));
    }
  }
}
