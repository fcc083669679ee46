package snakedoop.trials;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.Progress;
import org.apache.hadoop.util.QuickSort;

/** Serializes, sorts and groups map output as the shuffle does, using one task's classes. */
final class SerializedPairs {
  static final class Pair {
    final int partition;
    final byte[] key;
    final byte[] value;

    Pair(int partition, byte[] key, byte[] value) {
      this.partition = partition;
      this.key = key;
      this.value = value;
    }
  }

  private final JobConf job;
  private final SerializationFactory serializations;
  private final DataOutputBuffer buffer = new DataOutputBuffer();
  private final Serializer<Object> keys;
  private final Serializer<Object> values;
  private final Comparator<Pair> byKey;

  SerializedPairs(JobConf job) throws IOException {
    this.job = job;
    serializations = new SerializationFactory(job);
    keys = serializations.getSerializer(anyType(job.getMapOutputKeyClass()));
    values = serializations.getSerializer(anyType(job.getMapOutputValueClass()));
    keys.open(buffer);
    values.open(buffer);
    byKey = comparing(job.getOutputKeyComparator());
  }

  Pair pair(Object key, Object value, int partition) throws IOException {
    return new Pair(
        partition,
        serialize(keys, key, job.getMapOutputKeyClass(), "key"),
        serialize(values, value, job.getMapOutputValueClass(), "value"));
  }

  /**
   * Sorts pairs as Hadoop sorts a mapper's buffer. Its QuickSort is not stable and the buffer fills
   * from the back, so a key with few values gets them in reverse order.
   */
  void sortAsHadoopDoes(List<Pair> pairs) {
    Collections.reverse(pairs);
    Comparator<Pair> order = Comparator.<Pair>comparingInt(p -> p.partition).thenComparing(byKey);
    IndexedSortable sortable =
        new IndexedSortable() {
          @Override
          public int compare(int first, int second) {
            return order.compare(pairs.get(first), pairs.get(second));
          }

          @Override
          public void swap(int first, int second) {
            Collections.swap(pairs, first, second);
          }
        };
    new QuickSort().sort(sortable, 0, pairs.size());
  }

  /** Sorts pairs, given in arrival order, by key. The trial decides the order of equal keys. */
  void sort(List<Pair> pairs, Trial trial) {
    Comparator<Pair> byValue =
        (a, b) ->
            WritableComparator.compareBytes(a.value, 0, a.value.length, b.value, 0, b.value.length);
    switch (trial.order) {
      case "reversed":
        Collections.reverse(pairs);
        break;
      case "ascending":
        pairs.sort(byValue);
        break;
      case "descending":
        pairs.sort(byValue.reversed());
        break;
      case "shuffled":
        Collections.shuffle(pairs, new Random(trial.seed));
        break;
      default:
        break;
    }
    merge(pairs);
  }

  /** Sorts pairs by key only. Equal keys keep their order. */
  void merge(List<Pair> pairs) {
    pairs.sort(byKey);
  }

  /** Splits sorted pairs into the groups that the comparator treats as one key. */
  static List<List<Pair>> groups(List<Pair> sorted, RawComparator<?> grouping) {
    Comparator<Pair> same = comparing(grouping);
    List<List<Pair>> groups = new ArrayList<>();
    for (int at = 0; at < sorted.size(); at++) {
      if (at == 0 || same.compare(sorted.get(at - 1), sorted.get(at)) != 0) {
        groups.add(new ArrayList<>());
      }
      groups.get(groups.size() - 1).add(sorted.get(at));
    }
    return groups;
  }

  /** Returns each group's first key and its values as text, for the trace. */
  List<Object> describe(List<Pair> sorted, RawComparator<?> grouping) throws IOException {
    List<Object> described = new ArrayList<>();
    for (List<Pair> group : groups(sorted, grouping)) {
      List<String> texts = new ArrayList<>();
      for (Pair pair : group) {
        texts.add(describe(pair.value, job.getMapOutputValueClass()));
      }
      described.add(Arrays.asList(describe(group.get(0).key, job.getMapOutputKeyClass()), texts));
    }
    return described;
  }

  static RawKeyValueIterator iterator(List<Pair> pairs) {
    Iterator<Pair> remaining = pairs.iterator();
    DataInputBuffer key = new DataInputBuffer();
    DataInputBuffer value = new DataInputBuffer();
    Progress progress = new Progress();
    return new RawKeyValueIterator() {
      @Override
      public boolean next() {
        if (!remaining.hasNext()) {
          return false;
        }
        Pair pair = remaining.next();
        key.reset(pair.key, pair.key.length);
        value.reset(pair.value, pair.value.length);
        return true;
      }

      @Override
      public DataInputBuffer getKey() {
        return key;
      }

      @Override
      public DataInputBuffer getValue() {
        return value;
      }

      @Override
      public Progress getProgress() {
        return progress;
      }

      @Override
      public void close() {}
    };
  }

  private byte[] serialize(Serializer<Object> serializer, Object object, Class<?> type, String role)
      throws IOException {
    if (object.getClass() != type) {
      String types = type.getName() + ", received " + object.getClass().getName();
      throw new IOException("Type mismatch in " + role + " from map: expected " + types);
    }
    buffer.reset();
    serializer.serialize(object);
    return Arrays.copyOf(buffer.getData(), buffer.getLength());
  }

  private String describe(byte[] bytes, Class<?> type) throws IOException {
    DataInputBuffer in = new DataInputBuffer();
    in.reset(bytes, bytes.length);
    Deserializer<?> reader = serializations.getDeserializer(type);
    reader.open(in);
    return Trace.describe(reader.deserialize(null));
  }

  private static Comparator<Pair> comparing(RawComparator<?> keys) {
    return (a, b) -> keys.compare(a.key, 0, a.key.length, b.key, 0, b.key.length);
  }

  @SuppressWarnings("unchecked") // serialize() checks each object against the class
  private static Class<Object> anyType(Class<?> type) {
    return (Class<Object>) type;
  }
}
