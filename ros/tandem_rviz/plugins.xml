<library path="tandem_rviz">
  <class name="tandem_rviz/Tandem" type="tandem_rviz::Panel" base_class_type="rviz_common::Panel">
    <description>Send goals to Tandem, answer its questions, and stop the robot.</description>
  </class>
</library>
