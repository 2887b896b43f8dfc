<root>
  <BehaviorTree>
    <ParallelAll max_failures="3">
      <Switch2 variable="{a}" case_1="RED" case_2="{b}"><Act/><Sleep msec="250"/><AlwaysFailure/></Switch2>
      <TryCatch><Act/><Test/><UnsetBlackboard key="a"/></TryCatch>
      <ReactiveFallback><ScriptCondition code="b"/><Timeout msec="{t}"><Act/></Timeout></ReactiveFallback>
      <WhileDoElse><Test/><RunOnce then_skip="{a}"><Act/></RunOnce><WasEntryUpdated entry="a"/></WhileDoElse>
      <LoopInt queue="1;2" value="{item}" if_empty="FAILURE"><Delay delay_msec="100"><Act/></Delay></LoopInt>
      <Precondition if="a != 3" else="{status}"><WaitValueUpdate entry="b"><Act/></WaitValueUpdate></Precondition>
      <RetryUntilSuccessful num_attempts="2"><SkipUnlessUpdated entry="a"><Act/></SkipUnlessUpdated></RetryUntilSuccessful>
      <Parallel success_count="1"><KeepRunningUntilFailure><Gate><Act/></Gate></KeepRunningUntilFailure></Parallel>
    </ParallelAll>
  </BehaviorTree>
</root>
