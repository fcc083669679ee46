package snakedoop.words;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import snakedoop.common.JobDriver;
import snakedoop.common.Key;
import snakedoop.common.KeyTable;
import snakedoop.common.Rows;
import snakedoop.common.Settings;
import snakedoop.common.Tally;

/** Counts words, except the stop words. Arguments: DOCUMENTS OUTPUT. */
public final class FilteringWordCount extends JobDriver {
  public static void main(String[] args) throws Exception {
    runAndExit(new FilteringWordCount(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    return complete(summingJob("filtered_word_count", FilteringMapper.class, args[0], args[1]));
  }

  /** Counts every word but the stop words. */
  public static final class FilteringMapper extends WordMapper {
    private final KeyTable stopWords = new KeyTable(0);
    private final Tally scratch = new Tally();

    @Override
    protected void setup(Context context) throws IOException {
      super.setup(context);
      for (String spelling : Settings.list(context.getConfiguration(), "stop_words")) {
        Text word = Words.folded(spelling);
        if (word != null) {
          stopWords.findOrAdd(new Key().add(word), scratch);
        }
      }
    }

    @Override
    Key keyOf(Key word, int codePoints, Rows line) {
      return stopWords.find(word, scratch) ? null : word;
    }
  }
}
