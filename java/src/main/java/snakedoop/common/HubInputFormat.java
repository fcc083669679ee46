package snakedoop.common;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/**
 * Reads a hub table, without its header. Each record is a block of rows, because Hadoop's overhead
 * per record costs more than parsing a row.
 */
public final class HubInputFormat extends FileInputFormat<NullWritable, Rows> {
  @Override
  public RecordReader<NullWritable, Rows> createRecordReader(
      InputSplit split, TaskAttemptContext context) {
    return new Reader();
  }

  private static final class Reader extends RecordReader<NullWritable, Rows> {
    private final Rows rows = new Rows();
    private FSDataInputStream in;
    private BlockReader blocks;

    @Override
    public void initialize(InputSplit genericSplit, TaskAttemptContext context) throws IOException {
      FileSplit split = (FileSplit) genericSplit;
      in = split.getPath().getFileSystem(context.getConfiguration()).open(split.getPath());
      in.seek(split.getStart());
      int blockBytes = (int) Math.min(BlockReader.BLOCK_BYTES, split.getLength() + 1024);
      blocks = new BlockReader(in, split.getLength(), blockBytes);
    }

    @Override
    public boolean nextKeyValue() throws IOException {
      return blocks.next(rows);
    }

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public Rows getCurrentValue() {
      return rows;
    }

    @Override
    public float getProgress() {
      return blocks.progress();
    }

    @Override
    public void close() throws IOException {
      if (in != null) {
        in.close();
      }
    }
  }
}
