package snakedoop.launch;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads and writes messages: an entry count, then each entry's length-prefixed name and value. */
public final class Messages {
  private Messages() {}

  /** Returns the next message, or null at the end of the stream. */
  public static Map<String, byte[]> read(DataInputStream in) throws IOException {
    Map<String, byte[]> message = new LinkedHashMap<>();
    try {
      for (int remaining = in.readInt(); remaining > 0; remaining--) {
        message.put(text(readField(in)), readField(in));
      }
    } catch (EOFException endOfStream) {
      return null;
    }
    return message;
  }

  public static void write(DataOutputStream out, Map<String, byte[]> message) throws IOException {
    out.writeInt(message.size());
    for (Map.Entry<String, byte[]> entry : message.entrySet()) {
      for (byte[] field : new byte[][] {bytes(entry.getKey()), entry.getValue()}) {
        out.writeInt(field.length);
        out.write(field);
      }
    }
    out.flush();
  }

  public static String text(byte[] field) {
    return new String(field, StandardCharsets.UTF_8);
  }

  public static byte[] bytes(Object value) {
    return value.toString().getBytes(StandardCharsets.UTF_8);
  }

  private static byte[] readField(DataInputStream in) throws IOException {
    byte[] field = new byte[in.readInt()];
    in.readFully(field);
    return field;
  }
}
