package snakedoop.launch;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;

/**
 * Runs one HDFS or YARN command for the workflow. Arguments: ROOT COMMAND ARGUMENT...
 *
 * <p>ROOT is the workflow's folder, relative to the user's home in HDFS. The commands are:
 *
 * <pre>
 * probe                              fails with the reason if the cluster cannot be used
 * put NAME SIZE                      uploads standard input, unless HDFS has the file already
 * unzip NAME SIZE                    does the same for a folder, whose files arrive as a zip
 * prepare TAG FOLDER (NAME SIZE)...  kills and deletes an earlier attempt; prints each lost input
 * fetch FOLDER OUTPUT                copies FOLDER/OUTPUT to ./output, and deletes FOLDER
 * keep FOLDER OUTPUT                 deletes everything in FOLDER except OUTPUT
 * explain TAG APPLICATION_ID         prints why the application failed
 * kill TAG                           kills the unfinished applications that have this tag
 * </pre>
 */
public final class ClusterTool {
  private ClusterTool() {}

  public static void main(String[] args) throws Exception {
    Configuration conf = Submit.addSettings(new JobConf());
    if (args[1].equals("probe")) {
      String problem = ClusterProbe.checkCluster(conf);
      System.out.println(problem == null ? "Ready" : "Obstacle: " + problem);
      // Halt, since a thread still waiting on the cluster would block Hadoop's shutdown hooks.
      Runtime.getRuntime().halt(problem == null ? 0 : 1);
    }
    HdfsFiles files = new HdfsFiles(conf, args[0]);
    System.out.println("Place: " + files.root());
    switch (args[1]) {
      case "put":
      case "unzip":
        if (!files.isIntact(args[2], Long.parseLong(args[3]))) {
          files.put(args[2], Long.parseLong(args[3]), System.in, args[1].equals("unzip"));
          System.out.println("Uploaded: " + args[2]);
        }
        break;
      case "prepare":
        kill(conf, args[2]);
        files.makePrivate();
        files.delete(args[3]);
        for (int at = 4; at < args.length; at += 2) {
          if (!files.isIntact(args[at], Long.parseLong(args[at + 1]))) {
            System.out.println("Lost: " + args[at]);
          }
        }
        break;
      case "fetch":
        files.fetch(args[2] + "/" + args[3], "output");
        files.delete(args[2]);
        break;
      case "keep":
        files.deleteAllBut(args[2], args[3]);
        break;
      case "explain":
        try (YarnApplications applications = new YarnApplications(conf)) {
          applications.printDiagnostics(args[2], args[3]);
        }
        break;
      case "kill":
        kill(conf, args[2]);
        break;
      default:
        throw new IllegalArgumentException("no such command: " + args[1]);
    }
    System.exit(0);
  }

  private static void kill(Configuration conf, String tag) throws Exception {
    try (YarnApplications applications = new YarnApplications(conf)) {
      applications.kill(tag);
    }
  }
}
