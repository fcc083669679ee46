package snakedoop.launch;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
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
    try {
      UserGroupInformation user = UserGroupInformation.getLoginUser();
      if (UserGroupInformation.isSecurityEnabled()
          && !user.hasKerberosCredentials()
          && user.getTokens().isEmpty()) {
        return "it needs a Kerberos ticket, and there is none. Run kinit.";
      }
    } catch (IllegalArgumentException noRealm) {
      return "it needs a Kerberos ticket ("
          + noRealm.getMessage()
          + "). Run kinit, after setting up krb5.conf.";
    }
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    String hdfs = "HDFS at " + FileSystem.getDefaultUri(conf);
    String obstacle =
        ask(
            hdfs,
            deadline,
            () -> FileSystem.get(conf).exists(FileSystem.get(conf).getHomeDirectory()));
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
      return service + " cannot be reached (" + cause + ")." + advice;
    }
  }
}
