<?xml version="1.0" encoding="UTF-8"?>
<!-- Keeps Fast DDS on this host: shared memory for images, and unicast on loopback for the rest.
     The launch files fill in the markers when an operator's machine is named. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>memory</transport_id>
      <type>SHM</type>
      <!-- The default, half a megabyte, loses most RGB-D frames. Nodes that send none
           replace this line: see tandem_ros/transport.py. -->
      <segment_size>16777216</segment_size> <!-- for frames -->
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>unicast</transport_id>
      <type>UDPv4</type>
      <maxInitialPeersRange>40</maxInitialPeersRange>
      <interfaceWhiteList>
        <address>127.0.0.1</address>
        <!-- own address -->
      </interfaceWhiteList>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="tandem" is_default_profile="true">
    <rtps>
      <useBuiltinTransports>false</useBuiltinTransports>
      <userTransports>
        <transport_id>memory</transport_id>
        <transport_id>unicast</transport_id>
      </userTransports>
      <builtin>
        <!-- Naming a unicast locator turns multicast discovery off. -->
        <metatrafficUnicastLocatorList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          <!-- own locator -->
        </metatrafficUnicastLocatorList>
        <initialPeersList>
          <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          <!-- peer locator -->
        </initialPeersList>
        <!-- A node that was killed is forgotten soon, so that its successor is believed. -->
        <discovery_config>
          <leaseDuration><sec>4</sec></leaseDuration>
          <leaseAnnouncement><sec>1</sec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
  <!-- By default a packet that Wi-Fi loses is sent again only after 3 s. -->
  <publisher profile_name="prompt" is_default_profile="true">
    <times>
      <heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod>
    </times>
  </publisher>
</profiles>
