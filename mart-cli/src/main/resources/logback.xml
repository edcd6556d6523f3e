<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%date{yyyy-MM-dd HH:mm:ss.SSS} %-5level %logger{0}: %message%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.mart" level="${MART_LOG_LEVEL:-INFO}"/>

  <!-- These print a stack trace for each closed connection or try to connect; Mart says in one line what is down. -->
  <logger name="org.apache.zookeeper" level="ERROR"/>
  <logger name="org.apache.curator" level="ERROR"/>

  <!-- It prints a stack trace for each operation while ZooKeeper is away. Mart reports that once. -->
  <logger name="org.apache.curator.framework.imps.CuratorFrameworkImpl" level="OFF"/>

  <!-- These print one for each try, many times a second, while the two ends disagree about TLS. -->
  <logger name="org.apache.zookeeper.ClientCnxnSocketNetty" level="OFF"/>
  <logger name="org.apache.zookeeper.server.NettyServerCnxnFactory" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
