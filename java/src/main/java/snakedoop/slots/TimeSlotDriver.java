package snakedoop.slots;

import java.io.IOException;
import org.apache.hadoop.mapreduce.Job;
import snakedoop.common.JobDriver;

/** Counts attendance by time slot, with one part file per slot. Arguments: ATTENDANCE OUTPUT. */
public class TimeSlotDriver extends JobDriver {
  public static void main(String[] args) throws Exception {
    runAndExit(new TimeSlotDriver(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    return complete(slotJob("time_slots", TimeSlotMapper.class, args));
  }

  final Job slotJob(String name, Class<? extends TimeSlotMapper> mapper, String[] args)
      throws IOException {
    Job job = summingJob(name, mapper, args[0], args[1]);
    job.setPartitionerClass(TimeSlotPartitioner.class);
    job.setReducerClass(TimeSlotReducer.class);
    job.setNumReduceTasks(new Slots(getConf()).count());
    return job;
  }
}
