<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>default</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.default.capacity</name>
    <value>100</value>
  </property>

  <!-- The default calculator ignores cores. -->
  <property>
    <name>yarn.scheduler.capacity.resource-calculator</name>
    <value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value>
  </property>

  <!-- Application masters must leave room for tasks. Further jobs wait in the queue. -->
  <property>
    <name>yarn.scheduler.capacity.maximum-am-resource-percent</name>
    <value>0.4</value>
  </property>

  <!-- Every block is local, so never wait for a nearer node. -->
  <property>
    <name>yarn.scheduler.capacity.node-locality-delay</name>
    <value>0</value>
  </property>
</configuration>
