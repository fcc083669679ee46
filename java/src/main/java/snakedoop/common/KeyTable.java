package snakedoop.common;

import java.util.Arrays;

/**
 * Maps each key to a few longs, in a hash table that allocates no object per entry.
 *
 * <p>An entry is a run of longs in a page: the key's length, the values, then the key. A slot holds
 * a hash and an entry's address, so a lookup accesses memory twice. Threads may share a table if
 * none of them changes it.
 */
public final class KeyTable {
  private static final int PAGE_BITS = 15;
  private static final int PAGE_LONGS = 1 << PAGE_BITS;
  private static final int INITIAL_SLOTS = 64;
  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final int width;
  private long[] slots;
  private long[][] pages;
  private int[] used;
  private int pageCount;
  private int size;
  private long entryLongs;

  /** Creates a table with {@code width} values for each key. */
  public KeyTable(int width) {
    this.width = width;
    clear();
  }

  public void clear() {
    slots = new long[INITIAL_SLOTS];
    pages = new long[4][];
    used = new int[4];
    pageCount = 0;
    size = 0;
    entryLongs = 0;
  }

  public long bytes() {
    return (entryLongs + slots.length) * Long.BYTES;
  }

  /** Returns whether the key has an entry, and if so points {@code tally} at it. */
  public boolean find(Key key, Tally tally) {
    return probe(key, hash(key), tally) < 0;
  }

  /** Points {@code tally} at the key's entry, which starts with zeros if it is new. */
  public void findOrAdd(Key key, Tally tally) {
    int hash = hash(key);
    int free = probe(key, hash, tally);
    if (free >= 0) {
      slots[free] = (long) hash << Integer.SIZE | (append(key, tally) + 1L);
      if (++size > slots.length / 2) {
        grow();
      }
    }
  }

  /**
   * Loads the batch's entries into the CPU cache. A lookup in a large table has two cache misses,
   * and these short loops let the misses of different rows overlap.
   */
  void prefetch(Batch batch) {
    int mask = slots.length - 1;
    long prefetchSum = 0;
    for (int row = 0; row < batch.size; row++) {
      batch.hashes[row] = hash(batch.keys[row]);
    }
    for (int row = 0; row < batch.size; row++) {
      prefetchSum += slots[batch.hashes[row] & mask];
    }
    for (int row = 0; row < batch.size; row++) {
      int index = batch.hashes[row] & mask;
      while (slots[index] != 0 && (int) (slots[index] >>> Integer.SIZE) != batch.hashes[row]) {
        index = (index + 1) & mask;
      }
      if (slots[index] != 0) {
        int address = (int) slots[index] - 1;
        long[] page = pages[address >>> PAGE_BITS];
        int at = address & (PAGE_LONGS - 1);
        prefetchSum += page[at] + page[at + 1 + batch.columns[row]] + page[at + 1 + width];
      }
    }
    batch.prefetchSum = prefetchSum;
  }

  /** Returns a cursor over the entries, in insertion order. */
  public Cursor cursor() {
    return new Cursor();
  }

  /** Returns the free slot for the key, or -1 after pointing {@code tally} at its entry. */
  private int probe(Key key, int hash, Tally tally) {
    int mask = slots.length - 1;
    for (int index = hash & mask; ; index = (index + 1) & mask) {
      long slot = slots[index];
      if (slot == 0) {
        return index;
      }
      if ((int) (slot >>> Integer.SIZE) == hash) {
        int address = (int) slot - 1;
        long[] page = pages[address >>> PAGE_BITS];
        int at = address & (PAGE_LONGS - 1);
        if (keyEquals(page, at, key)) {
          point(tally, page, at);
          return -1;
        }
      }
    }
  }

  private boolean keyEquals(long[] page, int at, Key key) {
    if (page[at] != key.length()) {
      return false;
    }
    for (int word = 0; word < key.words(); word++) {
      if (page[at + 1 + width + word] != key.word(word)) {
        return false;
      }
    }
    return true;
  }

  private int append(Key key, Tally tally) {
    int longs = 1 + width + key.words();
    if (pageCount == 0 || used[pageCount - 1] + longs > PAGE_LONGS) {
      if (pageCount == pages.length) {
        pages = Arrays.copyOf(pages, 2 * pageCount);
        used = Arrays.copyOf(used, 2 * pageCount);
      }
      pages[pageCount++] = new long[Math.max(longs, PAGE_LONGS)];
    }
    long[] page = pages[pageCount - 1];
    int at = used[pageCount - 1];
    used[pageCount - 1] += longs;
    entryLongs += longs;
    page[at] = key.length();
    for (int word = 0; word < key.words(); word++) {
      page[at + 1 + width + word] = key.word(word);
    }
    point(tally, page, at);
    return (pageCount - 1) << PAGE_BITS | at;
  }

  private void point(Tally tally, long[] page, int at) {
    tally.page = page;
    tally.at = at;
    tally.width = width;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    int mask = slots.length - 1;
    for (long slot : old) {
      if (slot != 0) {
        int index = (int) (slot >>> Integer.SIZE) & mask;
        while (slots[index] != 0) {
          index = (index + 1) & mask;
        }
        slots[index] = slot;
      }
    }
  }

  private static int hash(Key key) {
    long hash = key.length();
    for (int word = 0; word < key.words(); word++) {
      hash = (hash ^ key.word(word)) * HASH_MULTIPLIER;
      hash ^= hash >>> Integer.SIZE;
    }
    return (int) (hash * HASH_MULTIPLIER >>> Integer.SIZE);
  }

  /** Iterates over the entries. */
  public final class Cursor {
    private int page;
    private int at;

    /** Points {@code tally} at the next entry. Returns false if none is left. */
    public boolean next(Tally tally) {
      if (page < pageCount && at == used[page]) {
        page++;
        at = 0;
      }
      if (page == pageCount) {
        return false;
      }
      point(tally, pages[page], at);
      at += 2 + width + (int) pages[page][at] / Long.BYTES;
      return true;
    }
  }
}
