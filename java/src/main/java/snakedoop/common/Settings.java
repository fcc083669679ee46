package snakedoop.common;

import org.apache.hadoop.conf.Configuration;

/** A job's settings, from its properties file. They are read raw: ${...} in one is just text. */
public final class Settings {
  private Settings() {}

  public static String text(Configuration conf, String name) {
    String value = conf.getRaw("snakedoop." + name);
    if (value == null) {
      throw new IllegalArgumentException("the property snakedoop." + name + " is not set");
    }
    return value;
  }

  /** A list, whose items have tabs between them. Hadoop drops a property that is empty. */
  public static String[] list(Configuration conf, String name) {
    String value = conf.getRaw("snakedoop." + name);
    return value == null || value.isEmpty() ? new String[0] : value.split("\t", -1);
  }
}
