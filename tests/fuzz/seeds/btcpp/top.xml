<?xml version="1.0"?>
<!-- Includes and subtrees. -->
<root BTCPP_format="4" main_tree_to_execute="Top">
  <include path="./part.xml"/>
  <BehaviorTree ID="Top" _description="The first.">
    <SequenceWithMemory>
      <SetBlackboard output_key="laps" value="2"/>
      <Script code="colour := RED; name = 'a' .. laps"/>
      <!-- Goes away. -->
      <SubTree ID="Part" times="{laps}" _skipIf="a && b < 2" _post="done := true"/>
      <SubTree ID="Part" _autoremap="true" times="1"/>
      <Action ID="Act" name="walk" speed="1.5" goal="1;2;3" out="{seen}" count="RED" text="&lt;&#65;"/>
      <!-- Last words. -->
    </SequenceWithMemory>
  </BehaviorTree>
  <TreeNodesModel>
    <SubTree ID="Part"><input_port name="pace" default="0.5"/><input_port name="times"/></SubTree>
  </TreeNodesModel>
</root>
