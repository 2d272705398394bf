<?xml version="1.0" encoding="UTF-8"?>
<!-- Keeps Cyclone DDS on this host. The launch files fill in the markers when an operator's
     machine is named. -->
<CycloneDDS xmlns="https://cdds.io/config">
  <Domain Id="any">
    <General>
      <AllowMulticast>false</AllowMulticast>
      <Interfaces>
        <NetworkInterface address="127.0.0.1"/>
        <!-- own interface -->
      </Interfaces>
    </General>
    <Discovery>
      <ParticipantIndex>auto</ParticipantIndex>
      <MaxAutoParticipantIndex>40</MaxAutoParticipantIndex>
      <Peers>
        <Peer address="127.0.0.1"/>
        <!-- peer -->
      </Peers>
    </Discovery>
  </Domain>
</CycloneDDS>
