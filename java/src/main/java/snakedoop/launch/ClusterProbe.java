package snakedoop.launch;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.UserGroupInformation;

/** Checks quickly whether a cluster can be used. Hadoop's clients would retry for minutes. */
final class ClusterProbe {
  private static final int TIMEOUT_SECONDS = 15;

  private ClusterProbe() {}

  /** Returns why HDFS or YARN cannot be used, or null if both respond. */
  static String checkCluster(Configuration conf) throws IOException, InterruptedException {
    if ("file".equals(FileSystem.getDefaultUri(conf).getScheme())) {
      return "fs.defaultFS names no cluster. Point HADOOP_CONF_DIR at the cluster's core-site.xml.";
    }
    long deadline = deadline();
    String hdfs = "HDFS at " + FileSystem.getDefaultUri(conf);
    String problem = checkKerberosTicket();
    if (problem == null) {
      Callable<Object> hasHome =
          () -> FileSystem.get(conf).exists(FileSystem.get(conf).getHomeDirectory());
      problem = tryRequest(hdfs, deadline, hasHome);
    }
    if (problem != null) {
      return problem;
    }
    return tryRequest(
        "YARN's ResourceManager",
        deadline,
        () -> {
          try (YarnApplications yarn = new YarnApplications(conf)) {
            return yarn.countNodeManagers();
          }
        });
  }

  /** Returns why the path's file system cannot be used, or null if it responds. */
  static String checkFileSystem(Configuration conf, Path path)
      throws IOException, InterruptedException {
    UserGroupInformation.setConfiguration(conf);
    String problem = checkKerberosTicket();
    Callable<Object> hasRoot = () -> path.getFileSystem(conf).exists(new Path(path, "/"));
    return problem != null ? problem : tryRequest("its file system", deadline(), hasRoot);
  }

  private static String checkKerberosTicket() throws IOException {
    try {
      UserGroupInformation user = UserGroupInformation.getLoginUser();
      boolean lacksCredentials = !user.hasKerberosCredentials() && user.getTokens().isEmpty();
      return UserGroupInformation.isSecurityEnabled() && lacksCredentials
          ? "it needs a Kerberos ticket, and there is none. Run kinit."
          : null;
    } catch (IllegalArgumentException noRealm) {
      return "it needs a Kerberos ticket ("
          + noRealm.getMessage()
          + "). Run kinit, after setting up krb5.conf.";
    }
  }

  private static long deadline() {
    return System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
  }

  private static String tryRequest(String service, long deadline, Callable<Object> request)
      throws InterruptedException {
    FutureTask<Object> response = new FutureTask<>(request);
    Thread thread = new Thread(response);
    thread.setDaemon(true);
    thread.start();
    String advice = " Check that the cluster is up, and that HADOOP_CONF_DIR describes it.";
    try {
      response.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      return null;
    } catch (TimeoutException e) {
      return service + " did not answer within " + TIMEOUT_SECONDS + " s." + advice;
    } catch (ExecutionException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      boolean unknown =
          cause instanceof UnsupportedFileSystemException
              || cause instanceof ClassNotFoundException;
      return unknown
          ? service + " is not one that this Hadoop has (" + cause.getMessage() + ")."
          : service + " cannot be reached (" + cause + ")." + advice;
    }
  }
}
