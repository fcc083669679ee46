package snakedoop.launch;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.util.ConfigUtil;
import org.apache.hadoop.util.RunJar;

/**
 * Runs a program as `hadoop jar` does, with its settings in every {@code new Configuration()}.
 *
 * <p>Arguments: MAIN_CLASS ARGUMENT... The current directory holds job.jar, lib/*.jar,
 * _engine.properties and _job.properties. The job's properties override the engine's.
 */
public final class Submit {
  public static final String SETTINGS_FOLDER = "settings";
  private static final String SETTINGS = "snakedoop-site.xml";

  private Submit() {}

  public static void main(String[] args) throws Throwable {
    ClassLoader loader =
        new URLClassLoader(programClasspath().toArray(new URL[0]), Submit.class.getClassLoader());
    applySettings(loader);
    try {
      callMain(args, loader);
    } catch (InvocationTargetException thrownByMain) {
      thrownByMain.getCause().printStackTrace();
      System.exit(1);
    }
  }

  /** Runs a program as {@link #main} does, but in a reused JVM. Returns the exit status. */
  static int runInSharedJvm(String[] args) throws Exception {
    // Every job.jar has the same path, so Java must not cache its contents.
    new File(".").toURI().toURL().openConnection().setDefaultUseCaches(false);
    try (ProgramLoader loader = new ProgramLoader(programClasspath())) {
      applySettings(loader);
      return loader.runMain(args);
    } catch (InvocationTargetException thrownByMain) {
      thrownByMain.getCause().printStackTrace();
      return 1;
    }
  }

  /** Clears the file systems and statistics that Hadoop otherwise caches until the JVM exits. */
  static void resetFileSystems() throws IOException {
    FileSystem.closeAll();
    FileSystem.clearStatistics();
  }

  static void callMain(String[] args, ClassLoader loader) throws ReflectiveOperationException {
    Class.forName(args[0], true, loader)
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
  }

  private static void applySettings(ClassLoader loader) throws Exception {
    Path jar = Paths.get("job.jar").toAbsolutePath();
    Configuration settings = addSettings(new Configuration(false));
    settings.setIfUnset("mapreduce.job.jar", "file:" + jar); // parsed as a Path, so not escaped
    for (File libjar : jarsIn("lib")) {
      append(settings, "tmpjars", libjar.toURI().toString());
    }
    if (settings.getBoolean("snakedoop.embedded", false)) {
      Confinement.addDefaults(settings);
      Confinement.install();
    } else {
      ClusterCompatibility.addTo(settings, loader);
      // Ship the side files, since only embedded tasks run in the driver's directory.
      for (String name : settings.get("snakedoop.side.files", "").split("\t")) {
        if (!name.isEmpty()) {
          append(settings, "tmpfiles", new File(name).toURI().toString());
        }
      }
    }
    // The workflow finds the job's applications by this tag, whatever tags the user has set.
    String tag = settings.get("snakedoop.application.tag");
    if (tag != null) {
      append(settings, "mapreduce.job.tags", tag);
    }
    try (OutputStream out = Files.newOutputStream(Paths.get(SETTINGS_FOLDER, SETTINGS))) {
      settings.writeXml(out);
    }

    Thread.currentThread().setContextClassLoader(loader);
    ConfigUtil.loadResources(); // load the site's files first, so that ours override them
    Configuration.addDefaultResource(SETTINGS);
    ReportingClientProvider.install(ReportingClientProvider.class);
  }

  /** Returns the JAR, its classes/, the libjars, its lib/ (both unpacked here) and the settings. */
  public static List<URL> programClasspath() throws IOException {
    File jar = new File("job.jar");
    RunJar.unJar(jar, new File("unpacked"), Pattern.compile("classes/.*|lib/[^/]*\\.jar"));
    List<File> entries = new ArrayList<>(Arrays.asList(jar, new File("unpacked/classes")));
    entries.addAll(jarsIn("lib"));
    entries.addAll(jarsIn("unpacked/lib"));
    entries.add(Files.createDirectories(Paths.get(SETTINGS_FOLDER)).toFile());
    List<URL> classpath = new ArrayList<>();
    for (File entry : entries) {
      if (entry.exists()) {
        classpath.add(entry.toURI().toURL());
      }
    }
    return classpath;
  }

  private static List<File> jarsIn(String folder) {
    File[] jars = new File(folder).listFiles();
    List<File> sorted = Arrays.asList(jars == null ? new File[0] : jars);
    Collections.sort(sorted);
    return sorted;
  }

  private static void append(Configuration settings, String list, String entry) {
    String others = settings.getRaw(list);
    settings.set(list, others == null ? entry : others + "," + entry);
  }

  /** Adds the engine's and the job's properties to {@code conf}, and returns it. */
  public static Configuration addSettings(Configuration conf) throws IOException {
    for (String file : Arrays.asList("_engine.properties", "_job.properties")) {
      if (Files.exists(Paths.get(file))) {
        Properties properties = new Properties();
        try (Reader in = Files.newBufferedReader(Paths.get(file))) {
          properties.load(in);
        }
        for (String name : properties.stringPropertyNames()) {
          conf.set(name, properties.getProperty(name));
        }
      }
    }
    return conf;
  }
}
