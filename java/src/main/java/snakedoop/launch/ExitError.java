package snakedoop.launch;

/** Replaces System.exit in the program's classes, so that the JVM keeps running. */
public final class ExitError extends Error {
  private static final long serialVersionUID = 1;

  /** Holds the status of the first call, since the program may catch the error and continue. */
  static volatile Integer status;

  private ExitError(int status) {
    super("System.exit(" + status + ")");
  }

  public static void exit(int code) {
    if (status == null) {
      status = code;
    }
    throw new ExitError(code);
  }
}
