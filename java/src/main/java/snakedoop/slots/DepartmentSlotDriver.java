package snakedoop.slots;

/** Counts attendance by time slot and department. Arguments: ATTENDANCE OUTPUT. */
public final class DepartmentSlotDriver extends TimeSlotDriver {
  public static void main(String[] args) throws Exception {
    runAndExit(new DepartmentSlotDriver(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    return complete(slotJob("department_slots", DepartmentSlotMapper.class, args));
  }
}
