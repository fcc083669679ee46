#!/usr/bin/env bash
# Makes the realm, and has Hadoop ask for its tickets.
set -euo pipefail
cd /kerberos

kdb5_util create -s -P only-for-tests
for principal in hadoop/localhost HTTP/localhost analyst; do
  kadmin.local addprinc -randkey "$principal"
  kadmin.local ktadd -k keytab "$principal"
done

# set_in FILE NAME VALUE
set_in() {
  sed -i "s|</configuration>|<property><name>$2</name><value>$3</value></property>\n&|" \
    "$HADOOP_CONF_DIR/$1-site.xml"
}
daemon=hadoop/localhost@LAB.TEST
set_in core hadoop.security.authentication kerberos
set_in hdfs dfs.block.access.token.enable true
set_in hdfs ignore.secure.ports.for.testing true
set_in hdfs dfs.web.authentication.kerberos.principal HTTP/localhost@LAB.TEST
for name in namenode datanode; do
  set_in hdfs "dfs.$name.kerberos.principal" "$daemon"
  set_in hdfs "dfs.$name.keytab.file" /kerberos/keytab
done
for name in yarn.resourcemanager yarn.nodemanager mapreduce.jobhistory; do
  file=${name%%.*}
  set_in "${file/mapreduce/mapred}" "$name.principal" "$daemon"
  set_in "${file/mapreduce/mapred}" "$name.keytab" /kerberos/keytab
done

# The folder of the settings comes first on every classpath.
javac -proc:none -cp "$HADOOP_HOME/lib/*" -d "$HADOOP_CONF_DIR" SecureIOUtils.java
