package snakedoop.python;

import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.streaming.PipeMapRunner;
import org.apache.hadoop.util.ClassUtil;

/**
 * Runs the Python in this JAR through Hadoop Streaming. Arguments: NAME INPUT... OUTPUT.
 *
 * <p>The property snakedoop.python names the workers' interpreter.
 */
public final class PythonDriver {
  private static final String UNPACKED = "python-job";

  private PythonDriver() {}

  public static void main(String[] args) throws IOException {
    JobConf job = new JobConf(PythonDriver.class);
    job.setJobName(args[0]);
    for (int input = 1; input < args.length - 1; input++) {
      FileInputFormat.addInputPath(job, new Path(args[input]));
    }
    FileOutputFormat.setOutputPath(job, new Path(args[args.length - 1]));
    job.set("tmparchives", jarOf(PythonDriver.class) + "#" + UNPACKED);
    job.set("tmpjars", jarOf(PipeMapRunner.class));
    job.set("stream.map.streamprocessor", command(job, "map"));
    job.set("stream.reduce.streamprocessor", command(job, "reduce"));
    job.setBoolean("stream.map.input.ignoreKey", false); // offset 0 tells the header
    job.setMapRunnerClass(PipeMapRunner.class);
    job.setMapperClass(PythonTasks.Mapper.class);
    job.setReducerClass(PythonTasks.Reducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    JobClient.runJob(job);
  }

  private static String jarOf(Class<?> type) {
    return new File(ClassUtil.findContainingJar(type)).toURI().toString();
  }

  private static String command(JobConf job, String phase) throws IOException {
    String python = job.get("snakedoop.python", "python3");
    String task = UNPACKED + "/python/_snakedoop_task.py";
    return URLEncoder.encode('"' + python + "\" -B -X utf8 " + task + " " + phase, "UTF-8");
  }
}
