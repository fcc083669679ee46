import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Computes a mean as a student would write it. The benchmark edits the marked line. */
public class MeanMinutes {
  public static class Minutes extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] cells = line.toString().split(",");
      if (offset.get() > 0) {
        context.write(new Text(cells[0]), new Text(cells[1]));
      }
    }
  }

  public static class Mean extends Reducer<Text, Text, Text, Text> {
    @Override
    protected void reduce(Text key, Iterable<Text> values, Context context)
        throws IOException, InterruptedException {
      double sum = 0;
      long count = 0;
      for (Text value : values) {
        sum += Double.parseDouble(value.toString());
        count++;
      }
      context.write(key, new Text(String.valueOf(sum / count)));
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance(new Configuration());
    job.setJarByClass(MeanMinutes.class);
    job.setMapperClass(Minutes.class);
    job.setReducerClass(Mean.class);
    // marked
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(args[0]));
    FileOutputFormat.setOutputPath(job, new Path(args[1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
