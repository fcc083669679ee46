package snakedoop.words;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import snakedoop.common.Counts;
import snakedoop.common.JobDriver;
import snakedoop.common.Key;
import snakedoop.common.Rows;
import snakedoop.common.Settings;
import snakedoop.common.SumCombiner;

/**
 * Lists words by frequency. One job counts them, and a second sorts them in the shuffle, so that no
 * task holds the whole vocabulary. Arguments: DOCUMENTS OUTPUT.
 */
public final class WordCount extends JobDriver {
  public static void main(String[] args) throws Exception {
    runAndExit(new WordCount(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    Path counts = new Path(args[1] + "-counts");
    Job counting =
        summingJob("word_count: count", LongWordMapper.class, args[0], counts.toString());
    counting.setReducerClass(SumCombiner.class);
    counting.setOutputValueClass(Counts.class);
    counting.setOutputFormatClass(SequenceFileOutputFormat.class);

    Job sorting = newJob("word_count: sort", counts.toString(), args[1]);
    sorting.setInputFormatClass(SequenceFileInputFormat.class);
    sorting.setMapperClass(RankMapper.class);
    sorting.setMapOutputKeyClass(Rank.class);
    sorting.setMapOutputValueClass(NullWritable.class);
    sorting.setSortComparatorClass(Rank.Comparator.class);
    sorting.setPartitionerClass(MagnitudePartitioner.class);
    sorting.setReducerClass(RankReducer.class);

    int status = complete(counting) == 0 ? complete(sorting) : 1;
    counts.getFileSystem(getConf()).delete(counts, true);
    return status;
  }

  /** Counts the words that have at least min_length code points. */
  public static final class LongWordMapper extends WordMapper {
    private int minLength;

    @Override
    protected void setup(Context context) throws IOException {
      super.setup(context);
      minLength = Integer.parseInt(Settings.text(context.getConfiguration(), "min_length"));
    }

    @Override
    Key keyOf(Key word, int codePoints, Rows line) {
      return codePoints >= minLength ? word : null;
    }
  }

  /** Makes the count part of the key. */
  public static final class RankMapper extends Mapper<Text, Counts, Rank, NullWritable> {
    private final Rank rank = new Rank();

    @Override
    protected void map(Text word, Counts count, Context context)
        throws IOException, InterruptedException {
      rank.count = count.get(0);
      rank.word.set(word);
      context.write(rank, NullWritable.get());
    }
  }

  /** Sends count 1 to the last reducer, 2 and 3 to the one before it, then 4 to 7, and so on. */
  public static final class MagnitudePartitioner extends Partitioner<Rank, NullWritable> {
    @Override
    public int getPartition(Rank rank, NullWritable nothing, int reducers) {
      return Math.max(0, reducers - (Long.SIZE - Long.numberOfLeadingZeros(rank.count)));
    }
  }

  /** Writes the words as they arrive. */
  public static final class RankReducer extends Reducer<Rank, NullWritable, Text, Text> {
    private final Key digits = new Key();
    private final Text count = new Text();

    @Override
    protected void reduce(Rank rank, Iterable<NullWritable> nothing, Context context)
        throws IOException, InterruptedException {
      context.write(rank.word, digits.clear().addNumber(rank.count).copyTo(count));
    }
  }
}
