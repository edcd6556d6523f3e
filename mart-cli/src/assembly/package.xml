<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>package</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>src/main/package/bin/mart</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/main/package/lib/launch.sh</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>${project.build.directory}/jvm.args</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>docs/**</include>
      </includes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <scope>runtime</scope>
      <!-- Protocols and native code that come with Netty and ZooKeeper, and that Mart never loads. -->
      <excludes>
        <exclude>io.netty:netty-codec-native-quic</exclude>
        <exclude>io.netty:netty-tcnative-*</exclude>
        <exclude>io.netty:netty-codec-marshalling</exclude>
        <exclude>io.netty:netty-codec-memcache</exclude>
        <exclude>io.netty:netty-codec-mqtt</exclude>
        <exclude>io.netty:netty-codec-protobuf</exclude>
        <exclude>io.netty:netty-codec-redis</exclude>
        <exclude>io.netty:netty-codec-smtp</exclude>
        <exclude>io.netty:netty-codec-stomp</exclude>
        <exclude>io.netty:netty-codec-xml</exclude>
        <exclude>io.netty:netty-transport-rxtx</exclude>
        <exclude>io.netty:netty-transport-sctp</exclude>
        <exclude>io.netty:netty-transport-udt</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
