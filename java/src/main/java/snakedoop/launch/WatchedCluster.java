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
 * Hadoop's own frameworks, with a line on standard error for each job that starts or fails. A
 * driver may neither log that nor exit with it.
 */
public final class WatchedCluster extends ClientProtocolProvider {
  // A program may replace System.err.
  private static final PrintStream NEWS = System.err;
  private static final Set<String> TOLD = ConcurrentHashMap.newKeySet();
  private static final Map<ClientProtocol, Closeable> CLOSERS =
      Collections.synchronizedMap(new IdentityHashMap<>());

  /** Hadoop looks its frameworks up once, with the context's loader. This shows it only one. */
  public static void install(Class<? extends ClientProtocolProvider> only)
      throws IOException, ClassNotFoundException {
    File listing = new File(Submit.SETTINGS_FOLDER, "frameworks");
    Files.write(listing.toPath(), only.getName().getBytes(StandardCharsets.UTF_8));
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    thread.setContextClassLoader(
        new ClassLoader(usual) {
          @Override
          public Enumeration<URL> getResources(String name) throws IOException {
            return name.endsWith(ClientProtocolProvider.class.getName())
                ? Collections.enumeration(Collections.singleton(listing.toURI().toURL()))
                : super.getResources(name);
          }
        });
    Class.forName(Cluster.class.getName());
    thread.setContextClassLoader(usual);
  }

  @Override
  public ClientProtocol create(Configuration conf) throws IOException {
    return create(null, conf);
  }

  @Override
  public ClientProtocol create(InetSocketAddress address, Configuration conf) throws IOException {
    Confinement.keepOnThisMachine(conf);
    ClassLoader hadoops = ClientProtocolProvider.class.getClassLoader();
    for (ClientProtocolProvider provider :
        ServiceLoader.load(ClientProtocolProvider.class, hadoops)) {
      ClientProtocol client =
          address == null ? provider.create(conf) : provider.create(address, conf);
      if (client != null) {
        ClientProtocol watched = watched(client);
        CLOSERS.put(watched, () -> provider.close(client));
        return watched;
      }
    }
    return null;
  }

  @Override
  public void close(ClientProtocol watched) throws IOException {
    Closeable closer = CLOSERS.remove(watched);
    if (closer != null) {
      closer.close();
    }
  }

  private static ClientProtocol watched(ClientProtocol client) {
    return (ClientProtocol)
        Proxy.newProxyInstance(
            ClientProtocol.class.getClassLoader(),
            new Class<?>[] {ClientProtocol.class},
            (proxy, method, arguments) -> {
              try {
                Object answer = method.invoke(client, arguments);
                if (answer instanceof JobStatus) {
                  tell((JobStatus) answer, method.getName().equals("submitJob"));
                }
                return answer;
              } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
              }
            });
  }

  private static void tell(JobStatus status, boolean submitted) {
    String id = String.valueOf(status.getJobID());
    if (submitted) {
      NEWS.println("\nsnakedoop: started " + id);
    }
    boolean failed = status.isJobComplete() && status.getState() != JobStatus.State.SUCCEEDED;
    if (failed && TOLD.add(id)) {
      NEWS.println("\nsnakedoop: failed " + id);
    }
  }
}
