package snakedoop.launch;

import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** Saves and restores the JVM's system properties, default locale and default time zone. */
public final class JvmState {
  public static final JvmState AT_START = new JvmState();

  private final Properties properties = (Properties) System.getProperties().clone();
  private final Locale locale = Locale.getDefault();
  private final TimeZone zone = TimeZone.getDefault();

  /** Saves the current state. */
  public JvmState() {}

  public void restore() {
    System.setProperties((Properties) properties.clone());
    Locale.setDefault(locale);
    TimeZone.setDefault(zone);
  }
}
