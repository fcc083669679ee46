package snakedoop.launch;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;

/**
 * What the workflow asks of HDFS and YARN. Arguments: PLACE COMMAND ARGUMENT...
 *
 * <pre>
 * probe                              fails, saying why, if the cluster cannot be used
 * put NAME SIZE                      standard input, unless HDFS has the file already
 * unzip NAME SIZE                    the same for a folder, whose files come as a zip
 * prepare TAG FOLDER (NAME SIZE)...  clears an earlier attempt away; names each input that is lost
 * fetch FOLDER OUTPUT                copies FOLDER/OUTPUT to ./output, and removes FOLDER
 * keep FOLDER OUTPUT                 removes all of FOLDER but OUTPUT
 * explain TAG APPLICATION_ID         prints why it failed
 * kill TAG
 * </pre>
 */
public final class ClusterTool {
  private ClusterTool() {}

  public static void main(String[] args) throws Exception {
    Configuration conf = Submit.addSettings(new JobConf());
    if (args[1].equals("probe")) {
      String problem = ClusterProbe.checkCluster(conf);
      System.out.println(problem == null ? "Ready" : "Obstacle: " + problem);
      // A thread that still waits for an answer would hold up Hadoop's shutdown hooks.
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
