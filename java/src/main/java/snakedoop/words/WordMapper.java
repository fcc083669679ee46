package snakedoop.words;

import java.io.IOException;
import snakedoop.common.Key;
import snakedoop.common.Rows;
import snakedoop.common.SummingMapper;

/** Counts the words in the hub's documents table, which has one row per line of a document. */
abstract class WordMapper extends SummingMapper {
  static final int DOCUMENT = 0;
  private static final int LINE = 1;
  private static final int COLUMNS = 2;

  private final Words words = new Words();
  private final Key word = new Key();

  WordMapper() {
    super(COLUMNS, 1);
  }

  /** Returns the key to count a word under, or null to skip the word. */
  abstract Key keyOf(Key word, int codePoints, Rows line);

  @Override
  protected final void map(Rows line, Context context) throws IOException, InterruptedException {
    words.reset(line.bytes(), line.start(LINE), line.end(LINE));
    for (int length = words.next(word); length > 0; length = words.next(word)) {
      Key key = keyOf(word, length, line);
      if (key != null) {
        tally(key, context).add(0, 1);
      }
    }
  }
}
