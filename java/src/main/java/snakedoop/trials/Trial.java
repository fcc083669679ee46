package snakedoop.trials;

import java.util.Map;
import snakedoop.launch.Messages;

/** One run of the program under one schedule. The model's Schedule says what each part means. */
final class Trial {
  /** Hadoop makes our classes by name, so this is how they find the trial. */
  static volatile Trial current;

  static final String DRIVER = "the driver";

  final int mappers;
  final String cut;
  final int defaultReducers;
  final String combining;
  final String order;
  final boolean isolated;
  final long seed;
  final long timeoutMillis;
  final Trace trace;

  /** What the watchdog reports if it takes too long. */
  volatile String activity = DRIVER;

  volatile Thread activeThread = Thread.currentThread();
  volatile long deadline;
  volatile Throwable failure;
  volatile boolean exiting;

  Trial(Map<String, byte[]> request) {
    mappers = Integer.parseInt(Messages.text(request.get("mappers")));
    cut = Messages.text(request.get("cut"));
    defaultReducers = Integer.parseInt(Messages.text(request.get("default_reducers")));
    combining = Messages.text(request.get("combining"));
    order = Messages.text(request.get("order"));
    isolated = Messages.text(request.get("isolated")).equals("True");
    seed = Long.parseLong(Messages.text(request.get("seed")));
    timeoutMillis = Long.parseLong(Messages.text(request.get("patience_ms")));
    trace = new Trace(Messages.text(request.get("traced")).equals("True"));
    begin(activity);
  }

  /** Each task has the whole of the patience, and so has the driver between two jobs. */
  void begin(String name) {
    activity = name;
    activeThread = Thread.currentThread();
    deadline = System.currentTimeMillis() + timeoutMillis;
  }
}
