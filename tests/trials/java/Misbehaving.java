import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;

/** Right with one reducer. A second one does what the variant names. */
public class Misbehaving {
  static class Second extends Jobs.Sum<Text> {
    @Override
    protected void setup(Context context) {
      String variant =
          context.getTaskAttemptID().getTaskID().getId() == 0
              ? ""
              : context.getConfiguration().get("variant");
      List<long[]> hoard = new ArrayList<>();
      while (variant.equals("endless") || variant.equals("greedy")) {
        if (variant.equals("greedy")) {
          hoard.add(new long[1 << 20]);
        } else {
          java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
        }
      }
      if (variant.equals("exit")) {
        System.exit(3);
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Jobs.totals(args[0], args[2]);
    job.getConfiguration().set("variant", args[3]);
    job.setReducerClass(Second.class);
    Jobs.complete(job);
  }
}
