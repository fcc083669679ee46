package snakedoop.launch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;

/** One working directory's place in HDFS. Every path that is written or deleted lies below it. */
final class HdfsFiles {
  private static final int COPY_BYTES = 1 << 20;

  private final FileSystem fs;
  private final Path place;

  HdfsFiles(Configuration conf, String placeInHome) throws IOException {
    fs = FileSystem.get(conf);
    place = new Path(fs.getHomeDirectory(), placeInHome);
    if (place.depth() < fs.getHomeDirectory().depth() + 2) {
      throw new IllegalArgumentException(place + " is not a place of the workflow's");
    }
  }

  Path place() {
    return fs.makeQualified(place);
  }

  /** Whether the file or folder is there at this size, with a live copy of every block. */
  boolean has(String name, long size) throws IOException {
    Path file = below(name);
    if (!fs.exists(file) || fs.getContentSummary(file).getLength() != size) {
      return false;
    }
    for (RemoteIterator<LocatedFileStatus> all = fs.listFiles(file, true); all.hasNext(); ) {
      for (BlockLocation block : all.next().getBlockLocations()) {
        if (block.isCorrupt() || block.getHosts().length == 0) {
          return false;
        }
      }
    }
    return true;
  }

  /** Writes .../VERSION/FILE, and removes the other versions beside it. */
  void put(String name, long size, InputStream content, boolean zipped) throws IOException {
    Path file = below(name);
    Path draft = new Path(file.getParent(), "_" + file.getName());
    makePrivate();
    if (zipped) {
      fs.delete(draft, true);
      fs.mkdirs(draft);
      ZipInputStream files = new ZipInputStream(content);
      for (ZipEntry entry; (entry = files.getNextEntry()) != null; ) {
        write(files, inside(new Path(draft + "/" + entry.getName())));
      }
    } else {
      write(content, draft);
    }
    if (fs.getContentSummary(draft).getLength() != size) {
      throw new IOException("the upload of " + file + " ended early");
    }
    fs.delete(file, true);
    if (!fs.rename(draft, file)) {
      throw new IOException("cannot rename " + draft + " to " + file);
    }
    for (FileStatus version : fs.listStatus(file.getParent().getParent())) {
      if (!version.getPath().getName().equals(file.getParent().getName())) {
        fs.delete(inside(version.getPath()), true);
      }
    }
  }

  private void write(InputStream content, Path file) throws IOException {
    try (OutputStream out = fs.create(file, true)) {
      IOUtils.copyBytes(content, out, COPY_BYTES, false);
    }
  }

  /** Copies a folder's files to a local folder. A job that failed may have left none. */
  void fetch(String name, String localFolder) throws IOException {
    if (fs.exists(below(name))) {
      copy(below(name), Paths.get(localFolder));
    }
  }

  private void copy(Path folder, java.nio.file.Path local) throws IOException {
    Files.createDirectories(local);
    for (FileStatus entry : fs.listStatus(folder)) {
      String name = entry.getPath().getName();
      if (entry.isFile()) {
        try (InputStream in = fs.open(entry.getPath())) {
          Files.copy(in, local.resolve(name));
        }
      } else if (!name.equals("_temporary")) {
        copy(entry.getPath(), local.resolve(name));
      }
    }
  }

  void delete(String name) throws IOException {
    fs.delete(below(name), true);
  }

  void deleteAllBut(String folder, String kept) throws IOException {
    if (fs.exists(below(folder))) {
      for (FileStatus entry : fs.listStatus(below(folder), path -> !path.getName().equals(kept))) {
        fs.delete(inside(entry.getPath()), true);
      }
    }
  }

  void makePrivate() throws IOException {
    fs.mkdirs(place);
    fs.setPermission(place, new FsPermission((short) 0700));
  }

  private Path below(String name) {
    return inside(new Path(place, name));
  }

  private Path inside(Path path) {
    if (!path.toUri().getPath().startsWith(place.toUri().getPath() + "/")) {
      throw new IllegalArgumentException(path + " is outside " + place);
    }
    return path;
  }
}
