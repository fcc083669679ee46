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
 * Lists and reads files at any URI until standard input ends. It never writes a file.
 *
 * <pre>
 * glob: PATTERN, or list: FOLDER     returns each URI with "IS_FOLDER LENGTH MODIFIED"
 * read: URI, from: N, length: N      returns the field `bytes`
 * </pre>
 *
 * If a request fails, the reply has the single field `error`, which holds the reason.
 */
public final class FileService {
  private final Configuration conf;
  private final Set<String> checkedFileSystems = new HashSet<>();
  private String openUri;
  private FSDataInputStream stream;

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
        service.handle(request, reply);
      } catch (IOException | InterruptedException | RuntimeException | LinkageError e) {
        reply.clear();
        reply.put("error", Messages.bytes(e.getMessage() == null ? e : e.getMessage()));
      }
      Messages.write(out, reply);
    }
    // Halt, since a thread still waiting on the cluster would block Hadoop's shutdown hooks.
    Runtime.getRuntime().halt(0);
  }

  private void handle(Map<String, byte[]> request, Map<String, byte[]> reply)
      throws IOException, InterruptedException {
    String command = request.keySet().iterator().next();
    String uri = Messages.text(request.get(command));
    Path path = new Path(uri);
    FileSystem fs = checkedFileSystem(path);
    if (command.equals("read")) {
      byte[] bytes = new byte[Integer.parseInt(Messages.text(request.get("length")))];
      streamFor(fs, uri).seek(Long.parseLong(Messages.text(request.get("from"))));
      stream.readFully(bytes);
      reply.put("bytes", bytes);
    } else {
      FileStatus[] found = command.equals("glob") ? fs.globStatus(path) : fs.listStatus(path);
      for (FileStatus status : found == null ? new FileStatus[0] : found) {
        String attributes =
            status.isDirectory() + " " + status.getLen() + " " + status.getModificationTime();
        reply.put(status.getPath().toString(), Messages.bytes(attributes));
      }
    }
  }

  private FileSystem checkedFileSystem(Path path) throws IOException, InterruptedException {
    String fileSystemUri = path.toUri().getScheme() + "://" + path.toUri().getAuthority();
    if (!checkedFileSystems.contains(fileSystemUri)) {
      String problem = ClusterProbe.checkFileSystem(conf, path);
      if (problem != null) {
        throw new IOException(problem);
      }
      checkedFileSystems.add(fileSystemUri);
    }
    return path.getFileSystem(conf);
  }

  private FSDataInputStream streamFor(FileSystem fs, String uri) throws IOException {
    if (!uri.equals(openUri)) {
      if (stream != null) {
        stream.close();
      }
      openUri = null;
      stream = fs.open(new Path(uri));
      openUri = uri;
    }
    return stream;
  }
}
