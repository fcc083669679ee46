package snakedoop.words;

import snakedoop.common.JobDriver;
import snakedoop.common.Key;
import snakedoop.common.Rows;

/** Counts how often each word occurs in each document. Arguments: DOCUMENTS OUTPUT. */
public final class InvertedIndex extends JobDriver {
  public static void main(String[] args) throws Exception {
    runAndExit(new InvertedIndex(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    return complete(summingJob("inverted_index", PostingMapper.class, args[0], args[1]));
  }

  /** Counts by word and document. */
  public static final class PostingMapper extends WordMapper {
    @Override
    Key keyOf(Key word, int codePoints, Rows line) {
      return word.tab().add(line, DOCUMENT);
    }
  }
}
