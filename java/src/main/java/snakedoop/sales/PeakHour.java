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
 * Finds the hour with the most sales for each day, department and product. Mappers send all 24
 * counts, since one mapper's peak need not be the overall peak. Arguments: SALES OUTPUT.
 */
public final class PeakHour extends JobDriver {
  private static final int HOURS = 24;

  public static void main(String[] args) throws Exception {
    runAndExit(new PeakHour(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    // No combiner: the mapper writes each key once, so a combiner would only copy the records.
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

  /** Writes the hour with the most sales, and their number. The earliest hour wins a tie. */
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
