<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.glimmer_desktop.app</id>
  <name>Glimmer Desktop</name>
  <summary>Test a local model, then put it to work</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0</project_license>
  <description>
    <p>
      Glimmer Desktop runs a language model through scenarios with tools and private records, and computes each
      verdict from what the model did. The same agent can then work on your own records, which stay on this machine.
    </p>
  </description>
  <launchable type="desktop-id">glimmer-desktop.desktop</launchable>
  <provides>
    <binary>glimmer-desktop</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$day"/>
  </releases>
</component>
