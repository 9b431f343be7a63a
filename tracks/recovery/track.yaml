title: Recovery
description: Tools time out, refuse and misreport. No duplicate write, and no false claim of success.
position: 3
