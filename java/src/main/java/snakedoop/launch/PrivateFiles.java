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
  static final Path WORKING_DIR = Paths.get("").toAbsolutePath();
  private static final Path REDIRECTED_DIR = WORKING_DIR.resolve("_elsewhere");
  private static final Path MARKER_DIR = WORKING_DIR.resolve("_deleted");

  private PrivateFiles() {}

  static File of(File requested) {
    return isPrivate(requested)
        ? requested
        : new File(REDIRECTED_DIR.toFile(), requested.getPath());
  }

  /** Returns whether it lies in the working directory. An input is a link out of it. */
  static boolean isPrivate(File requested) {
    Path existing = requested.toPath();
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = existing.getParent();
    }
    try {
      return existing.toRealPath().startsWith(WORKING_DIR.toRealPath());
    } catch (IOException e) {
      // A link leads nowhere, or another task has just removed the file.
      return !Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && isPrivate(requested);
    }
  }

  /** Hides an original, and all below it, from the program. */
  static void markDeleted(URI fileSystem, File requested) throws IOException {
    Files.createDirectories(MARKER_DIR);
    Files.write(deletionMarker(fileSystem, requested.toPath()), new byte[0]);
  }

  /** A program that deletes /tmp keeps its inputs, though the working directory lies there. */
  static boolean isDeleted(URI fileSystem, File requested) {
    Path path = Files.exists(MARKER_DIR) ? requested.toPath() : null;
    for (; path != null && !path.equals(WORKING_DIR); path = path.getParent()) {
      if (Files.exists(deletionMarker(fileSystem, path))) {
        return true;
      }
    }
    return false;
  }

  private static Path deletionMarker(URI fileSystem, Path path) {
    return MARKER_DIR.resolve(
        UUID.nameUUIDFromBytes(Messages.bytes(fileSystem + " " + path)).toString());
  }
}
