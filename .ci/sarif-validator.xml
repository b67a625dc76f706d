<?xml version="1.0" encoding="utf-8"?>
<Properties>
  <!-- This rule requests every address in a log, and the check must stay offline. -->
  <Properties Key="SARIF2006.UrisShouldBeReachable.Options">
    <Property Key="RuleEnabled" Value="Disabled" Type="Driver.RuleEnabledState" />
  </Properties>
</Properties>
