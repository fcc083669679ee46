package snakedoop.trials;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobContextImpl;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.util.ReflectionUtils;
import snakedoop.launch.Confinement;
import snakedoop.launch.JvmState;
import snakedoop.launch.ProgramLoader;
import snakedoop.trials.SerializedPairs.Pair;
import snakedoop.trials.Splits.Split;

/** Runs one MapReduce job of a trial. Hadoop's own tasks run sequentially in this thread. */
final class Round {
  static volatile Round current;

  final Counters counters = new Counters();

  /** Holds the index of the running mapper, in input order. */
  int currentMapper;

  private final Trial trial = Trial.current;
  private final Map<Integer, List<List<Pair>>> mapOutputs = new HashMap<>();
  private final JobID id;
  private final Path folder;
  private final JobConf conf;
  private final List<URL> classpath = new ArrayList<>(Worker.CLASSPATH);

  Round(JobID id, Path folder, Credentials credentials) {
    this.id = id;
    this.folder = folder;
    conf = new JobConf(false);
    conf.addResource(new Path(folder, "job.xml"));
    conf.setCredentials(credentials);
    Confinement.forceLocalMode(conf);
    conf.set(MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR, TrialCollector.class.getName());
    conf.set(MRConfig.SHUFFLE_CONSUMER_PLUGIN, TrialShuffle.class.getName());
    conf.set(MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE, NoOpProcessTree.class.getName());
    DeterministicPartitioner.install(conf);
  }

  void send(int reducer, List<Pair> pairs) {
    mapOutputs.computeIfAbsent(reducer, unused -> new ArrayList<>()).add(pairs);
    if (trial.trace.detailed) {
      trial.trace.add("send", currentMapper, reducer);
    }
  }

  /** Returns the pairs that each mapper sent to this reducer, in input order. */
  List<List<Pair>> mapOutputsFor(int reducer) {
    return mapOutputs.getOrDefault(reducer, Collections.emptyList());
  }

  /** Runs the job, and returns whether it succeeded. */
  boolean run() throws IOException {
    current = this;
    JobContext job = new JobContextImpl(conf, id);
    OutputCommitter committer = null;
    try (CacheFiles cache = new CacheFiles(conf, new File("tmp/" + id))) {
      classpath.addAll(cache.classpath);
      if (!cache.classpath.isEmpty()) {
        URL[] added = cache.classpath.toArray(new URL[0]);
        conf.setClassLoader(new URLClassLoader(added, conf.getClassLoader()));
      }
      List<Split> splits = new Splits(conf, id).create(new Path(folder, "splits"));
      committer = committer();
      committer.setupJob(job);
      runTasks(splits);
      committer.commitJob(job);
      return true;
    } catch (Throwable failure) {
      trial.failure = failure;
      if (committer != null) {
        committer.abortJob(job, JobStatus.State.FAILED);
      }
      return false;
    } finally {
      trial.begin(Trial.DRIVER);
    }
  }

  private void runTasks(List<Split> splits) throws Exception {
    int reducers = conf.getNumReduceTasks();
    boolean hasCombiner =
        conf.get(MRJobConfig.COMBINE_CLASS_ATTR, conf.get("mapred.combiner.class")) != null;
    trial.trace.add("round", splits.size(), reducers, hasCombiner && reducers > 0);
    conf.setNumMapTasks(splits.size());
    String file = new Path(folder, "job.xml").toString();
    for (currentMapper = 0; currentMapper < splits.size(); currentMapper++) {
      Split split = splits.get(currentMapper);
      if (trial.trace.detailed) {
        trial.trace.add("map", currentMapper, split.records);
      }
      TaskAttemptID attempt = attempt(TaskType.MAP, split.task);
      run(new MapTask(file, attempt, split.task, split.index, 1), "mapper " + (currentMapper + 1));
    }
    for (int reducer = 0; reducer < reducers; reducer++) {
      TaskAttemptID attempt = attempt(TaskType.REDUCE, reducer);
      run(new ReduceTask(file, attempt, reducer, splits.size(), 1), "reducer " + (reducer + 1));
    }
  }

  private void run(Task task, String name) throws Exception {
    trial.begin(name);
    Thread thread = Thread.currentThread();
    ClassLoader driverLoader = thread.getContextClassLoader();
    JvmState driverState = new JvmState();
    JobConf taskConf = new JobConf(conf);
    try (ProgramLoader taskLoader = trial.isolated ? new ProgramLoader(classpath) : null) {
      if (taskLoader != null) {
        JvmState.AT_START.restore();
        taskConf.setClassLoader(taskLoader);
      }
      thread.setContextClassLoader(taskConf.getClassLoader());
      task.localizeConfiguration(taskConf);
      task.setConf(taskConf);
      task.run(taskConf, Stubs.umbilical(counters));
    } finally {
      thread.setContextClassLoader(driverLoader);
      if (trial.isolated) {
        driverState.restore();
      }
    }
  }

  private OutputCommitter committer() throws Exception {
    if (!(conf.getNumReduceTasks() > 0 ? conf.getUseNewReducer() : conf.getUseNewMapper())) {
      return conf.getOutputCommitter();
    }
    TaskAttemptContext first = new TaskAttemptContextImpl(conf, attempt(TaskType.MAP, 0));
    return ReflectionUtils.newInstance(first.getOutputFormatClass(), conf)
        .getOutputCommitter(first);
  }

  private TaskAttemptID attempt(TaskType type, int number) {
    return new TaskAttemptID(new TaskID(id, type, number), 0);
  }
}
