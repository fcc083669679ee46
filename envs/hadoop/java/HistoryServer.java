package snakedoop.daemons;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;

/**
 * Creates the initial HDFS folders, then runs the JobHistoryServer. That needs HDFS anyway, so one
 * JVM does both. Clients ask the server about a job after its application master has exited.
 */
public final class HistoryServer {
  private HistoryServer() {}

  public static void main(String[] args) throws InterruptedException {
    while (true) {
      try {
        makeFolders();
        break;
      } catch (IOException e) {
        System.err.println("Waiting for HDFS: " + e);
        Thread.sleep(200);
      }
    }
    JobHistoryServer.main(args);
  }

  private static void makeFolders() throws IOException {
    FileSystem hdfs = FileSystem.get(new Configuration());
    // Sticky and world-writable: any user can create a home, and none can delete another's.
    for (String name : new String[] {"/tmp", "/user"}) {
      FileSystem.mkdirs(hdfs, new Path(name), new FsPermission("1777"));
    }
    hdfs.mkdirs(hdfs.getHomeDirectory());
  }
}
