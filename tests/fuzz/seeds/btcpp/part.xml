<root BTCPP_format="4">
  <BehaviorTree ID="Part">
    <Repeat num_cycles="{times}">
      <Act speed="{pace}" value="{@a}" loud="{=}" _while="!stop" _onHalted="h := 1" _failureIf="colour == RED"/>
    </Repeat>
  </BehaviorTree>
</root>
