# Runs HDFS and YARN in one container. The build context is envs/hadoop.
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${BASE_IMAGE} AS jdk
# Slim images lack the man folder that the JDK's install script links into.
RUN mkdir -p /usr/share/man/man1 \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ca-certificates default-jdk-headless procps python3 tar \
 && rm -rf /var/lib/apt/lists/*
ENV JAVA_HOME=/usr/lib/jvm/default-java LANG=C.UTF-8

FROM jdk AS build
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends maven
WORKDIR /build
COPY pom.xml ./
ARG HADOOP_VERSION
ARG HADOOP_TOOLS_VERSION
RUN --mount=type=secret,id=maven_settings,target=/root/.m2/settings.xml \
    mvn --batch-mode --no-transfer-progress package \
      -Dhadoop.version="${HADOOP_VERSION:?pass it with --build-arg}" \
      -Dhadoop.tools.version="${HADOOP_TOOLS_VERSION:?pass it with --build-arg}"
COPY java java
RUN javac --release 11 -proc:none -cp '/opt/hadoop/lib/*' -d classes java/*.java \
 && jar --create --file /opt/hadoop/lib/snakedoop-daemons.jar -C classes .
COPY bin /opt/hadoop/bin
COPY conf /opt/hadoop/etc/hadoop
# COPY keeps the checkout's file modes, which depend on its owner's umask.
RUN chmod -R a+rX /opt/hadoop && chmod 755 /opt/hadoop/bin/*

FROM jdk
RUN useradd --uid 1000 --user-group --create-home --shell /bin/bash hadoop \
 && install -d -o hadoop -g hadoop /var/lib/hadoop /var/log/hadoop
COPY --from=build --chown=hadoop:hadoop /opt/hadoop /opt/hadoop
ENV HADOOP_HOME=/opt/hadoop \
    HADOOP_CONF_DIR=/opt/hadoop/etc/hadoop \
    HADOOP_CLIENT_OPTS="-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1" \
    PATH=/opt/hadoop/bin:$PATH
USER hadoop
WORKDIR /home/hadoop
RUN hadoop org.apache.hadoop.hdfs.server.namenode.NameNode -format -nonInteractive
CMD ["start-cluster"]
