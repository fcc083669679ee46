package snakedoop.daemons;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;

/**
 * Makes the first folders of HDFS, then runs the JobHistoryServer, which needs HDFS anyway: that
 * saves starting a JVM for each. Clients ask it about a job once the application master is gone.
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
    // Sticky and open to all, so that any user can make a home and none can remove another's.
    for (String name : new String[] {"/tmp", "/user"}) {
      FileSystem.mkdirs(hdfs, new Path(name), new FsPermission("1777"));
    }
    hdfs.mkdirs(hdfs.getHomeDirectory());
  }
}
