package snakedoop.books;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Size;
import org.apache.hadoop.io.WritableUtils;

class BooksWritableTest {
  @Property(seed = "1")
  void aReusedInstanceReadsArraysOfAnySize(
      @ForAll @Size(max = 6) List<@Size(max = 4) List<@AlphaChars String>> arrays)
      throws IOException {
    BooksWritable written = new BooksWritable();
    BooksWritable read = new BooksWritable();
    for (List<String> books : arrays) {
      written.clear();
      books.forEach(book -> written.add().set(book));
      byte[] bytes = WritableUtils.toByteArray(written);
      read.readFields(new DataInputStream(new ByteArrayInputStream(bytes)));
      assertEquals(books.size(), read.size());
      for (int index = 0; index < books.size(); index++) {
        assertEquals(books.get(index), read.get(index).toString());
      }
      assertThrows(IndexOutOfBoundsException.class, () -> read.get(books.size()));
    }
  }
}
