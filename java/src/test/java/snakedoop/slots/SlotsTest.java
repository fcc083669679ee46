package snakedoop.slots;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.UniqueElements;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;

class SlotsTest {
  @Property(seed = "1", tries = 50)
  void aMinuteIsInTheLatestSlotToHaveStarted(
      @ForAll @Size(min = 1, max = 5) @UniqueElements List<@IntRange(max = 1439) Integer> starts) {
    Configuration conf = new Configuration(false);
    String namedByStart = starts.stream().map(String::valueOf).collect(Collectors.joining("\t"));
    conf.set("snakedoop.slot_names", namedByStart);
    conf.set("snakedoop.slot_starts", namedByStart);
    Slots slots = new Slots(conf);
    TimeSlotPartitioner partitioner = new TimeSlotPartitioner();
    partitioner.setConf(conf);
    TreeSet<Integer> sorted = new TreeSet<>(starts);
    for (int minute = 0; minute < 1440; minute++) {
      Integer start = minute < sorted.first() ? sorted.last() : sorted.floor(minute);
      assertEquals(start.toString(), slots.at(minute).toString());
      assertEquals(
          starts.indexOf(start), partitioner.getPartition(new Text(start + "\tx"), null, 9));
    }
    assertEquals(starts.size(), partitioner.getPartition(slots.unknown(), null, 9));
  }
}
