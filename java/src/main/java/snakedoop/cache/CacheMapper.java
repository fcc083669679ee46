package snakedoop.cache;

import java.io.IOException;
import java.nio.file.Paths;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counter;
import snakedoop.common.CountingMapper;
import snakedoop.common.Counts;
import snakedoop.common.Key;
import snakedoop.common.Rows;
import snakedoop.common.Tally;

/** Counts lookups by flight id, and joins each id with its flight from the DistributedCache. */
public final class CacheMapper extends CountingMapper<FlightLookups> {
  /** Names the link to the cached file that Hadoop creates in a task's working directory. */
  static final String CACHED_FLIGHTS = "cached-flights.csv";

  private static final int FLIGHT_ID = 1;
  private static final int STATUS = 3;
  private static final int COLUMNS = 4;

  static final int HITS = 0;
  static final int MISSES = 1;
  static final int EXPIRED = 2;
  private static final int OTHERS = 3;
  private static final int SUMS = 4;

  private final Key key = new Key();
  private final Tally scratch = new Tally();
  private final Text matched = new Text("true");
  private final Text unmatched = new Text("false\t\t\t\t\t\t");
  private final FlightLookups joined = new FlightLookups();
  private Flights flights;
  private Counter withFlight;
  private Counter withoutFlight;

  public CacheMapper() {
    super(COLUMNS, SUMS);
  }

  @Override
  protected void setup(Context context) throws IOException {
    super.setup(context);
    flights = Flights.of(Paths.get(CACHED_FLIGHTS));
    withFlight = context.getCounter("snakedoop", "Lookups with a flight");
    withoutFlight = context.getCounter("snakedoop", "Lookups without a flight");
  }

  @Override
  protected void map(Rows lookup, Context context) throws IOException, InterruptedException {
    count(key.clear().add(lookup, FLIGHT_ID), outcome(lookup), context);
  }

  private static int outcome(Rows lookup) {
    if (lookup.is(STATUS, "Hit")) {
      return HITS;
    }
    return lookup.is(STATUS, "Miss") ? MISSES : lookup.is(STATUS, "Expired") ? EXPIRED : OTHERS;
  }

  @Override
  protected FlightLookups value(Key id, Counts sums) {
    byte[] details = flights.details(id, scratch);
    if (details == null) {
      joined.flight.set(unmatched);
      withoutFlight.increment(sums.total());
    } else {
      joined.flight.set(matched);
      joined.flight.append(details, 0, details.length);
      withFlight.increment(sums.total());
    }
    joined.lookups.clear();
    joined.lookups.add(sums);
    return joined;
  }
}
