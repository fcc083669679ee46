package snakedoop.launch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;

/** Adds settings that let a job run on a cluster whose Hadoop differs from the client's. */
final class ClusterCompatibility {
  // Hadoop 3.4 requests these options with a placeholder that older NodeManagers mistake for a file
  // to read. Java 8 ignores the options.
  private static final String MODULE_OPTIONS =
      " -XX:+IgnoreUnrecognizedVMOptions --add-opens=java.base/java.lang=ALL-UNNAMED"
          + " --add-exports=java.base/sun.net.dns=ALL-UNNAMED"
          + " --add-exports=java.base/sun.net.util=ALL-UNNAMED";
  private static final String DEFAULT_TASK_OPTIONS =
      "-Djava.net.preferIPv4Stack=true -Dhadoop.metrics.log.level=WARN";
  private static final String AM_OPTIONS = "yarn.app.mapreduce.am.admin-command-opts";
  private static final String CODECS = "io.compression.codecs";
  private static final String OUTPUT_CODEC = "mapreduce.output.fileoutputformat.compress.codec";
  private static final String CODEC_PACKAGE = "org.apache.hadoop.io.compress.";

  private ClusterCompatibility() {}

  static void addTo(Configuration settings, ClassLoader programLoader) throws IOException {
    Configuration site = Submit.addSettings(new JobConf());
    settings.setIfUnset("mapreduce.jvm.add-opens-as-default", "false");
    settings.set(AM_OPTIONS, getRawOrDefault(site, AM_OPTIONS, "") + MODULE_OPTIONS);
    for (String task : new String[] {"map", "reduce"}) {
      String options = "mapreduce.admin." + task + ".child.java.opts";
      settings.set(options, getRawOrDefault(site, options, DEFAULT_TASK_OPTIONS) + MODULE_OPTIONS);
    }
    // Drop missing codecs, since Hadoop loads every listed codec before it reads any file.
    List<String> codecs = new ArrayList<>(site.getTrimmedStringCollection(CODECS));
    if (codecs.removeIf(
        codec -> programLoader.getResource(codec.replace('.', '/') + ".class") == null)) {
      settings.set(CODECS, String.join(",", codecs) + "," + CODEC_PACKAGE + "DefaultCodec");
    }
    // The workflow cannot read, and so cannot check, output in a vendor's codec.
    String readable = CODEC_PACKAGE + "(Default|Deflate|Gzip|BZip2|Snappy|Lz4|ZStandard)Codec";
    if (!site.getTrimmed(OUTPUT_CODEC, "").matches(readable)) {
      settings.setIfUnset(OUTPUT_CODEC, CODEC_PACKAGE + "DefaultCodec");
    }
  }

  private static String getRawOrDefault(Configuration site, String name, String defaultValue) {
    return site.getRaw(name) == null ? defaultValue : site.getRaw(name);
  }
}
