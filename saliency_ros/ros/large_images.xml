<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS's shared-memory segment of 512 KiB is smaller than a camera frame, so most best-effort frames
     are lost. The publisher's segment is the one that counts: give this profile to the camera driver too. -->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>large_segment</transport_id>
        <type>SHM</type>
        <segment_size>67108864</segment_size>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="large_images" is_default_profile="true">
      <rtps>
        <!-- A starting node can miss a peer's answer, and then waits for its next announcement: by default 3 s. -->
        <builtin>
          <discovery_config>
            <leaseAnnouncement><sec>1</sec></leaseAnnouncement>
          </discovery_config>
        </builtin>
        <userTransports>
          <transport_id>large_segment</transport_id>
        </userTransports>
        <!-- UDP stays, for other machines. -->
        <useBuiltinTransports>true</useBuiltinTransports>
      </rtps>
    </participant>
  </profiles>
</dds>
