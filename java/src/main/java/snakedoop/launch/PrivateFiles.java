package snakedoop.launch;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.UUID;

/**
 * Where a program's writes and deletes land. A path in the working directory is itself, and one
 * such as /user/ann/out is _elsewhere/user/ann/out there. Emptying the directory undoes them all.
 */
final class PrivateFiles {
  static final Path HOME = Paths.get("").toAbsolutePath();
  private static final Path ELSEWHERE = HOME.resolve("_elsewhere");
  private static final Path DELETED = HOME.resolve("_deleted");

  private PrivateFiles() {}

  static File of(File named) {
    return isPrivate(named) ? named : new File(ELSEWHERE.toFile(), named.getPath());
  }

  /** Returns whether it lies in the working directory. An input is a link out of it. */
  static boolean isPrivate(File named) {
    Path present = named.toPath();
    while (!Files.exists(present, LinkOption.NOFOLLOW_LINKS)) {
      present = present.getParent();
    }
    try {
      return present.toRealPath().startsWith(HOME.toRealPath());
    } catch (IOException e) {
      // A link leads nowhere, or another task has just removed the file.
      return !Files.exists(present, LinkOption.NOFOLLOW_LINKS) && isPrivate(named);
    }
  }

  /** Hides an original, and all below it, from the program. */
  static void markDeleted(URI fileSystem, File named) throws IOException {
    Files.createDirectories(DELETED);
    Files.write(mark(fileSystem, named.toPath()), new byte[0]);
  }

  /** A program that deletes /tmp keeps its inputs, though the working directory lies there. */
  static boolean isDeleted(URI fileSystem, File named) {
    Path path = Files.exists(DELETED) ? named.toPath() : null;
    for (; path != null && !path.equals(HOME); path = path.getParent()) {
      if (Files.exists(mark(fileSystem, path))) {
        return true;
      }
    }
    return false;
  }

  private static Path mark(URI fileSystem, Path path) {
    return DELETED.resolve(
        UUID.nameUUIDFromBytes(Messages.bytes(fileSystem + " " + path)).toString());
  }
}
