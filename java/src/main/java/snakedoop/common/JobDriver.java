package snakedoop.common;

import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Provides the drivers' shared setup. Their arguments are the input paths, then the output. */
public abstract class JobDriver extends Configured implements Tool {
  protected static void runAndExit(JobDriver driver, String[] args) throws Exception {
    System.exit(ToolRunner.run(driver, args));
  }

  /** Returns a job that maps a hub table to keys and {@link Counts}, and writes lines of text. */
  protected final Job newJob(String name, String input, String output) throws IOException {
    Job job = Job.getInstance(getConf(), name);
    job.setJarByClass(getClass());
    job.setInputFormatClass(HubInputFormat.class);
    job.setMapOutputKeyClass(Text.class);
    job.setMapOutputValueClass(Counts.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.setInputPaths(job, new Path(input));
    FileOutputFormat.setOutputPath(job, new Path(output));
    return job;
  }

  /** Returns a job that adds up the mapper's counts, and writes each key with its sums. */
  protected final Job summingJob(
      String name, Class<? extends SummingMapper> mapper, String input, String output)
      throws IOException {
    Job job = newJob(name, input, output);
    job.setMapperClass(mapper);
    job.setCombinerClass(SumCombiner.class);
    job.setReducerClass(SumReducer.class);
    return job;
  }

  /** Runs the job, and returns its exit status. */
  protected static int complete(Job job)
      throws IOException, InterruptedException, ClassNotFoundException {
    return job.waitForCompletion(true) ? 0 : 1;
  }
}
