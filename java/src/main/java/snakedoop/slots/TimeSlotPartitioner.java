package snakedoop.slots;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Partitioner;
import snakedoop.common.Counts;

/** Sends slot i to reducer i. A key is a slot's name, optionally followed by more cells. */
public final class TimeSlotPartitioner extends Partitioner<Text, Counts> implements Configurable {
  private final Map<Text, Integer> reducerOfSlot = new HashMap<>();
  private final Text slot = new Text();
  private Configuration conf;

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    Slots slots = new Slots(conf);
    for (int number = 0; number < slots.count(); number++) {
      reducerOfSlot.put(slots.name(number), number);
    }
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public int getPartition(Text key, Counts sums, int reducers) {
    int end = 0;
    while (end < key.getLength() && key.getBytes()[end] != '\t') {
      end++;
    }
    slot.set(key.getBytes(), 0, end);
    return reducerOfSlot.get(slot);
  }
}
