package snakedoop.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class BlockReaderTest {
  @Provide
  Arbitrary<List<List<String>>> tables() {
    // Use the separators, and bytes that differ from them by one or only in the high bit.
    Arbitrary<String> cell =
        Arbitraries.strings().withChars(",\"a+-\u000b\u0001¬Ê€").ofMaxLength(20);
    return cell.list().ofMinSize(1).ofMaxSize(12).list().ofMaxSize(12);
  }

  @Property(seed = "1", tries = 2000)
  void everyRowIsReadOnceWhereverSplitsAndBlocksEnd(
      @ForAll("tables") List<List<String>> table,
      @ForAll @IntRange(min = 1, max = 300) int splitBytes,
      @ForAll @IntRange(min = 1, max = 100) int blockBytes)
      throws IOException {
    assertEquals(table, read(csv(table), splitBytes, blockBytes));
  }

  @Example
  void readsALineFarLongerThanTheBlock() throws IOException {
    String cell = String.join("", Collections.nCopies(1 << 20, "\"é,"));
    List<List<String>> table = Arrays.asList(Arrays.asList("a", cell), Arrays.asList("b", ""));
    assertEquals(table, read(csv(table), 3 << 20, 1024));
  }

  @Example
  void theLastLineNeedsNoLineFeed() throws IOException {
    assertEquals(Arrays.asList(Arrays.asList("a", "b")), read("header\na,b", 4, 5));
  }

  @Example
  void anUnclosedQuoteIsAnError() {
    assertThrows(IllegalStateException.class, () -> read("header\n\"a\nb\"\n", 99, 99));
  }

  private static String csv(List<List<String>> table) {
    StringBuilder text = new StringBuilder("the,header\n");
    for (List<String> row : table) {
      text.append(row.stream().map(BlockReaderTest::quoted).collect(Collectors.joining(",")));
      text.append('\n');
    }
    return text.toString();
  }

  private static String quoted(String cell) {
    return cell.contains(",") || cell.contains("\"")
        ? '"' + cell.replace("\"", "\"\"") + '"'
        : cell;
  }

  private static List<List<String>> read(String text, int splitBytes, int blockBytes)
      throws IOException {
    byte[] file = text.getBytes(UTF_8);
    List<List<String>> table = new ArrayList<>();
    for (int start = 0; start < file.length; start += splitBytes) {
      ByteArrayInputStream in = new ByteArrayInputStream(file, start, file.length - start);
      BlockReader blocks =
          new BlockReader(in, Math.min(splitBytes, file.length - start), blockBytes);
      for (Rows rows = new Rows(); blocks.next(rows); ) {
        while (rows.next()) {
          List<String> row = new ArrayList<>();
          for (int cell = 0; cell < rows.cells(); cell++) {
            row.add(new String(rows.bytes(), rows.start(cell), rows.length(cell), UTF_8));
          }
          table.add(row);
        }
      }
    }
    return table;
  }
}
