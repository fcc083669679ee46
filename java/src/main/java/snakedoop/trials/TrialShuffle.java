package snakedoop.trials;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import snakedoop.trials.SerializedPairs.Pair;

/** Hands a reducer what the mappers sent it, in the order that the trial says. */
public final class TrialShuffle implements ShuffleConsumerPlugin<Object, Object> {
  private JobConf job;
  private int reducer;

  @Override
  public void init(Context<Object, Object> context) {
    job = context.getJobConf();
    reducer = context.getReduceId().getTaskID().getId();
  }

  @Override
  public RawKeyValueIterator run() throws IOException {
    Trial trial = Trial.current;
    SerializedPairs pairs = new SerializedPairs(job);
    List<List<Pair>> runs = new ArrayList<>(Round.current.mapOutputsFor(reducer));
    boolean hadoopOrder = trial.order.equals("usual");
    if (hadoopOrder) { // the last first, as within one mapper, so that cutting the input keeps the
      // order
      Collections.reverse(runs);
    }
    List<Pair> all = new ArrayList<>();
    runs.forEach(all::addAll);
    if (!hadoopOrder) {
      pairs.sort(all, trial);
    } else if (runs.size() > 1) {
      pairs.merge(all);
    }
    if (trial.trace.detailed) {
      trial.trace.add(
          "reduce", reducer, pairs.describe(all, job.getOutputValueGroupingComparator()));
    }
    return SerializedPairs.iterator(all);
  }

  @Override
  public void close() {}
}
