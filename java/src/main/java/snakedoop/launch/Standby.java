package snakedoop.launch;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Set;
import javax.tools.ToolProvider;

/**
 * Runs one program after another, so that only the first waits for Hadoop or javac to load.
 *
 * <p>Each byte of standard input starts one. The file ../arguments names it, "Submit" or "javac",
 * and has its arguments after NULs. A line on standard error says how it ended.
 */
public final class Standby {
  // Hadoop's local runner still tidies up after it has said that a job is done.
  private static final int MILLISECONDS_TO_TIDY = 1000;
  private static final int HEAP_OVER_LEFTOVERS = 16;

  private Standby() {}

  public static void main(String[] none) throws Exception {
    InputStream turns = System.in;
    PrintStream out = System.out;
    PrintStream err = System.err;
    System.setIn(new ByteArrayInputStream(new byte[0]));
    Globals.AT_START.restore();
    try {
      while (turns.read() >= 0) {
        String[] words =
            Messages.text(Files.readAllBytes(Paths.get("../arguments"))).split("\0", -1);
        String[] args = Arrays.copyOfRange(words, 1, words.length);
        String ending = words[0].equals("javac") ? compile(args) : submit(args);
        System.out.flush();
        System.setOut(out);
        System.setErr(err);
        err.println("\nsnakedoop: ended with " + ending);
      }
    } catch (Exception | Error thrown) {
      thrown.printStackTrace(err);
    }
    Runtime.getRuntime().halt(0);
  }

  private static String compile(String[] args) {
    return ending(ToolProvider.getSystemJavaCompiler().run(null, null, null, args), true);
  }

  private static String submit(String[] args) throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    int status = Submit.inTurn(args);
    long deadline = System.currentTimeMillis() + MILLISECONDS_TO_TIDY;
    for (Thread thread : ProgramLoader.startedSince(before)) {
      thread.join(Math.max(1, deadline - System.currentTimeMillis()));
    }
    Submit.forget();
    Globals.AT_START.restore();
    boolean quiet = ProgramLoader.startedSince(before).isEmpty();
    return ending(status, status == 0 && quiet && hasRoom());
  }

  /** Hadoop's caches keep a program's classes, and so whatever their static fields hold. */
  private static boolean hasRoom() {
    Runtime runtime = Runtime.getRuntime();
    long most = runtime.maxMemory() / HEAP_OVER_LEFTOVERS;
    if (runtime.totalMemory() - runtime.freeMemory() > most) {
      System.gc();
    }
    return runtime.totalMemory() - runtime.freeMemory() <= most;
  }

  private static String ending(int status, boolean fit) {
    return status + (fit ? ", and is ready for more" : "");
  }
}
