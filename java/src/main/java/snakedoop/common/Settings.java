package snakedoop.common;

import org.apache.hadoop.conf.Configuration;

/** Reads a job's settings from its properties. Values are raw: ${...} is not expanded. */
public final class Settings {
  private Settings() {}

  public static String text(Configuration conf, String name) {
    String value = conf.getRaw("snakedoop." + name);
    if (value == null) {
      throw new IllegalArgumentException("the property snakedoop." + name + " is not set");
    }
    return value;
  }

  /** Returns a tab-separated list. A missing property is empty, since Hadoop drops empty ones. */
  public static String[] list(Configuration conf, String name) {
    String value = conf.getRaw("snakedoop." + name);
    return value == null || value.isEmpty() ? new String[0] : value.split("\t", -1);
  }
}
