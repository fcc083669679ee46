package snakedoop.slots;

import snakedoop.common.Counts;
import snakedoop.common.Key;
import snakedoop.common.SumReducer;

/** Writes each group's counts of total, present and absent records. */
public final class TimeSlotReducer extends SumReducer {
  @Override
  protected void print(Counts sums, Key line) {
    line.addNumber(sums.get(TimeSlotMapper.TOTAL));
    line.tab().addNumber(sums.get(TimeSlotMapper.PRESENT));
    line.tab().addNumber(sums.get(TimeSlotMapper.ABSENT));
  }
}
