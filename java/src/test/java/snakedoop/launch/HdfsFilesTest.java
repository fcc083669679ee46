package snakedoop.launch;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsFilesTest {
  @Test
  void nothingOutsideTheRootIsDeleted(@TempDir Path root) throws IOException {
    Path ours = Files.createDirectories(root.resolve("a/b/c/d/snakedoop/ours/output"));
    Path theirs = Files.createDirectories(root.resolve("a/b/c/d/snakedoop/ours2"));
    HdfsFiles files = new HdfsFiles(new Configuration(), ours.getParent().toString());
    for (String name : new String[] {"../ours2", "..", ".", theirs.toString()}) {
      assertThrows(IllegalArgumentException.class, () -> files.delete(name));
    }
    files.delete("output");
    assertFalse(Files.exists(ours));
    assertTrue(Files.exists(theirs));
  }
}
