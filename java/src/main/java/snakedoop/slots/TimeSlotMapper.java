package snakedoop.slots;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import snakedoop.common.Key;
import snakedoop.common.Rows;
import snakedoop.common.SummingMapper;
import snakedoop.common.Tally;

/** Counts attendance records by the slot of their check-in. */
public class TimeSlotMapper extends SummingMapper {
  static final int CHECK_IN = 1;
  static final int STATUS = 3;
  static final int DEPARTMENT = 4;
  private static final int COLUMNS = 5;

  static final int TOTAL = 0;
  static final int PRESENT = 1;
  static final int ABSENT = 2;
  private static final int SUMS = 3;

  private final Key key = new Key();
  private Slots slots;

  public TimeSlotMapper() {
    super(COLUMNS, SUMS);
  }

  @Override
  protected void setup(Context context) throws IOException {
    super.setup(context);
    slots = new Slots(context.getConfiguration());
  }

  /** Returns the key to count a record under, given a key that holds the record's slot. */
  protected Key group(Key slot, Rows record) {
    return slot;
  }

  @Override
  protected final void map(Rows record, Context context) throws IOException, InterruptedException {
    Text slot = record.isEmpty(CHECK_IN) ? slots.unknown() : slots.at(record.minuteOfDay(CHECK_IN));
    Tally tally = tally(group(key.clear().add(slot), record), context);
    tally.add(TOTAL, 1);
    tally.add(PRESENT, record.is(STATUS, "Present") ? 1 : 0);
    tally.add(ABSENT, record.is(STATUS, "Absent") ? 1 : 0);
  }
}
