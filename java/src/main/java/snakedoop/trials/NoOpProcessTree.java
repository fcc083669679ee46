package snakedoop.trials;

import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;

/** Replaces Hadoop's measurement of a task's memory, which reads all of /proc for each task. */
public final class NoOpProcessTree extends ResourceCalculatorProcessTree {
  public NoOpProcessTree(String process) {
    super(process);
  }

  @Override
  public void updateProcessTree() {}

  @Override
  public String getProcessTreeDump() {
    return "";
  }

  @Override
  public boolean checkPidPgrpidForMatch() {
    return true;
  }
}
