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
 * Runs programs one after another in one JVM, so that Hadoop and javac load only once.
 *
 * <p>Each byte on standard input starts one program. The file ../arguments holds its name, "Submit"
 * or "javac", and its arguments, separated by NULs. A line on standard error reports the exit
 * status, and whether the JVM can be reused.
 */
public final class SharedJvm {
  // LocalJobRunner is still cleaning up after it reports that a job is done.
  private static final int CLEANUP_TIMEOUT_MS = 1000;
  private static final int RETAINED_HEAP_DIVISOR = 16;

  private SharedJvm() {}

  public static void main(String[] unused) throws Exception {
    InputStream requests = System.in;
    PrintStream out = System.out;
    PrintStream err = System.err;
    System.setIn(new ByteArrayInputStream(new byte[0]));
    JvmState.AT_START.restore();
    try {
      while (requests.read() >= 0) {
        String[] words =
            Messages.text(Files.readAllBytes(Paths.get("../arguments"))).split("\0", -1);
        String[] args = Arrays.copyOfRange(words, 1, words.length);
        String result = words[0].equals("javac") ? compile(args) : submit(args);
        System.out.flush();
        System.setOut(out);
        System.setErr(err);
        err.println("\nsnakedoop: ended with " + result);
      }
    } catch (Exception | Error thrown) {
      thrown.printStackTrace(err);
    }
    Runtime.getRuntime().halt(0);
  }

  private static String compile(String[] args) {
    return formatResult(ToolProvider.getSystemJavaCompiler().run(null, null, null, args), true);
  }

  private static String submit(String[] args) throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    int status = Submit.runInSharedJvm(args);
    long deadline = System.currentTimeMillis() + CLEANUP_TIMEOUT_MS;
    for (Thread thread : ProgramLoader.nonDaemonThreadsSince(before)) {
      thread.join(Math.max(1, deadline - System.currentTimeMillis()));
    }
    Submit.resetFileSystems();
    JvmState.AT_START.restore();
    boolean threadsEnded = ProgramLoader.nonDaemonThreadsSince(before).isEmpty();
    return formatResult(status, status == 0 && threadsEnded && hasEnoughFreeHeap());
  }

  /** Checks for leaks: Hadoop's caches retain a program's classes and their static fields. */
  private static boolean hasEnoughFreeHeap() {
    Runtime runtime = Runtime.getRuntime();
    long maxRetained = runtime.maxMemory() / RETAINED_HEAP_DIVISOR;
    if (runtime.totalMemory() - runtime.freeMemory() > maxRetained) {
      System.gc();
    }
    return runtime.totalMemory() - runtime.freeMemory() <= maxRetained;
  }

  private static String formatResult(int status, boolean reusable) {
    return status + (reusable ? ", and is ready for more" : "");
  }
}
