package snakedoop.launch;

/** Stands in for System.exit in the program's classes, so that the JVM outlives them. */
public final class ExitError extends Error {
  private static final long serialVersionUID = 1;

  /** Of the first call, since the program may catch this and go on. */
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
