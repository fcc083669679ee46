package snakedoop.trials;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;

/** Hadoop's protocols differ between its releases, so they are answered by name. */
final class Stubs {
  private Stubs() {}

  static <T> T of(Class<T> protocol, InvocationHandler handler) {
    return protocol.cast(
        Proxy.newProxyInstance(protocol.getClassLoader(), new Class<?>[] {protocol}, handler));
  }

  /** The answer to a question that does not matter. */
  static Object defaultResult(Method method) {
    Class<?> type = method.getReturnType();
    if (type.isArray()) {
      return Array.newInstance(type.getComponentType(), 0);
    }
    return type.isPrimitive() && type != void.class
        ? Array.get(Array.newInstance(type, 1), 0)
        : null;
  }

  /** A task's line to its application master. Its counters are added to the job's when it ends. */
  static TaskUmbilicalProtocol umbilical(Counters jobCounters) {
    Counters[] latest = {new Counters()};
    return of(
        TaskUmbilicalProtocol.class,
        (proxy, method, arguments) -> {
          Class<?> returnType = method.getReturnType();
          if (method.getName().equals("done")) {
            jobCounters.incrAllCounters(latest[0]);
          } else if (method.getName().equals("statusUpdate") && arguments[1] != null) {
            latest[0] = ((TaskStatus) arguments[1]).getCounters();
          }
          if (returnType.getSimpleName().equals("AMFeedback")) {
            Object feedback = returnType.getConstructor().newInstance();
            returnType.getMethod("setTaskFound", boolean.class).invoke(feedback, true);
            return feedback;
          }
          return returnType == boolean.class ? (Object) true : defaultResult(method);
        });
  }
}
