<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%date{HH:mm:ss.SSS} %-5level %logger{0}: %message%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.mart" level="${MART_LOG_LEVEL:-WARN}"/>

  <root level="ERROR">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
