package snakedoop.slots;

import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import snakedoop.common.Settings;

/** Holds the time slots, numbered in their configured order, followed by the slot Unknown. */
final class Slots {
  private static final int MINUTES_PER_DAY = 24 * 60;

  private final Text[] names;
  private final int[] slotOfMinute = new int[MINUTES_PER_DAY];

  Slots(Configuration conf) {
    String[] configured = Settings.list(conf, "slot_names");
    String[] starts = Settings.list(conf, "slot_starts");
    if (configured.length == 0 || configured.length != starts.length) {
      throw new IllegalArgumentException("snakedoop.slot_names and slot_starts must name slots");
    }
    names = new Text[configured.length + 1];
    names[configured.length] = new Text("Unknown");
    Arrays.fill(slotOfMinute, -1);
    int minute = 0;
    for (int slot = 0; slot < configured.length; slot++) {
      names[slot] = new Text(configured[slot]);
      minute = Integer.parseInt(starts[slot]);
      slotOfMinute[minute] = slot;
    }
    // Go once around the clock: a minute that starts no slot is in the previous minute's slot.
    for (int step = 1; step < MINUTES_PER_DAY; step++) {
      int next = (minute + 1) % MINUTES_PER_DAY;
      if (slotOfMinute[next] < 0) {
        slotOfMinute[next] = slotOfMinute[minute];
      }
      minute = next;
    }
  }

  int count() {
    return names.length;
  }

  Text name(int slot) {
    return names[slot];
  }

  Text at(int minuteOfDay) {
    return names[slotOfMinute[minuteOfDay]];
  }

  Text unknown() {
    return names[names.length - 1];
  }
}
