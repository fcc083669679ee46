package snakedoop.launch;

import java.io.Closeable;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Finds a job's YARN applications by their tag, so that none is missed. */
final class YarnApplications implements Closeable {
  private static final long FAILOVER_SLEEP_MS = 200;

  private final Configuration conf;
  private final YarnClient yarn = YarnClient.createYarnClient();

  YarnApplications(Configuration conf) {
    this.conf = new YarnConfiguration(conf);
    // By default Hadoop waits half a minute before it tries a third ResourceManager.
    this.conf.setLong(YarnConfiguration.CLIENT_FAILOVER_SLEEPTIME_BASE_MS, FAILOVER_SLEEP_MS);
    this.conf.setLong(YarnConfiguration.CLIENT_FAILOVER_SLEEPTIME_MAX_MS, FAILOVER_SLEEP_MS);
    yarn.init(this.conf);
    yarn.start();
  }

  int countNodeManagers() throws IOException, YarnException {
    return yarn.getYarnClusterMetrics().getNumNodeManagers();
  }

  void kill(String tag) throws IOException, YarnException {
    EnumSet<YarnApplicationState> unfinished =
        EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING);
    for (ApplicationReport application : findByTag(tag, unfinished)) {
      yarn.killApplication(application.getApplicationId());
    }
  }

  /** Prints the diagnostics of YARN and of failed tasks, which a driver may not log itself. */
  void printDiagnostics(String tag, String applicationId)
      throws IOException, YarnException, InterruptedException {
    for (ApplicationReport application :
        findByTag(tag, EnumSet.allOf(YarnApplicationState.class))) {
      ApplicationId id = application.getApplicationId();
      if (id.toString().equals(applicationId)) {
        System.out.println("YARN says: " + application.getDiagnostics());
        JobID jobId = new JobID(Long.toString(id.getClusterTimestamp()), id.getId());
        Job job = new Cluster(conf).getJob(jobId);
        for (TaskCompletionEvent event : job.getTaskCompletionEvents(0, 100)) {
          if (event.getStatus() != TaskCompletionEvent.Status.SUCCEEDED) {
            for (String diagnosis : job.getTaskDiagnostics(event.getTaskAttemptId())) {
              System.out.println(diagnosis);
            }
          }
        }
      }
    }
  }

  private List<ApplicationReport> findByTag(String tag, EnumSet<YarnApplicationState> states)
      throws IOException, YarnException {
    return yarn.getApplications(Collections.emptySet(), states, Collections.singleton(tag));
  }

  @Override
  public void close() throws IOException {
    yarn.close();
  }
}
