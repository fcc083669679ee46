<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- start-cluster rewrites this value. -->
  <property>
    <name>dfs.replication</name>
    <value>1</value>
  </property>

  <!-- Blocks are 8 MiB, so that a modest input spans several. -->
  <property>
    <name>dfs.blocksize</name>
    <value>8388608</value>
  </property>
  <property>
    <name>dfs.namenode.name.dir</name>
    <value>file:///var/lib/hadoop/namenode</value>
  </property>
  <property>
    <name>dfs.namenode.http-address</name>
    <value>localhost:9870</value>
  </property>
  <property>
    <name>dfs.datanode.hostname</name>
    <value>localhost</value>
  </property>

  <!-- Port 0 picks a free port, since the DataNodes share a host. -->
  <property>
    <name>dfs.datanode.ipc.address</name>
    <value>127.0.0.1:0</value>
  </property>
  <property>
    <name>dfs.datanode.http.address</name>
    <value>127.0.0.1:0</value>
  </property>

  <!-- Leave safe mode immediately, even on a nearly full disk. -->
  <property>
    <name>dfs.namenode.safemode.extension</name>
    <value>0</value>
  </property>
  <property>
    <name>dfs.namenode.resource.du.reserved</name>
    <value>0</value>
  </property>

  <!-- A silent DataNode is stale after 3 s, and dead after 15 s (10 heartbeats and 2 rechecks). -->
  <property>
    <name>dfs.heartbeat.interval</name>
    <value>1s</value>
  </property>
  <property>
    <name>dfs.namenode.heartbeat.recheck-interval</name>
    <value>2500</value>
  </property>
  <property>
    <name>dfs.namenode.stale.datanode.interval</name>
    <value>3000</value>
  </property>
  <property>
    <name>dfs.namenode.avoid.read.stale.datanode</name>
    <value>true</value>
  </property>
  <property>
    <name>dfs.namenode.avoid.write.stale.datanode</name>
    <value>true</value>
  </property>

  <!-- There is no spare DataNode to use instead of a busy or dead one. -->
  <property>
    <name>dfs.namenode.redundancy.considerLoad</name>
    <value>false</value>
  </property>
  <property>
    <name>dfs.client.block.write.replace-datanode-on-failure.policy</name>
    <value>NEVER</value>
  </property>

  <!-- Closing a file waits this long if the DataNode's block report is late. -->
  <property>
    <name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name>
    <value>50</value>
  </property>
  <property>
    <name>dfs.client.block.write.locateFollowingBlock.retries</name>
    <value>9</value>
  </property>
</configuration>
