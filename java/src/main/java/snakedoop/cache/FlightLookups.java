package snakedoop.cache;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import snakedoop.common.Counts;

/** Holds a joined record: a flight's cells, and partial counts of its lookups. */
public final class FlightLookups implements Writable {
  final Text flight = new Text();
  final Counts lookups = new Counts();

  @Override
  public void write(DataOutput out) throws IOException {
    flight.write(out);
    lookups.write(out);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    flight.readFields(in);
    lookups.readFields(in);
  }
}
