package snakedoop.words;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.Text;
import snakedoop.common.Key;

/**
 * Splits UTF-8 into lowercase words: maximal runs of letters, marks and decimal digits. It uses a
 * fixed table, so that the result does not depend on the JDK's Unicode version.
 */
final class Words {
  private static final int SIGMA = 'σ';
  private static final int FINAL_SIGMA = 'ς';

  /** Maps each code point to its lowercase form, or to 0 if it is not a word character. */
  private static final int[] LOWER = readTable();

  private byte[] text;
  private int at;
  private int end;

  void reset(byte[] utf8, int from, int to) {
    text = utf8;
    at = from;
    end = to;
  }

  /** Puts the next word in {@code word}. Returns its length in code points, or 0 at the end. */
  int next(Key word) {
    word.clear();
    int length = 0;
    int last = 0;
    while (at < end) {
      int lower = LOWER[text[at] >= 0 ? text[at++] : decode()];
      if (lower != 0) {
        encode(lower, word);
        last = lower;
        length++;
      } else if (length > 0) {
        break;
      }
    }
    if (last == SIGMA && length > 1) {
      // In UTF-8, sigma and final sigma differ only in their last byte.
      word.bytes()[word.length() - 1] += FINAL_SIGMA - SIGMA;
    }
    return length;
  }

  /** Returns the text as a lowercase word, or null if it is not exactly one word, like "don't". */
  static Text folded(String spelling) {
    byte[] utf8 = spelling.getBytes(StandardCharsets.UTF_8);
    Words words = new Words();
    words.reset(utf8, 0, utf8.length);
    Key word = new Key();
    boolean whole = words.next(word) == spelling.codePointCount(0, spelling.length());
    return whole ? word.copyTo(new Text()) : null;
  }

  private int decode() {
    int continuationBytes = Integer.numberOfLeadingZeros(~text[at] << 24) - 1;
    int codePoint = text[at++] & (0x3F >> continuationBytes);
    for (int i = 0; i < continuationBytes; i++) {
      codePoint = codePoint << 6 | (text[at++] & 0x3F);
    }
    return codePoint;
  }

  private static void encode(int codePoint, Key word) {
    if (codePoint < 0x80) {
      word.addByte(codePoint);
      return;
    }
    int continuationBytes = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
    word.addByte(0xFF80 >> continuationBytes | codePoint >> 6 * continuationBytes);
    for (int shift = 6 * (continuationBytes - 1); shift >= 0; shift -= 6) {
      word.addByte(0x80 | (codePoint >> shift & 0x3F));
    }
  }

  private static int[] readTable() {
    int[] lower = new int[Character.MAX_CODE_POINT + 1];
    try (BufferedReader table =
        new BufferedReader(
            new InputStreamReader(
                Words.class.getResourceAsStream("/unicode.csv"), StandardCharsets.US_ASCII))) {
      table.readLine();
      for (String line = table.readLine(); line != null; line = table.readLine()) {
        String[] range = line.split(",");
        int last = Integer.parseInt(range[1]);
        int shift = Integer.parseInt(range[2]);
        for (int codePoint = Integer.parseInt(range[0]); codePoint <= last; codePoint++) {
          lower[codePoint] = codePoint + shift;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lower;
  }
}
