package snakedoop.temperatures;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import snakedoop.common.Counts;
import snakedoop.common.JobDriver;
import snakedoop.common.Key;
import snakedoop.common.Rows;
import snakedoop.common.Settings;
import snakedoop.common.SumReducer;
import snakedoop.common.SummingMapper;
import snakedoop.common.Tally;

/**
 * Computes the exact mean of each month's good readings. Mappers send sums and counts, never means,
 * and each sum has three parts so that it cannot overflow. Arguments: TEMPERATURES OUTPUT.
 */
public final class AverageTemperaturePerMonth extends JobDriver {
  private static final int READINGS = 0;
  private static final int BILLIONS = 1;
  private static final int UNITS = 2;
  private static final int BILLIONTHS = 3;
  private static final int SUMS = 4;

  public static void main(String[] args) throws Exception {
    runAndExit(new AverageTemperaturePerMonth(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = summingJob("mean_temperature", ReadingMapper.class, args[0], args[1]);
    job.setReducerClass(MeanReducer.class);
    return complete(job);
  }

  /** Adds up the readings that have a temperature and a quality of at least min_quality. */
  public static final class ReadingMapper extends SummingMapper {
    private static final int YEAR = 0;
    private static final int MONTH = 1;
    private static final int TEMPERATURE = 2;
    private static final int QUALITY = 3;
    private static final int COLUMNS = 4;

    private final Key key = new Key();
    private final Decimal minQuality = new Decimal();
    private final Decimal number = new Decimal();

    public ReadingMapper() {
      super(COLUMNS, SUMS);
    }

    @Override
    protected void setup(Context context) throws IOException {
      super.setup(context);
      Text limit = new Text(Settings.text(context.getConfiguration(), "min_quality"));
      minQuality.parse(limit.getBytes(), 0, limit.getLength());
    }

    @Override
    protected void map(Rows reading, Context context) throws IOException, InterruptedException {
      if (reading.isEmpty(TEMPERATURE)
          || reading.isEmpty(QUALITY)
          || !parse(reading, QUALITY).isAtLeast(minQuality)) {
        return;
      }
      Decimal temperature = parse(reading, TEMPERATURE);
      Tally tally = tally(key.clear().add(reading, YEAR).tab().add(reading, MONTH), context);
      tally.add(READINGS, 1);
      tally.add(BILLIONS, temperature.whole / Decimal.BILLION);
      tally.add(UNITS, temperature.whole % Decimal.BILLION);
      tally.add(BILLIONTHS, temperature.billionths);
    }

    private Decimal parse(Rows reading, int cell) {
      return number.parse(reading.bytes(), reading.start(cell), reading.end(cell));
    }
  }

  /** Writes the mean to six decimal places, rounding halves away from zero. */
  public static final class MeanReducer extends SumReducer {
    @Override
    protected void print(Counts sums, Key line) {
      BigDecimal mean =
          BigDecimal.valueOf(sums.get(BILLIONS), -9)
              .add(BigDecimal.valueOf(sums.get(UNITS)))
              .add(BigDecimal.valueOf(sums.get(BILLIONTHS), 9))
              .divide(BigDecimal.valueOf(sums.get(READINGS)), 6, RoundingMode.HALF_UP);
      line.add(new Text(mean.toPlainString()));
    }
  }
}
