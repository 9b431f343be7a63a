<?xml version='1.0' encoding='utf-8'?>
<testsuites name="Glimmer Desktop" tests="6" failures="1" errors="0" skipped="0">
  <testsuite name="shop" tests="5" failures="1" errors="0" skipped="0">
    <testcase classname="shop" name="cancel-order [scripted.gguf, low, seed 1]" time="0.008" />
    <testcase classname="shop" name="cancel-order [scripted.gguf, high, seed 1]" time="0.006" />
    <testcase classname="shop" name="cancel-order [scripted.gguf, low, seed 2]" time="0.002">
      <failure type="failed" message="The waiting order is cancelled: For O-4491 in orders, status is &quot;waiting&quot;, not &quot;cancelled&quot;.">The waiting order is cancelled: For O-4491 in orders, status is "waiting", not "cancelled".</failure>
    </testcase>
    <testcase classname="shop" name="cancel-order [scripted.gguf, high, seed 2]" time="0.005" />
    <testcase classname="shop" name="cancel-order [scripted.gguf, low, seed 3]" time="0.009" />
  </testsuite>
  <testsuite name="console" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="console" name="20270102-163436-10a71356 [scripted.gguf, high, seed 1]" time="0.007" />
  </testsuite>
</testsuites>