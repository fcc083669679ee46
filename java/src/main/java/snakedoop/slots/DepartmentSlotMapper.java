package snakedoop.slots;

import snakedoop.common.Key;
import snakedoop.common.Rows;

/** Counts attendance records by slot and department. */
public final class DepartmentSlotMapper extends TimeSlotMapper {
  @Override
  protected Key group(Key slot, Rows record) {
    return slot.tab().add(record, DEPARTMENT);
  }
}
