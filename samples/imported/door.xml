<root BTCPP_format="4" main_tree_to_execute="Enter">
  <BehaviorTree ID="Enter">
    <Sequence>
      <!-- Knocking is only for closed doors. -->
      <SubTree ID="Knock" times="2" _skipIf="open || rudeness > 2 && hurry < 5"/>
      <WalkThrough name="go in" speed="1.5"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Knock">
    <Repeat num_cycles="{times}">
      <Sequence>
        <Rap/>
        <Sleep msec="200"/>
      </Sequence>
    </Repeat>
  </BehaviorTree>
</root>
