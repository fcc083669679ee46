package snakedoop.trials;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.util.ConfigUtil;
import snakedoop.launch.Confinement;
import snakedoop.launch.JvmState;
import snakedoop.launch.Messages;
import snakedoop.launch.PrivateFileSystem;
import snakedoop.launch.ProgramLoader;
import snakedoop.launch.ReportingClientProvider;
import snakedoop.launch.Submit;

/**
 * Runs one program many times in one JVM, each time on the files and the schedule of a request.
 *
 * <p>Arguments and files are those of {@link Submit}. Requests come on standard input, and replies
 * go to standard output. After a task that is stuck, or a full heap, it replies and then ends.
 */
public final class Worker {
  static final List<URL> CLASSPATH = new ArrayList<>();
  private static final String SETTINGS = "snakedoop-site.xml";
  private static final DataOutputStream REPLIES =
      new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));

  private Worker() {}

  public static void main(String[] args) throws Exception {
    DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(System.err);
    CLASSPATH.addAll(Submit.programClasspath());
    List<String> initialNames = initialFileNames();
    ConfigUtil.loadResources();
    Configuration.addDefaultResource(SETTINGS);
    Confinement.install();
    PrivateFileSystem.blockSizes = BlockSizes::of;
    ReportingClientProvider.install(TrialCluster.class);
    JvmState.AT_START.restore();
    Thread watchdog = new Thread(Worker::enforceDeadlines);
    watchdog.setDaemon(true);
    watchdog.start();
    Runtime.getRuntime().addShutdownHook(new Thread(Worker::replyAtExit));

    for (Map<String, byte[]> request; (request = Messages.read(requests)) != null; ) {
      resetWorkingDirectory(request, initialNames);
      Trial trial = new Trial(request);
      writeSettings(trial);
      Trial.current = trial;
      int status = runDriver(args, trial);
      Round.current = null; // makes room for the reply, if the heap is full
      reply(
          trial, trial.failure != null ? stackTraceOf(trial.failure) : describeExit(status), false);
    }
    Runtime.getRuntime().halt(0);
  }

  private static String describeExit(int status) {
    return status == 0 ? "" : "The driver exited with status " + status + ".";
  }

  /** The first worker notes them, since a later one finds the last trial's files here too. */
  private static List<String> initialFileNames() throws IOException {
    File listFile = new File(Submit.SETTINGS_FOLDER, "laid-out");
    if (!listFile.exists()) {
      Files.write(listFile.toPath(), Messages.bytes(String.join("/", new File(".").list())));
    }
    return Arrays.asList(Messages.text(Files.readAllBytes(listFile.toPath())).split("/"));
  }

  /** Whatever the last trial left goes. */
  private static void resetWorkingDirectory(Map<String, byte[]> request, List<String> namesToKeep)
      throws IOException {
    for (File file : sortedFiles(new File("."))) {
      if (!namesToKeep.contains(file.getName())) {
        FileUtil.fullyDelete(file);
      }
    }
    TrialCluster.clearJobs();
    Files.createDirectories(new File("input").toPath());
    for (Map.Entry<String, byte[]> entry : request.entrySet()) {
      File file = new File(entry.getKey());
      if (entry.getKey().matches("(?s)input/.*/")) {
        Files.createDirectories(file.toPath());
      } else if (entry.getKey().startsWith("input/")) {
        Files.createDirectories(file.toPath().getParent());
        Files.write(file.toPath(), entry.getValue());
      }
    }
  }

  /** The number of reducers is the site's default, so the program and its settings can fix it. */
  private static void writeSettings(Trial trial) throws IOException {
    Configuration settings = new Configuration(false);
    Confinement.addDefaults(settings);
    settings.setInt("mapreduce.job.reduces", trial.defaultReducers);
    try (OutputStream out =
        Files.newOutputStream(new File(Submit.SETTINGS_FOLDER, SETTINGS).toPath())) {
      Submit.addSettings(settings).writeXml(out);
    }
  }

  private static int runDriver(String[] args, Trial trial) throws Exception {
    try (ProgramLoader loader = new ProgramLoader(CLASSPATH)) {
      Thread.currentThread().setContextClassLoader(loader);
      return loader.runMain(args);
    } catch (ReflectiveOperationException | LinkageError thrown) {
      if (trial.failure == null) {
        trial.failure = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
      }
      return 1;
    } finally {
      JvmState.AT_START.restore();
    }
  }

  private static void enforceDeadlines() {
    try {
      while (true) {
        Thread.sleep(100);
        Trial trial = Trial.current;
        if (trial != null && System.currentTimeMillis() > trial.deadline) {
          Throwable timeout = new IllegalStateException("It was stuck in " + trial.activity);
          timeout.setStackTrace(trial.activeThread.getStackTrace());
          reply(trial, stackTraceOf(timeout), true);
        }
      }
    } catch (InterruptedException | IOException | OutOfMemoryError e) {
      Runtime.getRuntime().halt(1);
    }
  }

  /**
   * For an exit that {@link ProgramLoader} could not stand in for, such as Runtime's or Hadoop's
   * own.
   */
  private static void replyAtExit() {
    Trial trial = Trial.current;
    try {
      if (trial != null && trial.activity.equals(Trial.DRIVER)) {
        trial.exiting = true;
        reply(trial, trial.failure == null ? "" : stackTraceOf(trial.failure), false);
      }
    } catch (IOException e) {
      Runtime.getRuntime().halt(1);
    }
  }

  private static synchronized void reply(Trial trial, String failure, boolean stuck)
      throws IOException {
    if (Trial.current != trial) {
      return;
    }
    Trial.current = null;
    boolean last = stuck || trial.exiting || failure.contains(OutOfMemoryError.class.getName());
    Map<String, byte[]> reply = new LinkedHashMap<>();
    reply.put("failure", Messages.bytes(failure));
    reply.put("stuck", Messages.bytes(stuck ? trial.activity : ""));
    reply.put("last", Messages.bytes(last ? "True" : ""));
    reply.put("trace", Messages.bytes(trial.trace));
    if (failure.isEmpty()) {
      addFiles(new File("output"), reply);
    }
    Messages.write(REPLIES, reply);
    if (last) {
      killChildren();
      Runtime.getRuntime().halt(0);
    }
  }

  /** A piped task's command would outlive the worker. Java 8 has no way to find it. */
  private static void killChildren() {
    try {
      Class<?> handle = Class.forName("java.lang.ProcessHandle");
      Object self = handle.getMethod("current").invoke(null);
      for (Object child : ((Stream<?>) handle.getMethod("descendants").invoke(self)).toArray()) {
        handle.getMethod("destroyForcibly").invoke(child);
      }
    } catch (ReflectiveOperationException unsupported) {
      System.err.println("Its processes may live on: " + unsupported);
    }
  }

  private static void addFiles(File folder, Map<String, byte[]> reply) throws IOException {
    for (File file : sortedFiles(folder)) {
      addFiles(file, reply);
      if (file.isFile()) {
        reply.put(file.getPath(), Files.readAllBytes(file.toPath()));
      }
    }
  }

  private static String stackTraceOf(Throwable failure) {
    StringWriter text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    // Below a round's frames lie the driver's, which a task on a cluster does not have.
    return text.toString().replaceAll("\\tat \\S*Round\\.run\\(.*\\R(\\tat .*\\R)*", "");
  }

  private static File[] sortedFiles(File folder) {
    File[] files = folder.isDirectory() ? folder.listFiles() : new File[0];
    Arrays.sort(files);
    return files;
  }
}
