package snakedoop.common;

/** Writes the sums of a {@link CountingMapper} unchanged, as {@link Counts}. */
public abstract class SummingMapper extends CountingMapper<Counts> {
  protected SummingMapper(int columns, int sums) {
    super(columns, sums);
  }

  @Override
  protected final Counts value(Key key, Counts sums) {
    return sums;
  }
}
