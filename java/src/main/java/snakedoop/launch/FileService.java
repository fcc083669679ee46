package snakedoop.launch;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;

/**
 * Lists and reads files at any URI, for as long as messages come. It writes nothing.
 *
 * <pre>
 * glob: PATTERN, or list: FOLDER     gives each URI with "FOLDER? LENGTH MODIFIED"
 * read: URI, from: N, length: N      gives bytes
 * </pre>
 *
 * A reply that has only `error` says why it could not.
 */
public final class FileService {
  private final Configuration conf;
  private final Set<String> reached = new HashSet<>();
  private String openUri;
  private FSDataInputStream open;

  private FileService(Configuration conf) {
    this.conf = conf;
  }

  public static void main(String[] args) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    System.setOut(System.err);
    out.write(Messages.bytes("snakedoop: files\n"));
    out.flush();
    FileService service = new FileService(Submit.addSettings(new JobConf()));
    for (Map<String, byte[]> request; (request = Messages.read(in)) != null; ) {
      Map<String, byte[]> reply = new LinkedHashMap<>();
      try {
        service.answer(request, reply);
      } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
        reply.clear();
        reply.put("error", Messages.bytes(e.getMessage() == null ? e : e.getMessage()));
      }
      Messages.write(out, reply);
    }
    // A thread that still waits for an answer would hold up Hadoop's shutdown hooks.
    Runtime.getRuntime().halt(0);
  }

  private void answer(Map<String, byte[]> request, Map<String, byte[]> reply)
      throws IOException, InterruptedException {
    String question = request.keySet().iterator().next();
    String uri = Messages.text(request.get(question));
    Path path = new Path(uri);
    FileSystem fs = reach(path);
    if (question.equals("read")) {
      byte[] bytes = new byte[Integer.parseInt(Messages.text(request.get("length")))];
      opened(fs, uri).seek(Long.parseLong(Messages.text(request.get("from"))));
      open.readFully(bytes);
      reply.put("bytes", bytes);
    } else {
      FileStatus[] found = question.equals("glob") ? fs.globStatus(path) : fs.listStatus(path);
      for (FileStatus one : found == null ? new FileStatus[0] : found) {
        String facts = one.isDirectory() + " " + one.getLen() + " " + one.getModificationTime();
        reply.put(one.getPath().toString(), Messages.bytes(facts));
      }
    }
  }

  private FileSystem reach(Path path) throws IOException, InterruptedException {
    String place = path.toUri().getScheme() + "://" + path.toUri().getAuthority();
    if (!reached.contains(place)) {
      String obstacle = Probe.ofFileSystem(conf, path);
      if (obstacle != null) {
        throw new IOException(obstacle);
      }
      reached.add(place);
    }
    return path.getFileSystem(conf);
  }

  private FSDataInputStream opened(FileSystem fs, String uri) throws IOException {
    if (!uri.equals(openUri)) {
      if (open != null) {
        open.close();
      }
      openUri = null;
      open = fs.open(new Path(uri));
      openUri = uri;
    }
    return open;
  }
}
