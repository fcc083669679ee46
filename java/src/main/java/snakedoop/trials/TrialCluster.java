package snakedoop.trials;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.JobStatus;
import org.apache.hadoop.mapreduce.ClusterMetrics;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.authorize.AccessControlList;

/** Receives a driver's jobs in the trial worker, whichever framework the driver asks for. */
public final class TrialCluster extends ClientProtocolProvider {
  private static final Map<String, JobStatus> STATUSES = new HashMap<>();
  private static final Map<String, Counters> COUNTERS = new HashMap<>();
  private static int jobs;

  static synchronized void clearJobs() {
    STATUSES.clear();
    COUNTERS.clear();
    jobs = 0;
  }

  @Override
  public ClientProtocol create(Configuration conf) {
    return Stubs.of(ClientProtocol.class, (proxy, method, arguments) -> handle(method, arguments));
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) {
    return create(conf);
  }

  @Override
  public void close(ClientProtocol client) {}

  private static synchronized Object handle(Method method, Object[] arguments) throws IOException {
    switch (method.getName()) {
      case "getNewJobID":
        return new JobID("trial", ++jobs);
      case "getStagingAreaDir":
      case "getSystemDir":
        return "file:" + new File("tmp/staging").getAbsolutePath();
      case "getQueueAdmins":
        return new AccessControlList(" ");
      case "getClusterMetrics":
        return new ClusterMetrics(0, 0, 0, 0, 0, 0, 1, 1, jobs, 1, 0, 0);
      case "submitJob":
        JobID id = JobID.forName(arguments[0].toString());
        return submit(id, new Path((String) arguments[1]), (Credentials) arguments[2]);
      case "getJobStatus":
        return STATUSES.get(arguments[0].toString());
      case "getJobCounters":
        return COUNTERS.get(arguments[0].toString());
      default:
        return Stubs.defaultResult(method);
    }
  }

  /** Runs the job to completion, and returns its final status. */
  private static JobStatus submit(JobID id, Path folder, Credentials credentials)
      throws IOException {
    Round round = new Round(id, folder, credentials);
    int state = round.run() ? JobStatus.SUCCEEDED : JobStatus.FAILED;
    String file = new Path(folder, "job.xml").toString();
    STATUSES.put(id.toString(), new JobStatus(id, 1, 1, state, "", "", file, ""));
    COUNTERS.put(id.toString(), new Counters(round.counters));
    return STATUSES.get(id.toString());
  }
}
