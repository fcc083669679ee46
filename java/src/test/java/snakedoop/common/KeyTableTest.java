package snakedoop.common;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.hadoop.io.Text;

class KeyTableTest {
  @Provide
  Arbitrary<List<String>> keys() {
    return Arbitraries.strings().withChars("a\0é").ofMaxLength(18).list().ofMaxSize(300);
  }

  @Property(seed = "1")
  void countsLikeAMap(@ForAll("keys") List<String> keys) {
    assertCountsLikeAMap(keys);
  }

  @Example
  void countsKeysAcrossPagesAndKeysLongerThanAPage() {
    List<String> keys = new ArrayList<>();
    for (int n = 0; n < 300_000; n++) {
      keys.add(n % 100_000 == 7 ? String.join("", Collections.nCopies(400_000, "x")) : "" + n / 2);
    }
    assertCountsLikeAMap(keys);
  }

  @Property(seed = "1")
  void numbersPrintAsJavaPrintsThem(@ForAll long number) {
    assertEquals(Long.toString(number), new Key().addNumber(number).copyTo(new Text()).toString());
  }

  private static void assertCountsLikeAMap(List<String> keys) {
    KeyTable table = new KeyTable(2);
    Key key = new Key();
    Tally tally = new Tally();
    Batch batch = new Batch();
    Map<String, Long> expected = new LinkedHashMap<>();
    for (String text : keys) {
      batch.size = 0;
      batch.add(key.clear().add(new Text(text)), 1);
      table.prefetch(batch);
      assertEquals(expected.containsKey(text), table.find(key.clear().add(new Text(text)), tally));
      table.findOrAdd(key, tally);
      tally.add(1, 1);
      expected.merge(text, 1L, Long::sum);
    }
    KeyTable.Cursor entries = table.cursor();
    for (Map.Entry<String, Long> entry : expected.entrySet()) {
      assertTrue(entries.next(tally));
      assertEquals(entry.getKey(), tally.copyKeyTo(key).copyTo(new Text()).toString());
      assertEquals(0, tally.get(0));
      assertEquals(entry.getValue(), tally.get(1));
    }
    assertFalse(entries.next(tally));
    table.clear();
    assertFalse(table.cursor().next(tally));
  }
}
