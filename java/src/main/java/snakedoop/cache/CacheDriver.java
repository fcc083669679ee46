package snakedoop.cache;

import java.net.URI;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import snakedoop.common.JobDriver;

/** Runs a map-side join of cache lookups with flights. Arguments: CACHE FLIGHTS OUTPUT. */
public final class CacheDriver extends JobDriver {
  public static void main(String[] args) throws Exception {
    runAndExit(new CacheDriver(), args);
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = newJob("cache_join", args[0], args[2]);
    Path flights = new Path(args[1]);
    URI qualifiedUri = flights.getFileSystem(getConf()).makeQualified(flights).toUri();
    job.addCacheFile(new URI(qualifiedUri + "#" + CacheMapper.CACHED_FLIGHTS));
    job.setMapperClass(CacheMapper.class);
    job.setMapOutputValueClass(FlightLookups.class);
    job.setReducerClass(CacheReducer.class);
    return complete(job);
  }
}
