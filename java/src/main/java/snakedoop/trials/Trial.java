package snakedoop.trials;

import java.util.Map;
import snakedoop.launch.Messages;

/** Holds the state of one run under one schedule. model/schedule.py explains the fields. */
final class Trial {
  /** Holds the running trial. Hadoop creates our classes by name, so they look it up here. */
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

  /** Names the running task or the driver, for the watchdog to report on a timeout. */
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
    timeoutMillis = Long.parseLong(Messages.text(request.get("timeout_ms")));
    trace = new Trace(Messages.text(request.get("traced")).equals("True"));
    begin(activity);
  }

  /** Restarts the timeout. Each task gets it in full, as does the driver between two jobs. */
  void begin(String name) {
    activity = name;
    activeThread = Thread.currentThread();
    deadline = System.currentTimeMillis() + timeoutMillis;
  }
}
