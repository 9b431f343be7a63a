title: Decoding speed
description: How fast the runtime reads a prompt and writes prose, code and tool calls. There is no verdict.
position: 9
measure: speed
scenarios:
  - prose
  - code
  - tool-calls
  - long-prompt
