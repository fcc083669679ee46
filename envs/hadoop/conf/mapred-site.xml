<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>mapreduce.framework.name</name>
    <value>yarn</value>
  </property>

  <!-- These are paths in the image, independent of the client's installation. -->
  <property>
    <name>mapreduce.application.classpath</name>
    <value>/opt/hadoop/etc/hadoop,/opt/hadoop/lib/*</value>
  </property>
  <property>
    <name>yarn.app.mapreduce.am.staging-dir</name>
    <value>/user</value>
  </property>
  <property>
    <name>mapreduce.client.submit.file.replication</name>
    <value>${dfs.replication}</value>
  </property>
  <property>
    <name>mapreduce.jobhistory.address</name>
    <value>localhost:10020</value>
  </property>
  <property>
    <name>mapreduce.jobhistory.admin.address</name>
    <value>localhost:10033</value>
  </property>
  <property>
    <name>mapreduce.jobhistory.webapp.address</name>
    <value>localhost:19888</value>
  </property>

  <!-- These two have no parent folder of their own: the history server would make it private,
       and other users' jobs would fail. -->
  <property>
    <name>mapreduce.jobhistory.intermediate-done-dir</name>
    <value>/tmp/history-intermediate</value>
  </property>
  <property>
    <name>mapreduce.jobhistory.done-dir</name>
    <value>/tmp/history-done</value>
  </property>

  <!-- Containers of one size leave no unusable gaps. A task's heap is 80% of its container. -->
  <property>
    <name>yarn.app.mapreduce.am.resource.mb</name>
    <value>512</value>
  </property>
  <property>
    <name>mapreduce.map.memory.mb</name>
    <value>512</value>
  </property>
  <property>
    <name>mapreduce.reduce.memory.mb</name>
    <value>512</value>
  </property>
  <property>
    <name>mapreduce.task.io.sort.mb</name>
    <value>64</value>
  </property>
  <property>
    <name>mapreduce.reduce.shuffle.input.buffer.percent</name>
    <value>0.5</value>
  </property>

  <!-- On one machine a speculative attempt only takes a core from the original. -->
  <property>
    <name>mapreduce.map.speculative</name>
    <value>false</value>
  </property>
  <property>
    <name>mapreduce.reduce.speculative</name>
    <value>false</value>
  </property>

  <!-- A waiting reducer must not occupy a container that a map task needs. -->
  <property>
    <name>mapreduce.job.reduce.slowstart.completedmaps</name>
    <value>1.0</value>
  </property>

  <!-- Every JVM needs these options, so they are separate from those that a job may override. -->
  <property>
    <name>yarn.app.mapreduce.am.admin-command-opts</name>
    <value>--add-opens=java.base/java.lang=ALL-UNNAMED -Djava.net.preferIPv4Stack=true</value>
  </property>
  <property>
    <name>mapreduce.admin.map.child.java.opts</name>
    <value>--add-opens=java.base/java.lang=ALL-UNNAMED -Djava.net.preferIPv4Stack=true</value>
  </property>
  <property>
    <name>mapreduce.admin.reduce.child.java.opts</name>
    <value>--add-opens=java.base/java.lang=ALL-UNNAMED -Djava.net.preferIPv4Stack=true</value>
  </property>

  <!-- These JVMs run for only seconds, too briefly to benefit from the optimising compiler. -->
  <property>
    <name>yarn.app.mapreduce.am.command-opts</name>
    <value>-Xmx384m -XX:+UseSerialGC -XX:TieredStopAtLevel=1</value>
  </property>
  <property>
    <name>mapreduce.map.java.opts</name>
    <value>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</value>
  </property>
  <property>
    <name>mapreduce.reduce.java.opts</name>
    <value>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</value>
  </property>
  <property>
    <name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name>
    <value>200</value>
  </property>
  <property>
    <name>mapreduce.client.progressmonitor.pollinterval</name>
    <value>250</value>
  </property>
  <property>
    <name>mapreduce.client.completion.pollinterval</name>
    <value>250</value>
  </property>

  <!-- A reducer fails after this long without a dead worker's map output. With a shorter
       timeout it could use up its four attempts before the worker is declared lost. -->
  <property>
    <name>mapreduce.reduce.shuffle.connect.timeout</name>
    <value>8000</value>
  </property>
  <property>
    <name>mapreduce.reduce.shuffle.read.timeout</name>
    <value>20000</value>
  </property>
  <property>
    <name>mapreduce.reduce.shuffle.retry-delay.max.ms</name>
    <value>2000</value>
  </property>

  <!-- Blacklisting is by host name, which all the workers share. -->
  <property>
    <name>yarn.app.mapreduce.am.job.node-blacklisting.enable</name>
    <value>false</value>
  </property>
</configuration>
