package snakedoop.cache;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import snakedoop.common.BlockReader;
import snakedoop.common.Key;
import snakedoop.common.KeyTable;
import snakedoop.common.Rows;
import snakedoop.common.Tally;

/** Holds the cached side of the join in memory. It is immutable once loaded. */
final class Flights {
  private static final int ARRAY_OVERHEAD_BYTES = 24;

  private static Path sharedFile;
  private static Flights shared;

  private final KeyTable positions = new KeyTable(1);
  private final List<byte[]> details = new ArrayList<>();

  /** Returns one copy per JVM, which LocalJobRunner's map tasks share since they are threads. */
  static synchronized Flights of(Path link) throws IOException {
    Path file = link.toRealPath();
    if (!file.equals(sharedFile)) {
      shared = new Flights(file, Runtime.getRuntime().maxMemory() / 3);
      sharedFile = file;
    }
    return shared;
  }

  Flights(Path file, long maxBytes) throws IOException {
    Rows flight = new Rows();
    Key key = new Key();
    Tally position = new Tally();
    long detailBytes = 0;
    try (InputStream in = Files.newInputStream(file)) {
      BlockReader blocks = new BlockReader(in, Files.size(file), BlockReader.BLOCK_BYTES);
      while (blocks.next(flight)) {
        while (flight.next()) {
          positions.findOrAdd(key.clear().add(flight, 0), position);
          position.add(0, details.size());
          key.clear();
          for (int cell = 1; cell < flight.cells(); cell++) {
            key.tab().add(flight, cell);
          }
          details.add(Arrays.copyOf(key.bytes(), key.length()));
          detailBytes += key.length() + ARRAY_OVERHEAD_BYTES;
        }
        if (detailBytes + positions.bytes() > maxBytes) {
          throw new IOException(
              "the flights do not fit in a third of the mapper's memory, which is full after "
                  + details.size()
                  + " of them. Raise hadoop.memory_mb, or on YARN mapreduce.map.memory.mb and"
                  + " mapreduce.map.java.opts under hadoop.properties.");
        }
      }
    }
  }

  /** Returns the flight's cells after its id, each preceded by a tab, or null if it is unknown. */
  byte[] details(Key id, Tally scratch) {
    return positions.find(id, scratch) ? details.get((int) scratch.get(0)) : null;
  }
}
