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

/** Finds out quickly whether a cluster can be used. Hadoop's clients would retry for minutes. */
final class Probe {
  private static final int PATIENCE_SECONDS = 15;

  private Probe() {}

  /** Returns what stands in the way, or null. */
  static String obstacle(Configuration conf) throws IOException, InterruptedException {
    if ("file".equals(FileSystem.getDefaultUri(conf).getScheme())) {
      return "fs.defaultFS names no cluster. Point HADOOP_CONF_DIR at the cluster's core-site.xml.";
    }
    long deadline = deadline();
    String hdfs = "HDFS at " + FileSystem.getDefaultUri(conf);
    String obstacle = missingTicket();
    if (obstacle == null) {
      Callable<Object> hasHome =
          () -> FileSystem.get(conf).exists(FileSystem.get(conf).getHomeDirectory());
      obstacle = ask(hdfs, deadline, hasHome);
    }
    if (obstacle != null) {
      return obstacle;
    }
    return ask(
        "YARN's ResourceManager",
        deadline,
        () -> {
          try (Applications yarn = new Applications(conf)) {
            return yarn.workers();
          }
        });
  }

  /** Returns what stands in the way of the file system of that path, or null. */
  static String ofFileSystem(Configuration conf, Path path)
      throws IOException, InterruptedException {
    UserGroupInformation.setConfiguration(conf);
    String obstacle = missingTicket();
    Callable<Object> hasRoot = () -> path.getFileSystem(conf).exists(new Path(path, "/"));
    return obstacle != null ? obstacle : ask("its file system", deadline(), hasRoot);
  }

  private static String missingTicket() throws IOException {
    try {
      UserGroupInformation user = UserGroupInformation.getLoginUser();
      boolean lacks = !user.hasKerberosCredentials() && user.getTokens().isEmpty();
      return UserGroupInformation.isSecurityEnabled() && lacks
          ? "it needs a Kerberos ticket, and there is none. Run kinit."
          : null;
    } catch (IllegalArgumentException noRealm) {
      return "it needs a Kerberos ticket ("
          + noRealm.getMessage()
          + "). Run kinit, after setting up krb5.conf.";
    }
  }

  private static long deadline() {
    return System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
  }

  private static String ask(String service, long deadline, Callable<Object> question)
      throws InterruptedException {
    FutureTask<Object> answer = new FutureTask<>(question);
    Thread asker = new Thread(answer);
    asker.setDaemon(true);
    asker.start();
    String advice = " Check that the cluster is up, and that HADOOP_CONF_DIR describes it.";
    try {
      answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      return null;
    } catch (TimeoutException e) {
      return service + " did not answer within " + PATIENCE_SECONDS + " s." + advice;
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
