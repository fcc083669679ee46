package snakedoop.trials;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Chooses each file's block size in a trial. As on a cluster, that determines its splits. */
final class BlockSizes {
  private static final long WHOLE_FILE = 1L << 40;
  private static final int MAX_BLOCKS = 2000;
  private static final Map<File, Long> BLOCK_SIZES = new ConcurrentHashMap<>();

  /** Holds the number of blocks per file. 0 means one block per line. */
  private static volatile int blocks = 1;

  private BlockSizes() {}

  static void setBlocksPerFile(int count) {
    blocks = count;
    BLOCK_SIZES.clear();
  }

  static long of(File file) {
    if (blocks == 1 || !file.isFile()) {
      return WHOLE_FILE;
    }
    long size = BLOCK_SIZES.computeIfAbsent(file, BlockSizes::computeBlockSize);
    return Math.max(size, 1 + file.length() / MAX_BLOCKS);
  }

  private static long computeBlockSize(File file) {
    if (blocks == 0) {
      return sizeBelowShortestLine(contentOf(file));
    }
    long evenSize = (file.length() + blocks - 1) / blocks;
    if (Trial.current.cut.equals("anywhere")) {
      return evenSize;
    }
    int shift = Trial.current.cut.equals("after a line break") ? 1 : 0;
    byte[] content = contentOf(file);
    long boundary = 0;
    for (int at = 0; at < content.length && (at < evenSize || boundary == 0); at++) {
      boundary = content[at] == '\n' ? at + shift : boundary;
    }
    return boundary > 0 ? boundary : evenSize;
  }

  private static long sizeBelowShortestLine(byte[] content) {
    long shortest = content.length;
    for (int at = 0, start = 0; at < content.length; at++) {
      if (content[at] == '\n') {
        shortest = Math.min(shortest, at + 1 - start);
        start = at + 1;
      }
    }
    // Hadoop allows the last split to be 10% longer than the others.
    return shortest * 9 / 10;
  }

  private static byte[] contentOf(File file) {
    try {
      return Files.readAllBytes(file.toPath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
