<!DOCTYPE root>
<root main_tree_to_execute='Old'>
  <BehaviorTree ID="Old">
    <Parallel success_threshold="2"failure_threshold="2">
      <BlackboardCheckInt value_A="{a}" value_B="3x" return_on_mismatch="RUNNING"><Inner/></BlackboardCheckInt>
      <SequenceStar><SubTree ID="Inner" x="a"/><SubTreePlus ID="Inner" x="${b}" __autoremap="1"/></SequenceStar>
      <IfThenElse><Condition ID="Test"/><SubTree ID="Inner" __shared_blackboard="true"/></IfThenElse>
    </Parallel>
  </BehaviorTree>
  <BehaviorTree ID="Inner"><![CDATA[stray]]><SetBlackboard output_key="{y}" value="{x}"/></BehaviorTree>
</root>
