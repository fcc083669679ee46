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

/** Manages one working directory's folder in HDFS. It writes and deletes only below that root. */
final class HdfsFiles {
  private static final int COPY_BUFFER_BYTES = 1 << 20;

  private final FileSystem fs;
  private final Path root;

  HdfsFiles(Configuration conf, String pathInHome) throws IOException {
    fs = FileSystem.get(conf);
    root = new Path(fs.getHomeDirectory(), pathInHome);
    if (root.depth() < fs.getHomeDirectory().depth() + 2) {
      throw new IllegalArgumentException(root + " is not a place of the workflow's");
    }
  }

  Path root() {
    return fs.makeQualified(root);
  }

  /** Returns whether the file or folder exists with this size and a live replica of each block. */
  boolean isIntact(String name, long size) throws IOException {
    Path file = resolveInRoot(name);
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

  /** Writes .../VERSION/FILE, and deletes the other VERSION folders beside it. */
  void put(String name, long size, InputStream content, boolean zipped) throws IOException {
    Path file = resolveInRoot(name);
    Path temporary = new Path(file.getParent(), "_" + file.getName());
    makePrivate();
    if (zipped) {
      fs.delete(temporary, true);
      fs.mkdirs(temporary);
      ZipInputStream files = new ZipInputStream(content);
      for (ZipEntry entry; (entry = files.getNextEntry()) != null; ) {
        write(files, requireInRoot(new Path(temporary + "/" + entry.getName())));
      }
    } else {
      write(content, temporary);
    }
    if (fs.getContentSummary(temporary).getLength() != size) {
      throw new IOException("the upload of " + file + " ended early");
    }
    fs.delete(file, true);
    if (!fs.rename(temporary, file)) {
      throw new IOException("cannot rename " + temporary + " to " + file);
    }
    for (FileStatus version : fs.listStatus(file.getParent().getParent())) {
      if (!version.getPath().getName().equals(file.getParent().getName())) {
        fs.delete(requireInRoot(version.getPath()), true);
      }
    }
  }

  private void write(InputStream content, Path file) throws IOException {
    try (OutputStream out = fs.create(file, true)) {
      IOUtils.copyBytes(content, out, COPY_BUFFER_BYTES, false);
    }
  }

  /** Copies a folder's files to a local folder. It may be missing if the job failed. */
  void fetch(String name, String localFolder) throws IOException {
    if (fs.exists(resolveInRoot(name))) {
      copy(resolveInRoot(name), Paths.get(localFolder));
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
    fs.delete(resolveInRoot(name), true);
  }

  void deleteAllBut(String folder, String nameToKeep) throws IOException {
    if (fs.exists(resolveInRoot(folder))) {
      for (FileStatus entry :
          fs.listStatus(resolveInRoot(folder), path -> !path.getName().equals(nameToKeep))) {
        fs.delete(requireInRoot(entry.getPath()), true);
      }
    }
  }

  void makePrivate() throws IOException {
    fs.mkdirs(root);
    fs.setPermission(root, new FsPermission((short) 0700));
  }

  private Path resolveInRoot(String name) {
    return requireInRoot(new Path(root, name));
  }

  private Path requireInRoot(Path path) {
    if (!path.toUri().getPath().startsWith(root.toUri().getPath() + "/")) {
      throw new IllegalArgumentException(path + " is outside " + root);
    }
    return path;
  }
}
