package snakedoop.python;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Iterator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.streaming.PipeMapper;
import org.apache.hadoop.streaming.PipeReducer;

/**
 * Streaming's mapper and reducer. Those report only an exit status, and leave Python's exception in
 * a log on some worker; these put it into the failure that the client is told of.
 */
@SuppressWarnings("rawtypes") // as Streaming's own signatures are
final class PythonTasks {
  private PythonTasks() {}

  private interface Work {
    void run() throws IOException;
  }

  private static void explained(JobConf job, Work work) {
    try {
      work.run();
    } catch (IOException | RuntimeException e) {
      Path failure = Paths.get("failure-" + job.get("mapreduce.task.attempt.id"));
      try {
        String cause = new String(Files.readAllBytes(failure), StandardCharsets.US_ASCII);
        throw new IllegalStateException("Python failed: " + cause);
      } catch (IOException noneLeft) {
        throw new UncheckedIOException(new IOException(e));
      }
    }
  }

  /** Pipes its records through the job's mapper. */
  public static final class Mapper extends PipeMapper {
    private JobConf job;

    @Override
    public void configure(JobConf conf) {
      job = conf;
      super.configure(conf);
    }

    @Override
    public void map(Object key, Object value, OutputCollector output, Reporter reporter) {
      explained(job, () -> super.map(key, value, output, reporter));
    }

    @Override
    public void close() {
      explained(job, super::close);
    }
  }

  /** Pipes its records through the job's reducer. */
  public static final class Reducer extends PipeReducer {
    private JobConf job;

    @Override
    public void configure(JobConf conf) {
      job = conf;
      super.configure(conf);
    }

    @Override
    public void reduce(Object key, Iterator values, OutputCollector output, Reporter reporter) {
      explained(job, () -> super.reduce(key, values, output, reporter));
    }

    @Override
    public void close() {
      explained(job, super::close);
    }
  }
}
