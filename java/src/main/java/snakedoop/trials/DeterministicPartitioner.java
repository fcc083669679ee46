package snakedoop.trials;

import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.lib.partition.HashPartitioner;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Calls the job's own partitioner, in either API, after choosing the next identity hash code.
 *
 * <p>The worker's JVM assigns identity hash codes sequentially (-XX:hashCode=3), and this class
 * uses them up until the next one selects the intended reducer. So a key without hashCode() reaches
 * the same wrong reducer on every run.
 */
public final class DeterministicPartitioner extends Partitioner<Object, Object>
    implements Configurable, org.apache.hadoop.mapred.Partitioner<Object, Object> {
  private static final String NEW_API = "mapreduce.job.partitioner.class";
  private static final String OLD_API = "mapred.partitioner.class";
  private static final String DELEGATE_CLASS = "snakedoop.partitioner";

  private Configuration conf;
  private Object delegate;
  private int calls;

  static void install(JobConf job) {
    String setting = job.getUseNewMapper() ? NEW_API : OLD_API;
    Class<?> defaultClass =
        job.getUseNewMapper()
            ? HashPartitioner.class
            : org.apache.hadoop.mapred.lib.HashPartitioner.class;
    job.set(DELEGATE_CLASS, job.get(setting, defaultClass.getName()));
    job.set(setting, DeterministicPartitioner.class.getName());
  }

  @Override
  @SuppressWarnings("unchecked") // as in Hadoop, a partitioner's key type is not known
  public int getPartition(Object key, Object value, int reducers) {
    int next = (Round.current.currentMapper + calls++) % reducers;
    for (int draws = 0; draws < 2 * reducers; draws++) {
      if ((System.identityHashCode(new Object()) + 1) % reducers == next) {
        break;
      }
    }
    return delegate instanceof Partitioner
        ? ((Partitioner<Object, Object>) delegate).getPartition(key, value, reducers)
        : ((org.apache.hadoop.mapred.Partitioner<Object, Object>) delegate)
            .getPartition(key, value, reducers);
  }

  @Override
  public void setConf(Configuration configuration) {
    conf = configuration;
    delegate = ReflectionUtils.newInstance(conf.getClass(DELEGATE_CLASS, null), conf);
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public void configure(JobConf job) {}
}
