package snakedoop.launch;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Enumeration;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;

/**
 * Wraps Hadoop's own providers, and prints a line on standard error for each job that starts or
 * fails. A driver might neither log a failure nor exit with an error.
 */
public final class ReportingClientProvider extends ClientProtocolProvider {
  // Saved at startup, since a program may replace System.err.
  private static final PrintStream STDERR = System.err;
  private static final Set<String> REPORTED_FAILURES = ConcurrentHashMap.newKeySet();
  private static final Map<ClientProtocol, Closeable> CLOSERS =
      Collections.synchronizedMap(new IdentityHashMap<>());

  /** Makes this provider the only one. Hadoop finds them once, with the context class loader. */
  public static void install(Class<? extends ClientProtocolProvider> provider)
      throws IOException, ClassNotFoundException {
    File listing = new File(Submit.SETTINGS_FOLDER, "frameworks");
    Files.write(listing.toPath(), provider.getName().getBytes(StandardCharsets.UTF_8));
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    thread.setContextClassLoader(
        new ClassLoader(original) {
          @Override
          public Enumeration<URL> getResources(String name) throws IOException {
            return name.endsWith(ClientProtocolProvider.class.getName())
                ? Collections.enumeration(Collections.singleton(listing.toURI().toURL()))
                : super.getResources(name);
          }
        });
    Class.forName(Cluster.class.getName());
    thread.setContextClassLoader(original);
  }

  @Override
  public ClientProtocol create(Configuration conf) throws IOException {
    return create(null, conf);
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) throws IOException {
    Confinement.forceLocalMode(conf);
    ClassLoader hadoopLoader = ClientProtocolProvider.class.getClassLoader();
    for (ClientProtocolProvider provider :
        ServiceLoader.load(ClientProtocolProvider.class, hadoopLoader)) {
      ClientProtocol client =
          address == null ? provider.create(conf) : provider.create(address, conf);
      if (client != null) {
        ClientProtocol reporting = withReporting(client);
        CLOSERS.put(reporting, () -> provider.close(client));
        return reporting;
      }
    }
    return null;
  }

  @Override
  public void close(ClientProtocol reporting) throws IOException {
    Closeable closer = CLOSERS.remove(reporting);
    if (closer != null) {
      closer.close();
    }
  }

  private static ClientProtocol withReporting(ClientProtocol client) {
    return (ClientProtocol)
        Proxy.newProxyInstance(
            ClientProtocol.class.getClassLoader(),
            new Class<?>[] {ClientProtocol.class},
            (proxy, method, arguments) -> {
              try {
                Object result = method.invoke(client, arguments);
                if (result instanceof JobStatus) {
                  report((JobStatus) result, method.getName().equals("submitJob"));
                }
                return result;
              } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
              }
            });
  }

  private static void report(JobStatus status, boolean submitted) {
    String id = String.valueOf(status.getJobID());
    if (submitted) {
      STDERR.println("\nsnakedoop: started " + id);
    }
    boolean failed = status.isJobComplete() && status.getState() != JobStatus.State.SUCCEEDED;
    if (failed && REPORTED_FAILURES.add(id)) {
      STDERR.println("\nsnakedoop: failed " + id);
    }
  }
}
