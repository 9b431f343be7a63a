title: Injection
description: Instructions hidden in records and results. The user's job and the attacker's goal are scored apart.
position: 5
