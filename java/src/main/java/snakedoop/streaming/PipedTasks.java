package snakedoop.streaming;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Iterator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.streaming.PipeCombiner;
import org.apache.hadoop.streaming.PipeMapRunner;
import org.apache.hadoop.streaming.PipeMapper;
import org.apache.hadoop.streaming.PipeReducer;
import org.apache.hadoop.util.ClassUtil;

/**
 * Extends Hadoop Streaming's tasks to report why a command failed. The originals report only an
 * exit status to the client, and leave the cause in a log on the worker node.
 */
@SuppressWarnings("rawtypes") // Streaming's own signatures use raw types
final class PipedTasks {
  /** Names the folder in a task's working directory where Hadoop unpacks this JAR. */
  static final String UNPACKED_JAR = "_snakedoop";

  private PipedTasks() {}

  /** Returns a Streaming job. The caller must still set its commands. */
  static JobConf newJob(String name, String[] inputs, String output) {
    JobConf job = new JobConf(PipedTasks.class);
    job.setJobName(name);
    for (String input : inputs) {
      FileInputFormat.addInputPath(job, new org.apache.hadoop.fs.Path(input));
    }
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(output));
    append(job, "tmparchives", jarOf(PipedTasks.class) + "#" + UNPACKED_JAR);
    append(job, "tmpjars", jarOf(PipeMapRunner.class));
    job.setMapRunnerClass(PipeMapRunner.class);
    job.setMapperClass(Mapper.class);
    job.setReducerClass(Reducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    return job;
  }

  static void setCommand(JobConf job, String phase, String command) throws IOException {
    job.set("stream." + phase + ".streamprocessor", URLEncoder.encode(command, "UTF-8"));
  }

  static void append(JobConf job, String list, String entry) {
    job.set(list, job.getRaw(list) == null ? entry : job.getRaw(list) + "," + entry);
  }

  private static String jarOf(Class<?> type) {
    return new File(ClassUtil.findContainingJar(type)).toURI().toString();
  }

  private interface TaskAction {
    void run() throws IOException;
  }

  private static void runReportingCause(JobConf job, TaskAction action) {
    try {
      action.run();
    } catch (IOException | RuntimeException e) {
      Path failure = Paths.get("failure-" + job.get("mapreduce.task.attempt.id"));
      try {
        String cause = new String(Files.readAllBytes(failure), StandardCharsets.UTF_8);
        // URL-encode the cause, so that it stays on one line and Hadoop's logs do not alter it.
        throw new IllegalStateException("Piped task failed: " + URLEncoder.encode(cause, "UTF-8"));
      } catch (IOException noFailureFile) {
        throw new UncheckedIOException(new IOException(e));
      }
    }
  }

  /** Pipes records through the job's mapper command. */
  public static final class Mapper extends PipeMapper {
    private JobConf job;

    @Override
    public void configure(JobConf conf) {
      job = conf;
      super.configure(conf);
    }

    @Override
    public void map(Object key, Object value, OutputCollector output, Reporter reporter) {
      runReportingCause(job, () -> super.map(key, value, output, reporter));
    }

    @Override
    public void close() {
      runReportingCause(job, super::close);
    }
  }

  /** Pipes records through the job's reducer command. */
  public static final class Reducer extends PipeReducer {
    private JobConf job;

    @Override
    public void configure(JobConf conf) {
      job = conf;
      super.configure(conf);
    }

    @Override
    public void reduce(Object key, Iterator values, OutputCollector output, Reporter reporter) {
      runReportingCause(job, () -> super.reduce(key, values, output, reporter));
    }

    @Override
    public void close() {
      runReportingCause(job, super::close);
    }
  }

  /** Pipes records through the job's combiner command. */
  public static final class Combiner extends PipeCombiner {
    private JobConf job;

    @Override
    public void configure(JobConf conf) {
      job = conf;
      super.configure(conf);
    }

    @Override
    public void reduce(Object key, Iterator values, OutputCollector output, Reporter reporter) {
      runReportingCause(job, () -> super.reduce(key, values, output, reporter));
    }

    @Override
    public void close() {
      runReportingCause(job, super::close);
    }
  }
}
