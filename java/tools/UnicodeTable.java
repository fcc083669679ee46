/**
 * Prints the table that the three tokenizers share, from this JDK's Unicode data. The committed
 * table is Unicode 16.0, from JDK 25:
 *
 * <pre>java java/tools/UnicodeTable.java > scripts/snakedoop/examples/word_count/unicode.csv</pre>
 *
 * Each row is a range of letters, marks or decimal digits, and the offset that lowercases them.
 */
public final class UnicodeTable {
  public static void main(String[] args) {
    System.out.println("first,last,shift");
    for (int first = 0; first <= Character.MAX_CODE_POINT; first++) {
      if (inWord(first)) {
        int last = first;
        while (inWord(last + 1) && shift(last + 1) == shift(first)) {
          last++;
        }
        System.out.println(first + "," + last + "," + shift(first));
        first = last;
      }
    }
  }

  private static boolean inWord(int codePoint) {
    int type = Character.getType(codePoint);
    return Character.isLetterOrDigit(codePoint)
        || type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK
        || type == Character.ENCLOSING_MARK;
  }

  private static int shift(int codePoint) {
    return Character.toLowerCase(codePoint) - codePoint;
  }
}
