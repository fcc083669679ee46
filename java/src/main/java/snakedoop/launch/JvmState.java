package snakedoop.launch;

import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** What a JVM has beside its classes, and a program can change. */
public final class JvmState {
  public static final JvmState AT_START = new JvmState();

  private final Properties properties = (Properties) System.getProperties().clone();
  private final Locale locale = Locale.getDefault();
  private final TimeZone zone = TimeZone.getDefault();

  /** As they are now. */
  public JvmState() {}

  public void restore() {
    System.setProperties((Properties) properties.clone());
    Locale.setDefault(locale);
    TimeZone.setDefault(zone);
  }
}
