package snakedoop.streaming;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;

/**
 * Runs the Python in this JAR through Hadoop Streaming. Arguments: NAME INPUT... OUTPUT.
 *
 * <p>The property snakedoop.python names the workers' interpreter.
 */
public final class PythonDriver {
  private PythonDriver() {}

  public static void main(String[] args) throws IOException {
    String[] inputs = Arrays.copyOfRange(args, 1, args.length - 1);
    JobConf job = PipedTasks.newJob(args[0], inputs, args[args.length - 1]);
    String python = job.get("snakedoop.python", "python3");
    String task = PipedTasks.UNPACKED_JAR + "/python/_snakedoop_task.py";
    for (String phase : Arrays.asList("map", "reduce")) {
      PipedTasks.setCommand(job, phase, '"' + python + "\" -B -X utf8 " + task + " " + phase);
    }
    job.setBoolean("stream.map.input.ignoreKey", false); // offset 0 tells the header
    JobClient.runJob(job);
  }
}
