package snakedoop.streaming;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Properties;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorCombiner;
import org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorReducer;

/**
 * Runs the Streaming steps in this JAR, each on the previous step's output. Arguments: NAME
 * INPUT... OUTPUT.
 *
 * <p>Step N consists of steps/N.properties, steps/N.mapper, and an optional combiner and reducer.
 */
public final class CommandDriver {
  private CommandDriver() {}

  public static void main(String[] args) throws IOException {
    String[] inputs = Arrays.copyOfRange(args, 1, args.length - 1);
    for (int step = 0; hasEntry(step, "properties"); step++) {
      String output = args[args.length - 1] + (hasEntry(step + 1, "properties") ? "-" + step : "");
      JobConf job = PipedTasks.newJob(args[0], inputs, output);
      configure(job, step);
      JobClient.runJob(job);
      inputs = new String[] {output};
    }
  }

  private static void configure(JobConf job, int step) throws IOException {
    Properties stepSettings = new Properties();
    try (InputStream in = CommandDriver.class.getResourceAsStream(entryPath(step, "properties"))) {
      stepSettings.load(new InputStreamReader(in, StandardCharsets.UTF_8));
    }
    for (String name : stepSettings.stringPropertyNames()) {
      if (name.matches("tmp(archives|jars|files)")) { // these already list the tasks' own files
        PipedTasks.append(job, name, stepSettings.getProperty(name));
      } else {
        job.set(name, stepSettings.getProperty(name));
      }
    }
    PipedTasks.setCommand(job, "map", command(step, "mapper"));
    if (job.getBoolean("snakedoop.aggregate", false)) {
      job.setCombinerClass(ValueAggregatorCombiner.class);
      job.setReducerClass(ValueAggregatorReducer.class);
    } else if (hasEntry(step, "reducer")) {
      PipedTasks.setCommand(job, "reduce", command(step, "reducer"));
      if (hasEntry(step, "combiner")) {
        job.setCombinerClass(PipedTasks.Combiner.class);
        PipedTasks.setCommand(job, "combine", command(step, "combiner"));
      }
    } else {
      job.setNumReduceTasks(0);
    }
  }

  private static boolean hasEntry(int step, String part) {
    return CommandDriver.class.getResource(entryPath(step, part)) != null;
  }

  private static String entryPath(int step, String part) {
    return "/steps/" + step + "." + part;
  }

  private static String command(int step, String phase) {
    return "sh " + PipedTasks.UNPACKED_JAR + "/task.sh " + step + "." + phase;
  }
}
