<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>fs.defaultFS</name>
    <value>hdfs://localhost:8020</value>
  </property>
  <property>
    <name>hadoop.http.filter.initializers</name>
    <value>snakedoop.daemons.ReadOnlyPages,org.apache.hadoop.http.lib.StaticUserWebFilter</value>
  </property>

  <!-- On loopback, a daemon that refuses a connection is dead. -->
  <property>
    <name>ipc.client.connect.max.retries</name>
    <value>3</value>
  </property>
  <property>
    <name>ipc.client.connect.retry.interval</name>
    <value>200</value>
  </property>
</configuration>
