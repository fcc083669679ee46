package snakedoop.common;

/** A {@link CountingMapper} that writes its sums as they are. */
public abstract class SummingMapper extends CountingMapper<Counts> {
  protected SummingMapper(int columns, int sums) {
    super(columns, sums);
  }

  @Override
  protected final Counts value(Key key, Counts sums) {
    return sums;
  }
}
