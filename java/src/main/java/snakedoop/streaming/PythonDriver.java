package snakedoop.streaming;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;

/**
 * Runs the Python job in this JAR through Hadoop Streaming. Arguments: NAME INPUT... OUTPUT.
 *
 * <p>The property snakedoop.python names the interpreter on the worker nodes.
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
    job.setBoolean("stream.map.input.ignoreKey", false); // offset 0 identifies the header line
    JobClient.runJob(job);
  }
}
